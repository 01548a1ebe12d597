# A folder that defines a Command adds its own sources and libraries to this.
add_executable(torch-tidy Check.cpp Explain.cpp InputOptions.cpp Main.cpp)
target_precompile_headers(torch-tidy REUSE_FROM precompiled-llvm)
target_compile_options(torch-tidy PRIVATE -fPIC) # As the precompiled header is.
target_link_libraries(torch-tidy PRIVATE tt-driver tt-report clang-cpp LLVM)
