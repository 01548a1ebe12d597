# `explain` and the reports quote the manual, so each page is compiled in.
file(GLOB pages CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/docs/checks/torch-*.md)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${pages})
foreach(page IN LISTS pages)
  cmake_path(GET page STEM check)
  file(READ ${page} markdown)
  string(APPEND page_cases ".Case(\"${check}\", R\"page(${markdown})page\")\n")
endforeach()
file(CONFIGURE OUTPUT Pages.inc CONTENT "@page_cases@" @ONLY)

torch_tidy_library(tt-checks USES_CLANG
  SOURCES Catalogue.cpp Engine.cpp
          CastBlindPattern.cpp CatchAllAccessor.cpp CommHookContract.cpp
          DynamicAttribute.cpp InvalidRegistration.cpp ProvedFaults.cpp
          StandInEscape.cpp UnguardedTensorSubclass.cpp UnregisteredMember.cpp
          UntypedHook.cpp WrappedTypeTest.cpp
          support/CheckContext.cpp support/Declarations.cpp
          support/HolderTests.cpp support/HookResults.cpp support/Hooks.cpp
          support/Inventory.cpp support/MemberRoute.cpp support/NamedAccess.cpp
          support/Provenance.cpp support/Suppressions.cpp
  DEPENDS tt-analysis tt-codegen tt-link)
target_include_directories(tt-checks PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
