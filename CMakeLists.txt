cmake_minimum_required(VERSION 3.20)
# LLVM's package files run C feature tests.
project(torch-tidy VERSION 0.1.0 LANGUAGES C CXX)

set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

set(TORCH_TIDY_LLVM "22;19" CACHE STRING "LLVM major versions to try, in order")
option(TORCH_TIDY_WERROR "Treat compiler warnings as errors" OFF)
option(TORCH_TIDY_PORTABLE "Install Clang's headers too, and need no LLVM to run" OFF)
# Each of our files would instantiate the same templates of LLVM's again.
option(CMAKE_UNITY_BUILD "Compile several sources at once, which is much quicker" ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 16)

# find_package(Clang 22) rejects 22.1, so the version is chosen by folder.
list(TRANSFORM TORCH_TIDY_LLVM PREPEND /usr/lib/llvm- OUTPUT_VARIABLE llvm_prefixes)
find_package(LLVM REQUIRED CONFIG HINTS ${llvm_prefixes})
find_package(Clang REQUIRED CONFIG HINTS ${LLVM_INSTALL_PREFIX})
if(LLVM_VERSION_MAJOR LESS 19)
  message(FATAL_ERROR "torch-tidy needs LLVM 19 or 22, but found ${LLVM_VERSION} "
                      "in ${LLVM_DIR}. Set LLVM_DIR, or use tool/run.")
endif()
find_package(yaml-cpp REQUIRED)

include_directories(${PROJECT_SOURCE_DIR})
include_directories(SYSTEM ${LLVM_INCLUDE_DIRS} ${CLANG_INCLUDE_DIRS})
# libstdc++ 12 uses its own deprecated functions, in std::stable_sort for one.
add_compile_options(-Wall -Wextra -Wno-unused-parameter
                    -Wno-missing-field-initializers -Wno-deprecated-declarations
                    $<$<BOOL:${TORCH_TIDY_WERROR}>:-Werror>
                    $<$<NOT:$<BOOL:${LLVM_ENABLE_RTTI}>>:-fno-rtti>)

# Parsing LLVM's and Clang's headers is most of the cost of each of our files.
set(empty_source ${PROJECT_BINARY_DIR}/Empty.cpp)
file(CONFIGURE OUTPUT ${empty_source} CONTENT "")
set(llvm_headers <map> <set> <llvm/ADT/DenseMap.h> <llvm/ADT/StringExtras.h>
    <llvm/ADT/StringMap.h> <llvm/Support/Error.h> <llvm/Support/FileSystem.h>
    <llvm/Support/FormatVariadic.h> <llvm/Support/JSON.h>)
add_library(precompiled-llvm OBJECT ${empty_source})
target_precompile_headers(precompiled-llvm PRIVATE ${llvm_headers})
add_library(precompiled-clang OBJECT ${empty_source})
target_precompile_headers(precompiled-clang PRIVATE ${llvm_headers}
    <clang/AST/ASTContext.h> <clang/AST/DeclTemplate.h> <clang/AST/ExprCXX.h>
    <clang/AST/StmtCXX.h> <clang/Analysis/CFG.h> <clang/Basic/SourceManager.h>
    <clang/Frontend/CompilerInstance.h> <clang/Lex/Preprocessor.h>)
add_library(precompiled-link OBJECT ${empty_source})
target_precompile_headers(precompiled-link PRIVATE ${llvm_headers} lib/link/LibraryCall.h)

# torch_tidy_library(NAME [USES_CLANG|USES_LINK] [OBJECT] [APART] SOURCES ... [DEPENDS ...])
# No library links LLVM or Clang: in the plugin, the host supplies them.
# OBJECT is for sources that register themselves, which an archive would drop.
# APART is for sources that have private names in common, as tables of rules do.
function(torch_tidy_library name)
  cmake_parse_arguments(ARG "USES_CLANG;USES_LINK;OBJECT;APART" "" "SOURCES;DEPENDS" ${ARGN})
  if(ARG_OBJECT)
    add_library(${name} OBJECT ${ARG_SOURCES})
  else()
    add_library(${name} STATIC ${ARG_SOURCES})
  endif()
  target_link_libraries(${name} PUBLIC ${ARG_DEPENDS})
  if(ARG_APART)
    set_target_properties(${name} PROPERTIES UNITY_BUILD OFF)
  endif()
  if(ARG_USES_CLANG)
    target_precompile_headers(${name} REUSE_FROM precompiled-clang)
  elseif(ARG_USES_LINK)
    target_precompile_headers(${name} REUSE_FROM precompiled-link)
  else()
    target_precompile_headers(${name} REUSE_FROM precompiled-llvm)
  endif()
endfunction()

include(tool/packaging/LinkClang.cmake)

add_subdirectory(lib)
add_subdirectory(checks)
add_subdirectory(tool)
if(NOT TORCH_TIDY_PORTABLE)
  add_subdirectory(test)
endif()
