version: 1
root: __torch__.Speech
types:
  __torch__.Speech:
    kind: module
    attributes:
      rate: int
    methods:
      reset: "() -> Tensor"
      warm_up: "() -> Tensor"
