# The module is linked into torch-tidy-clangd too.
torch_tidy_library(tt-tidy-module OBJECT
  SOURCES TidyModule.cpp
  DEPENDS tt-checks)

# The plugin needs the clang-tidy of the LLVM that it is built with.
if(TORCH_TIDY_PORTABLE)
  return()
endif()
add_library(torch-tidy-plugin MODULE HostVersion.cpp)
set_target_properties(torch-tidy-plugin PROPERTIES OUTPUT_NAME torch-tidy PREFIX "")
target_link_libraries(torch-tidy-plugin PRIVATE tt-tidy-module)
