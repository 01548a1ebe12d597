checks: "-*,torch-catch-all-accessor"
module-classes: [Stage]
