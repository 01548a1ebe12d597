file(GLOB sources CONFIGURE_DEPENDS *.cpp)
torch_tidy_library(tt-rewrite
  SOURCES ${sources}
  DEPENDS tt-domains)
