add_executable(compare-rules EXCLUDE_FROM_ALL Inputs/CompareRules.cpp)
target_link_libraries(compare-rules PRIVATE tt-codegen tt-formats LLVM)
add_dependencies(test-depends compare-rules)
