- id: torch-tidy
  name: torch-tidy
  description: Check the type safety of C++ that uses PyTorch
  # Building it takes LLVM and minutes, so the hook runs the installed one.
  language: system
  entry: torch-tidy check --affected-by
  files: \.(c\+\+|cc|cpp|cu|cuh|cxx|h|hh|hpp|hxx)$
  # One run links all the files, and is parallel itself.
  require_serial: true
