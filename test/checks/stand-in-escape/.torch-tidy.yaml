checks: "-*,torch-stand-in-escape"
stand-ins: [{original: Shape, stand-in: SymbolicShape}]
