torch_tidy_library(tt-verify
  SOURCES Judge.cpp
  DEPENDS tt-link)
