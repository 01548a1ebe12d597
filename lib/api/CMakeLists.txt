torch_tidy_library(tt-api USES_CLANG
  SOURCES Calls.cpp Library.cpp Types.cpp
  DEPENDS tt-summary)
