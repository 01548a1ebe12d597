torch_tidy_library(tt-summary
  SOURCES Dump.cpp Node.cpp
  DEPENDS tt-support)
