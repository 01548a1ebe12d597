# Debian's package file for libzip fails unless its command-line tools are there.
find_path(LIBZIP_INCLUDE_DIR zip.h REQUIRED)
find_library(LIBZIP_LIBRARY zip REQUIRED)

torch_tidy_library(tt-formats
  SOURCES ReadSignature.cpp
          checkpoint/Checkpoint.cpp checkpoint/Contents.cpp checkpoint/Pickle.cpp
          checkpoint/Safetensors.cpp checkpoint/Unreadable.cpp
          torchscript/Archive.cpp torchscript/Declarations.cpp
          torchscript/Mutation.cpp torchscript/ResultKeys.cpp
          torchscript/ScriptText.cpp torchscript/Steps.cpp torchscript/Zip.cpp
  DEPENDS tt-signature ${LIBZIP_LIBRARY})
target_include_directories(tt-formats SYSTEM PRIVATE ${LIBZIP_INCLUDE_DIR})
