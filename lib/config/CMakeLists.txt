torch_tidy_library(tt-config
  SOURCES Config.cpp Globs.cpp
  DEPENDS tt-support tt-yaml)
