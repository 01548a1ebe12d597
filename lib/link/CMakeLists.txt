torch_tidy_library(tt-link
  SOURCES Arguments.cpp BuiltinLayers.cpp Candidate.cpp Conditions.cpp
          Conversions.cpp Evaluator.cpp GpuPaths.cpp HiddenGuards.cpp
          Layouts.cpp MemberPaths.cpp Models.cpp ModuleVerifier.cpp Origins.cpp
          Project.cpp ScriptRules.cpp Verifier.cpp
  DEPENDS tt-config tt-formats tt-summary)
