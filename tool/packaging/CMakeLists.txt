include(GNUInstallDirs)

set(programs torch-tidy)
if(TARGET torch-tidy-clangd)
  list(APPEND programs torch-tidy-clangd)
endif()
if(TORCH_TIDY_PORTABLE)
  # Not under lib, which `pip install --target` leaves out.
  set_target_properties(${programs} PROPERTIES INSTALL_RPATH $ORIGIN/../libexec/torch-tidy)
  # An RPATH wins over LD_LIBRARY_PATH, which users of libtorch often set.
  foreach(program IN LISTS programs)
    target_link_options(${program} PRIVATE LINKER:--disable-new-dtags)
  endforeach()
  # Debian's is a link.
  file(REAL_PATH ${LLVM_LIBRARY_DIR}/clang/${LLVM_VERSION_MAJOR}/include clang_headers)
  install(DIRECTORY ${clang_headers}/ DESTINATION libexec/torch-tidy/clang/include)
else()
  # An LLVM outside the loader's path is still found.
  set_target_properties(${programs} PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
  # Plain lib on every system, since users type this path.
  install(TARGETS torch-tidy-plugin LIBRARY DESTINATION lib)
endif()
install(TARGETS ${programs})
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs TYPE DOC)
install(FILES ${PROJECT_SOURCE_DIR}/README.md TYPE DOC)

include(CMakePackageConfigHelpers)
set(package_folder lib/cmake/TorchTidy)
configure_package_config_file(TorchTidyConfig.cmake.in TorchTidyConfig.cmake
  INSTALL_DESTINATION ${package_folder} PATH_VARS CMAKE_INSTALL_BINDIR)
# Each release keeps what earlier ones offered.
write_basic_package_version_file(TorchTidyConfigVersion.cmake
  COMPATIBILITY AnyNewerVersion ARCH_INDEPENDENT)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/TorchTidyConfig.cmake
              ${CMAKE_CURRENT_BINARY_DIR}/TorchTidyConfigVersion.cmake
              TorchTidyFunctions.cmake
        DESTINATION ${package_folder})

configure_file(torch-tidy.1.in torch-tidy.1 @ONLY)
file(CONFIGURE OUTPUT torch-tidy-clangd.1 CONTENT ".so man1/torch-tidy.1\n")
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/torch-tidy.1
              ${CMAKE_CURRENT_BINARY_DIR}/torch-tidy-clangd.1
        DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR})
set(CPACK_PACKAGE_CONTACT "The torch-tidy developers")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "type-safety checker for C++ that uses PyTorch")
set(CPACK_PACKAGE_DESCRIPTION
"Finds access by name on libtorch modules, suggests typed declarations, and
checks calls against TorchScript models. It comes as a command, as a
clang-tidy plugin and as a clangd with the checks built in.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# Beyond the shared libraries, parsing needs Clang's and the standard headers.
set(CPACK_DEBIAN_PACKAGE_DEPENDS
    "libclang-common-${LLVM_VERSION_MAJOR}-dev, libstdc++-12-dev | libstdc++-dev")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS clang-tidy-${LLVM_VERSION_MAJOR})
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "libtorch-dev, git")
include(CPack)
