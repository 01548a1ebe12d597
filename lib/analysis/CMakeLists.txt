torch_tidy_library(tt-analysis USES_CLANG
  SOURCES Accessors.cpp Bindings.cpp Boundaries.cpp Calls.cpp Classes.cpp
          Collector.cpp Construction.cpp DeviceCalls.cpp Expressions.cpp
          FlowGraph.cpp Functions.cpp GraphCalls.cpp
          HookCalls.cpp Interpreter.cpp LibraryFiles.cpp
          ModuleCalls.cpp Places.cpp PythonCalls.cpp Rewrites.cpp
          ScriptCalls.cpp SourceMap.cpp StandardCalls.cpp Syntax.cpp UnitContext.cpp
          ValueTable.cpp
  DEPENDS tt-api tt-config)
