file(GLOB sources CONFIGURE_DEPENDS *.cpp)
torch_tidy_library(tt-migrate USES_CLANG
  SOURCES ${sources}
  DEPENDS tt-codegen tt-collect)
