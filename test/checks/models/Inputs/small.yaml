version: 1
root: __torch__.Net
types:
  __torch__.Net:
    kind: module
    attributes: {rate: int, gain: float, mask: "Optional[Tensor]"}
    submodules: {encoder: __torch__.Encoder}
    methods:
      forward: "(x: Tensor, steps: int = 1) -> Tuple[Tensor, int]"
      legacy: "() -> int"
      names: "() -> List[str]"
      place: "(device: Device) -> None"
      stats: "() -> Dict[str, Tensor]"
    result-keys: {stats: [mean]}
  __torch__.Encoder:
    kind: module
    attributes: {width: int}
    methods: {forward: "(x: Tensor) -> Tensor"}
