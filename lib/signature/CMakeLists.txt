torch_tidy_library(tt-signature
  SOURCES Diff.cpp Formats.cpp Normalize.cpp Saved.cpp SavedDiff.cpp
          SavedYaml.cpp ScalarType.cpp Signature.cpp SignatureYaml.cpp Type.cpp
          TypeRules.cpp
  DEPENDS tt-support tt-yaml)
