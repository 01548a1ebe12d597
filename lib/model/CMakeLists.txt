# Debian's package file for libzip fails unless its command-line tools are there.
find_path(LIBZIP_INCLUDE_DIR zip.h REQUIRED)
find_library(LIBZIP_LIBRARY zip REQUIRED)

torch_tidy_library(tt-model
  SOURCES Archive.cpp Declarations.cpp Diff.cpp Mutation.cpp Normalize.cpp
          ReadSignature.cpp ResultKeys.cpp ScriptText.cpp Signature.cpp
          SignatureYaml.cpp Type.cpp TypeRules.cpp Zip.cpp
  DEPENDS tt-core tt-yaml ${LIBZIP_LIBRARY})
target_include_directories(tt-model SYSTEM PRIVATE ${LIBZIP_INCLUDE_DIR})
