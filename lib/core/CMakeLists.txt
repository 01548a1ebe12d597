torch_tidy_library(tt-core
  SOURCES Codec.cpp Finding.cpp Function.cpp ProjectRoot.cpp Suppression.cpp
          Symbol.cpp Text.cpp Value.cpp)
