torch_tidy_library(tt-signature
  SOURCES Diff.cpp Normalize.cpp ScalarType.cpp Signature.cpp SignatureYaml.cpp Type.cpp
          TypeRules.cpp
  DEPENDS tt-support tt-yaml)
