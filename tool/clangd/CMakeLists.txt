if(NOT TARGET clangdMain)
  message(STATUS "torch-tidy-clangd is off: this LLVM has no clangd libraries")
  return()
endif()

add_executable(torch-tidy-clangd Main.cpp Refresher.cpp)
target_precompile_headers(torch-tidy-clangd REUSE_FROM precompiled-llvm)
target_compile_options(torch-tidy-clangd PRIVATE -fPIC) # As that header is.
target_include_directories(torch-tidy-clangd PRIVATE ${PROJECT_BINARY_DIR}/include)
# clangdMain is named by file, as its target brings the remote index and gRPC.
# Tweaks and tidy modules register themselves, so no linker would keep them.
target_link_libraries(torch-tidy-clangd PRIVATE
  tt-tidy-module tt-config $<TARGET_FILE:clangdMain>
  -Wl,--whole-archive $<TARGET_FILE:clangDaemonTweaks> -Wl,--no-whole-archive)
if(TORCH_TIDY_PORTABLE)
  torch_tidy_link_archives(torch-tidy-clangd)
else()
  target_link_libraries(torch-tidy-clangd PRIVATE clangDaemon clang-cpp LLVM)
endif()
# Main.cpp stands in for these two.
target_link_options(torch-tidy-clangd PRIVATE
  LINKER:--wrap=_ZN5clang6clangd15isFastTidyCheckEN4llvm9StringRefE
  LINKER:--wrap=_ZN5clang6clangd21getTidyOptionsForFileEN4llvm12function_refIFvRNS_4tidy16ClangTidyOptionsENS1_9StringRefEEEES6_)
