torch_tidy_library(tt-collect USES_CLANG
  SOURCES Calls.cpp Classes.cpp Collector.cpp Expressions.cpp FunctionBuilder.cpp
          Functions.cpp Generated.cpp Handlers.cpp LibraryFiles.cpp Names.cpp
          SourceMap.cpp Statements.cpp WrittenMethods.cpp
  DEPENDS tt-summary)
