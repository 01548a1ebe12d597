# Debian's package file for libzip fails unless its command-line tools are there.
find_path(LIBZIP_INCLUDE_DIR zip.h REQUIRED)
find_library(LIBZIP_LIBRARY zip REQUIRED)

torch_tidy_library(tt-model
  SOURCES Archive.cpp Declarations.cpp Diff.cpp Mutation.cpp Normalize.cpp
          ReadSignature.cpp ResultKeys.cpp ScriptText.cpp Signature.cpp
          SignatureYaml.cpp Type.cpp TypeRules.cpp Zip.cpp
          header/CppInterface.cpp header/CppText.cpp header/Header.cpp
  DEPENDS tt-core tt-yaml ${LIBZIP_LIBRARY})
target_include_directories(tt-model SYSTEM PRIVATE ${LIBZIP_INCLUDE_DIR})

# Each generated header holds a copy of Support.h.in.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS header/Support.h.in)
file(READ header/Support.h.in support)
file(CONFIGURE OUTPUT HeaderSupport.inc CONTENT "R\"support(@support@)support\"\n" @ONLY)
target_include_directories(tt-model PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
