version: 1
root: __torch__.Speech
types:
  __torch__.Speech:
    kind: module
    attributes:
      sample_rate: int
      training: bool
    constants:
      blank_id: int
    methods:
      forward: "(wave: Tensor, lengths: Tensor) -> Tuple[Tensor, Tensor]"
      reset_state: "() -> None"
