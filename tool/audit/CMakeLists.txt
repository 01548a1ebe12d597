# The page's three files become one string, and editing them makes it anew.
foreach(part html css js)
  file(READ page.${part} ${part})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS page.${part})
endforeach()
string(CONFIGURE "${html}" page @ONLY)
file(CONFIGURE OUTPUT Page.inc CONTENT "R\"page(@page@)page\"" @ONLY)

torch_tidy_library(tt-audit
  SOURCES Audit.cpp AuditJson.cpp AuditMarkdown.cpp
  DEPENDS tt-report)
target_include_directories(tt-audit PRIVATE ${CMAKE_CURRENT_BINARY_DIR})

target_sources(torch-tidy PRIVATE AuditCommand.cpp)
target_link_libraries(torch-tidy PRIVATE tt-audit)
