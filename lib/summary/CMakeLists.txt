torch_tidy_library(tt-summary
  SOURCES Dump.cpp Function.cpp Value.cpp
  DEPENDS tt-support)
