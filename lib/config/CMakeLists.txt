torch_tidy_library(tt-config
  SOURCES Config.cpp Globs.cpp
  DEPENDS tt-core tt-yaml)
