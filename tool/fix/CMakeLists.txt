torch_tidy_library(tt-fix
  SOURCES Diff.cpp Files.cpp Fixer.cpp Sources.cpp
  DEPENDS tt-support)
