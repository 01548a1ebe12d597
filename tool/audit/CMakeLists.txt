# The page's files become one string, and editing them makes it anew.
set(scripts elements.js findings.js overview.js sections.js main.js)
foreach(part index.html style.css ${scripts})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS page/${part})
endforeach()
file(READ page/index.html html)
file(READ page/style.css css)
foreach(script IN LISTS scripts)
  file(READ page/${script} module)
  # A page in one file has one scope, so the modules need no imports there.
  string(REGEX REPLACE "import [^;]*;\n" "" module "${module}")
  string(REPLACE "\nexport " "\n" module "${module}")
  string(APPEND js "${module}")
endforeach()
string(CONFIGURE "${html}" page @ONLY)
file(CONFIGURE OUTPUT Page.inc CONTENT "R\"page(@page@)page\"" @ONLY)

torch_tidy_library(tt-audit USES_CLANG
  SOURCES Actions.cpp Audit.cpp AuditJson.cpp AuditMarkdown.cpp Comparison.cpp
          Completeness.cpp ModelUse.cpp OldAudit.cpp SourceUrl.cpp
  DEPENDS tt-driver tt-report)
target_include_directories(tt-audit PRIVATE ${CMAKE_CURRENT_BINARY_DIR})

target_sources(torch-tidy PRIVATE AuditCommand.cpp Provenance.cpp)
target_link_libraries(torch-tidy PRIVATE tt-audit)
