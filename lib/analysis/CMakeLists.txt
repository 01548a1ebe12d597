torch_tidy_library(tt-analysis USES_CLANG
  SOURCES LibraryFiles.cpp
  DEPENDS tt-core)
