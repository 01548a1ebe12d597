file(GLOB sources CONFIGURE_DEPENDS *.cpp shapes/*.cpp)
torch_tidy_library(tt-libraries USES_LINK APART
  SOURCES ${sources}
  DEPENDS tt-domains)
