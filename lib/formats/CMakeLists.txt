# Debian's package file for libzip fails unless its command-line tools are there.
find_path(LIBZIP_INCLUDE_DIR zip.h REQUIRED)
find_library(LIBZIP_LIBRARY zip REQUIRED)

# Only the headers of FlatBuffers are used, and its compiler.
find_path(FLATBUFFERS_INCLUDE_DIR flatbuffers/flatbuffers.h REQUIRED)
find_program(FLATC flatc REQUIRED)
set(schema ${CMAKE_CURRENT_SOURCE_DIR}/executorch/Program.fbs)
add_custom_command(OUTPUT Program_generated.h DEPENDS ${schema}
  COMMAND ${FLATC} --cpp --scoped-enums ${schema})

torch_tidy_library(tt-formats
  SOURCES Json.cpp ReadSignature.cpp Zip.cpp
          checkpoint/Checkpoint.cpp checkpoint/Contents.cpp checkpoint/Pickle.cpp
          checkpoint/Safetensors.cpp checkpoint/Unreadable.cpp
          executorch/Program.cpp Program_generated.h
          pt2/Exported.cpp pt2/Formula.cpp pt2/Package.cpp pt2/Pytree.cpp
          pt2/Wrapper.cpp pt2/WrapperOutputs.cpp pt2/WrapperText.cpp
          torchscript/Archive.cpp torchscript/Declarations.cpp
          torchscript/Mutation.cpp torchscript/ResultKeys.cpp
          torchscript/ScriptText.cpp torchscript/Steps.cpp
  DEPENDS tt-signature ${LIBZIP_LIBRARY})
target_include_directories(tt-formats SYSTEM PRIVATE ${LIBZIP_INCLUDE_DIR}
  ${FLATBUFFERS_INCLUDE_DIR} ${CMAKE_CURRENT_BINARY_DIR})
# libzip's `struct zip` clashes with llvm::zip.
set_source_files_properties(Zip.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
