# Names that clash with the generated code, with macros and with each other.
version: 1
root: a.Net
types:
  a.Net:
    kind: module
    attributes:
      "": int
      "a\"b\\": int
      B0: int
      LOG: int
      Net: int
      Span: a.Span
      by_tensor: Dict[Tensor, List[int]]
      check: List[bool]
      module: a.std
      self_: Optional[number]
      set_x: int
      std: float
      torch: str
      unwrap: int
      value: a.value
      x: int
    methods:
      forward: "(self: int, Span: a.Span, self_: int, std: str, int64_t: int = 3) -> a.Net"
      none: "(n: None, u: Union[List[int], Dict[str, Tensor], bool]) -> Dict[str, a.std]"
      x: "(on: Optional[bool] = True, v: Optional[str] = 'a') -> List[Optional[a.Span]]"
  a.Empty: {kind: named-tuple}
  a.Span: {kind: named-tuple, attributes: {Span: int, class: a.std, names: a.Empty}}
  a.std: {kind: module}
  a.value: {kind: enum, constants: {DEBUG: int, "NULL": int, Net: int}}
