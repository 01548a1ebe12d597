torch_tidy_library(tt-checks USES_CLANG
  SOURCES Catalogue.cpp Engine.cpp
  DEPENDS tt-analysis tt-config)
