torch_tidy_library(tt-summary
  SOURCES Function.cpp Value.cpp
  DEPENDS tt-support)
