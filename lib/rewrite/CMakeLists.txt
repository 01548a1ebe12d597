file(GLOB sources CONFIGURE_DEPENDS *.cpp)
torch_tidy_library(tt-rewrite USES_LINK
  SOURCES ${sources}
  DEPENDS tt-domains)
