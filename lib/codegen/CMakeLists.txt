torch_tidy_library(tt-codegen
  SOURCES CppInterface.cpp CppText.cpp CppType.cpp Header.cpp
  DEPENDS tt-signature)

# Each generated header holds a copy of Support.h.in.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS Support.h.in)
file(READ Support.h.in support)
file(CONFIGURE OUTPUT HeaderSupport.inc CONTENT "R\"support(@support@)support\"\n" @ONLY)
target_include_directories(tt-codegen PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
