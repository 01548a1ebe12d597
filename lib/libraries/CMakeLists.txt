file(GLOB sources CONFIGURE_DEPENDS *.cpp)
torch_tidy_library(tt-libraries
  SOURCES ${sources}
  DEPENDS tt-domains)
