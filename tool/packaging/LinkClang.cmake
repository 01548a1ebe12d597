file(GLOB clang_archives ${LLVM_LIBRARY_DIR}/libclang[A-Z]*.a
                         ${LLVM_LIBRARY_DIR}/libclangdSupport.a)
file(GLOB llvm_archives ${LLVM_LIBRARY_DIR}/libLLVM[A-Z]*.a)
find_library(ZLIB_LIBRARY z)
find_library(ZSTD_LIBRARY zstd)
if(clang_archives AND llvm_archives AND ZLIB_LIBRARY AND ZSTD_LIBRARY)
  set(has_archives TRUE)
elseif(TORCH_TIDY_PORTABLE)
  message(FATAL_ERROR "A portable build needs the archives of Clang and LLVM "
                      "in ${LLVM_LIBRARY_DIR}, and zlib and zstd.")
endif()

# Debian's static analyzer, which clangd takes in, calls this solver.
if(TORCH_TIDY_PORTABLE AND LLVM_WITH_Z3)
  find_library(Z3_LIBRARY z3 REQUIRED)
endif()

# Links the one program of the calling folder with the archives of Clang and LLVM.
macro(torch_tidy_link_archives program)
  # These go last on the command line, after the libraries that other folders add.
  string(JOIN " " CMAKE_CXX_STANDARD_LIBRARIES ${CMAKE_CXX_STANDARD_LIBRARIES}
         -Wl,--start-group ${clang_archives} ${llvm_archives} -Wl,--end-group
         ${ZLIB_LIBRARY} ${ZSTD_LIBRARY} ${Z3_LIBRARY} -pthread -ldl -lrt)
  target_link_options(${program} PRIVATE LINKER:--gc-sections)
endmacro()
