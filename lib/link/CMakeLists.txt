torch_tidy_library(tt-link USES_LINK
  SOURCES Boundary.cpp Bounds.cpp Calls.cpp Coarse.cpp Condition.cpp Effects.cpp Explorer.cpp
          Frame.cpp Handlers.cpp Heap.cpp Interpreter.cpp Linker.cpp Loops.cpp
          Losing.cpp Members.cpp Operators.cpp OutOfSight.cpp Program.cpp Rules.cpp
          Shape.cpp Summaries.cpp Switches.cpp Trace.cpp Unknowns.cpp Value.cpp
  DEPENDS tt-summary)
