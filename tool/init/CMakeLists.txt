target_sources(torch-tidy PRIVATE InitCommand.cpp)
