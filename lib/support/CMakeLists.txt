torch_tidy_library(tt-support
  SOURCES Codec.cpp Finding.cpp ProjectRoot.cpp Suppression.cpp Symbol.cpp
          Text.cpp)
