torch_tidy_library(tt-migration USES_CLANG
  SOURCES Assembly.cpp Includes.cpp Migration.cpp Naming.cpp Output.cpp
          Places.cpp Planner.cpp
  DEPENDS tt-driver tt-fix tt-migrate tt-report)
target_sources(torch-tidy PRIVATE MigrateCommand.cpp)
target_link_libraries(torch-tidy PRIVATE tt-migration)
