version: 1
root: __torch__.Net
types:
  __torch__.Net:
    kind: module
    attributes: {rate: int, gain: float}
    methods:
      forward: "(x: Tensor, steps: int = 1) -> Tensor"
      language: "() -> str"
