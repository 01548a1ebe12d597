file(GLOB sources CONFIGURE_DEPENDS *.cpp)
torch_tidy_library(tt-tensors
  SOURCES ${sources}
  DEPENDS tt-formats)
