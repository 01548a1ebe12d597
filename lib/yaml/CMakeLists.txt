# yaml-cpp 0.8 gave its target a namespace.
torch_tidy_library(tt-yaml
  SOURCES Parse.cpp Yaml.cpp
  DEPENDS tt-support $<IF:$<TARGET_EXISTS:yaml-cpp::yaml-cpp>,yaml-cpp::yaml-cpp,yaml-cpp>)
