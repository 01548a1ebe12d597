version: 1
root: __torch__.Five
types:
  __torch__.Five:
    kind: module
    attributes: {rate: int, hop: int}
    methods:
      encode: "(wave: Tensor) -> Tensor"
      reset: "() -> Tensor"
      warm_up: "() -> Tensor"
