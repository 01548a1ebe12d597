# A domain is a folder here, so a new one needs no line.
file(GLOB sources CONFIGURE_DEPENDS */*.cpp)
torch_tidy_library(tt-domains USES_LINK
  SOURCES ${sources}
  DEPENDS tt-codegen tt-config tt-tensors tt-verify)
