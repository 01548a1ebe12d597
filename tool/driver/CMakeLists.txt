torch_tidy_library(tt-driver USES_CLANG
  SOURCES Git.cpp Paths.cpp Progress.cpp
          # Which files to parse, and with which flags.
          commands/CompileJob.cpp commands/Cuda.cpp commands/Database.cpp
          commands/Libtorch.cpp commands/Selection.cpp
          # One file to its summary.
          parsing/BuiltinFiles.cpp parsing/Frontend.cpp
          parsing/LibrarySkipper.cpp parsing/LibrarySlips.cpp parsing/Parse.cpp
          parsing/SkippedCode.cpp
          # libtorch's headers, precompiled once for many files.
          sharing/HeaderScan.cpp sharing/IncludeGraph.cpp sharing/OpenHeaders.cpp
          sharing/SharedHeaders.cpp sharing/SharingGuard.cpp
          sharing/SharingPlan.cpp sharing/SparingReader.cpp
          # Stored results, and whether they still hold.
          cache/Cache.cpp cache/Inputs.cpp cache/Places.cpp
          # A whole run: workers, configurations, shards and linking.
          running/Changes.cpp running/Conclude.cpp running/Configurations.cpp
          running/IdleSettings.cpp running/Project.cpp running/Shard.cpp
          running/Summarise.cpp running/Workers.cpp
  DEPENDS tt-checks tt-config)

# Clang looks for a standard library around the compiler, which need not exist.
if(TORCH_TIDY_PORTABLE)
  set(compiler /usr/bin/clang++)
  set(resources libexec/torch-tidy/clang)
else()
  set(compiler ${LLVM_TOOLS_BINARY_DIR}/clang++)
  set(resources ${LLVM_LIBRARY_DIR}/clang/${LLVM_VERSION_MAJOR})
endif()
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/include/tool/driver/Build.h CONTENT [[
#define TORCH_TIDY_VERSION "@PROJECT_VERSION@"
#define TORCH_TIDY_CLANG "@compiler@"
#define TORCH_TIDY_RESOURCE_DIR "@resources@"
]] @ONLY)
target_include_directories(tt-driver PUBLIC ${PROJECT_BINARY_DIR}/include)
