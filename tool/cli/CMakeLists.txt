# A folder that defines a Command adds its own sources and libraries to this.
add_executable(torch-tidy Check.cpp Explain.cpp InputOptions.cpp Main.cpp)
target_precompile_headers(torch-tidy REUSE_FROM precompiled-clang)
target_compile_options(torch-tidy PRIVATE -fPIC) # As the precompiled header is.
target_link_libraries(torch-tidy PRIVATE tt-driver tt-report)

# Merely loading LLVM's shared libraries takes 70 MB, far more than reading a
# model does. So the command links the archives, where there are any.
if(has_archives)
  torch_tidy_link_archives(torch-tidy)
else()
  target_link_libraries(torch-tidy PRIVATE clang-cpp LLVM)
endif()
# The cache tells builds apart by this.
target_link_options(torch-tidy PRIVATE LINKER:--build-id)
