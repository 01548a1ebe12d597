checks: "-*,torch-wrapped-type-test,torch-stand-in-escape,torch-untyped-hook,torch-unguarded-tensor-subclass,torch-catch-all-accessor"
stand-ins:
  - { original: Shape, stand-in: SymbolicShape }
