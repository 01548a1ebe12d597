torch_tidy_library(tt-codegen
  SOURCES CppInterface.cpp CppText.cpp CppType.cpp HeaderParts.cpp Header.cpp
          PackageHeader.cpp ProgramHeader.cpp ScriptHeader.cpp
  DEPENDS tt-signature)

# Each generated header holds a copy of one of these.
foreach(name PackageSupport ProgramSupport ScriptSupport)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${name}.h.in)
  file(READ ${name}.h.in support)
  file(CONFIGURE OUTPUT ${name}.inc CONTENT "R\"support(@support@)support\"\n" @ONLY)
endforeach()
target_include_directories(tt-codegen PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
