torch_tidy_library(tt-signature
  SOURCES Diff.cpp EntryPoint.cpp EntryPointDiff.cpp EntryPointYaml.cpp
          Formats.cpp Merge.cpp Normalize.cpp Saved.cpp SavedDiff.cpp
          SavedYaml.cpp ScalarType.cpp Select.cpp Signature.cpp SignatureYaml.cpp
          Type.cpp TypeRules.cpp
  DEPENDS tt-support tt-yaml)
