checks: "-*,torch-untyped-hook"
gpu:
  entry-points: [serve::run]
  hook-names: [on_gradient]
  require-comm-hook: true
