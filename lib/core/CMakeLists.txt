torch_tidy_library(tt-core
  SOURCES Codec.cpp Finding.cpp ProjectRoot.cpp Symbol.cpp Text.cpp)
