version: 1
root: __torch__.Speech
types:
  __torch__.Speech:
    kind: module
    methods:
      forward: "(wave: Tensor, rate: int) -> Tuple[Tensor, Tensor]"
