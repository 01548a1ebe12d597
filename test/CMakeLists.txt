set(TORCH_TIDY_TEST_TORCH /usr CACHE PATH
    "The prefix of the libtorch, and of the Python with torch, that tests use")
set(TORCH_TIDY_TEST_STD c++17 CACHE STRING "The C++ standard that it needs")

add_subdirectory(benchmark)

# Users who only build the tool need none of what follows.
find_package(GTest QUIET)
find_path(python_include Python.h NO_CACHE NO_DEFAULT_PATH
          PATHS ${TORCH_TIDY_TEST_TORCH}/include
          PATH_SUFFIXES python3.14 python3.13 python3.12 python3.11)
if(NOT GTest_FOUND OR NOT python_include)
  message(STATUS "Tests are off: test/run installs what they need")
  return()
endif()

set(torch_flags -std=${TORCH_TIDY_TEST_STD} -DUSE_DISTRIBUTED
    -isystem ${TORCH_TIDY_TEST_TORCH}/include/torch/csrc/api/include
    -isystem ${python_include}
    -idirafter ${CMAKE_CURRENT_SOURCE_DIR}/support/compat)
if(NOT TORCH_TIDY_TEST_TORCH STREQUAL /usr)
  list(APPEND torch_flags -isystem ${TORCH_TIDY_TEST_TORCH}/include)
endif()

set(torch_pch ${CMAKE_CURRENT_BINARY_DIR}/libtorch.pch)
add_custom_command(OUTPUT ${torch_pch}
  COMMAND ${LLVM_TOOLS_BINARY_DIR}/clang++ ${torch_flags} -x c++-header
          -fpch-instantiate-templates -MD -MF ${torch_pch}.d
          ${CMAKE_CURRENT_SOURCE_DIR}/support/libtorch.h -o ${torch_pch}
  DEPFILE ${torch_pch}.d
  COMMENT "Precompiling libtorch's headers for the tests")

file(GLOB unit_sources CONFIGURE_DEPENDS unit/*.cpp)
add_executable(unit-tests EXCLUDE_FROM_ALL ${unit_sources})
target_precompile_headers(unit-tests PRIVATE <gtest/gtest.h> <llvm/Support/Error.h>)
target_link_libraries(unit-tests PRIVATE tt-audit tt-checks tt-codegen tt-formats
                      tt-report GTest::gtest_main clang-cpp LLVM)

add_custom_target(test-depends DEPENDS ${torch_pch} unit-tests)
add_subdirectory(fuzz)
add_subdirectory(model)
configure_file(lit.site.cfg.py.in lit.site.cfg.py @ONLY)
