# Only test/fuzz/run builds this, in a folder where all code is instrumented.
add_executable(fuzz EXCLUDE_FROM_ALL Fuzz.cpp)
target_link_options(fuzz PRIVATE -fsanitize=fuzzer)
target_link_libraries(fuzz PRIVATE tt-codegen tt-formats LLVM)
