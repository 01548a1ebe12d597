checks: "-*,torch-unknown-member,torch-call-mismatch,torch-result-mismatch"
models:
  - {file: Inputs/small.yaml, bind: [flow.cpp, loops.cpp, "*guards.cpp", remembered-probes.cpp, second-names.cpp, verdicts.cpp, Either::model, open_small]}
  - {file: Inputs/large.yaml, bind: [Either::model, "main::large"]}
  - {file: Inputs/small.yaml, bind: [Parts::encoder], path: encoder}
