add_executable(link-benchmark EXCLUDE_FROM_ALL LinkBenchmark.cpp)
target_link_libraries(link-benchmark PRIVATE tt-driver clang-cpp LLVM)
