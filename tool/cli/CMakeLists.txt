# A folder that defines a Command adds its own sources and libraries to this.
add_executable(torch-tidy Check.cpp Explain.cpp InputOptions.cpp Main.cpp)
target_precompile_headers(torch-tidy REUSE_FROM precompiled-clang)
target_compile_options(torch-tidy PRIVATE -fPIC) # As the precompiled header is.
target_link_libraries(torch-tidy PRIVATE tt-driver tt-report)

# Merely loading LLVM's shared libraries takes 70 MB, far more than reading a
# model does. So the command links the archives, where there are any.
file(GLOB clang_archives ${LLVM_LIBRARY_DIR}/libclang[A-Z]*.a)
file(GLOB llvm_archives ${LLVM_LIBRARY_DIR}/libLLVM[A-Z]*.a)
find_library(ZLIB_LIBRARY z)
find_library(ZSTD_LIBRARY zstd)
if(clang_archives AND llvm_archives AND ZLIB_LIBRARY AND ZSTD_LIBRARY)
  # These go last on the command line, after the libraries that other folders add.
  string(JOIN " " CMAKE_CXX_STANDARD_LIBRARIES ${CMAKE_CXX_STANDARD_LIBRARIES}
         -Wl,--start-group ${clang_archives} ${llvm_archives} -Wl,--end-group
         ${ZLIB_LIBRARY} ${ZSTD_LIBRARY})
  target_link_options(torch-tidy PRIVATE -Wl,--gc-sections)
else()
  target_link_libraries(torch-tidy PRIVATE clang-cpp LLVM)
endif()
