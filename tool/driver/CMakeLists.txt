torch_tidy_library(tt-driver USES_CLANG
  SOURCES BuiltinFiles.cpp Cache.cpp Changes.cpp CompileJob.cpp Conclude.cpp
          Configurations.cpp Cuda.cpp Database.cpp Frontend.cpp HeaderScan.cpp
          Inputs.cpp LibrarySkipper.cpp Libtorch.cpp Parse.cpp Paths.cpp
          Progress.cpp Selection.cpp Shard.cpp SharedHeaders.cpp
          SharingGuard.cpp SharingPlan.cpp Summarise.cpp Workers.cpp
  DEPENDS tt-checks tt-config)

file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/include/tool/driver/Build.h CONTENT [[
#define TORCH_TIDY_VERSION "@PROJECT_VERSION@"
#define TORCH_TIDY_CLANG "@LLVM_TOOLS_BINARY_DIR@/clang++"
#define TORCH_TIDY_RESOURCE_DIR "@LLVM_LIBRARY_DIR@/clang/@LLVM_VERSION_MAJOR@"
]] @ONLY)
target_include_directories(tt-driver PUBLIC ${PROJECT_BINARY_DIR}/include)
