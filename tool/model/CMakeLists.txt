target_sources(torch-tidy PRIVATE ModelCommand.cpp UsedBy.cpp)
target_link_libraries(torch-tidy PRIVATE tt-fix tt-codegen tt-formats)
