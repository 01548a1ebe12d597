torch_tidy_library(tt-report
  SOURCES Baseline.cpp Display.cpp GitHubFormat.cpp GitLabFormat.cpp
          Identity.cpp JUnitFormat.cpp JsonFormat.cpp Options.cpp Report.cpp
          SarifFormat.cpp TextFormat.cpp Unverified.cpp
  DEPENDS tt-checks tt-config tt-fix tt-yaml)
set_property(SOURCE SarifFormat.cpp PROPERTY COMPILE_DEFINITIONS
             TORCH_TIDY_VERSION="${PROJECT_VERSION}")
