version: 1
root: __torch__.Speech
types:
  __torch__.Speech:
    kind: module
    attributes:
      rate: int
      name: str
      history: List[int]
      cache: Optional[Tensor]
      unused: float
    submodules:
      encoder: __torch__.Encoder
    methods:
      forward: "(wave: Tensor, gain: float = 1.) -> Tuple[Tensor, Tensor]"
      scores: "(wave: Tensor) -> Dict[str, Tensor]"
      pad: "(wave: Tensor, sizes: List[int] = [1, 2]) -> Tensor"
      reset: "() -> None"
    result-keys:
      scores: [logits, lengths]
  __torch__.Encoder:
    kind: module
    attributes:
      stride: int
    methods:
      forward: "(x: Tensor) -> Tensor"
