# A model's signature, from 'torch-tidy model show'.
version: 2
root: __torch__.Small
types:
  __torch__.Small:
    kind: module
    attributes:
      _is_full_backward_hook: None
      calls: int
      rate: int
      training: bool
    submodules:
      proj: __torch__.torch.nn.modules.linear.Linear
    constants:
      blank: int
    methods:
      forward: "(wave: Tensor, gain: float = 1.) -> Dict[str, Tensor]"
    result-keys:
      forward: [logits]
    may-change: [calls]
  __torch__.torch.nn.modules.linear.Linear:
    kind: module
    attributes:
      _is_full_backward_hook: None
      training: bool
    parameters:
      bias: Tensor
      weight: Tensor
    constants:
      in_features: int
      out_features: int
    methods:
      forward: "(input: Tensor) -> Tensor"
format: torchscript
contents:
  (kind): object
  training: bool
  _is_full_backward_hook: None
  calls: int
  rate: int
  proj:
    (kind): object
    weight: Float[4, 4]
    bias: Float[4]
    training: bool
    _is_full_backward_hook: None
steps:
  __torch__.torch.nn.modules.linear.Linear:
    forward:
      - "weight = self.weight"
      - "bias = self.bias"
      - "return torch.linear(input, weight, bias)"
