file(GLOB sources CONFIGURE_DEPENDS *.cpp)
torch_tidy_library(tt-tensors APART
  SOURCES ${sources}
  DEPENDS tt-formats)
