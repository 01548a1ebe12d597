checks: "-*,torch-wrapped-type-test"
wrappers: [{class: Traced, unwrap: inner}]
