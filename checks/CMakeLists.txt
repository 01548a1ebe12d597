# `explain` and the reports quote the manual, so each page is compiled in.
file(GLOB pages CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/docs/checks/torch-*.md)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${pages})
foreach(page IN LISTS pages)
  cmake_path(GET page STEM check)
  file(READ ${page} markdown)
  string(APPEND page_cases ".Case(\"${check}\", R\"page(${markdown})page\")\n")
endforeach()
file(CONFIGURE OUTPUT Pages.inc CONTENT "@page_cases@" @ONLY)

file(GLOB sources CONFIGURE_DEPENDS *.cpp support/*.cpp)
torch_tidy_library(tt-checks USES_LINK
  SOURCES ${sources}
  DEPENDS tt-collect tt-libraries tt-rewrite)
target_include_directories(tt-checks PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
