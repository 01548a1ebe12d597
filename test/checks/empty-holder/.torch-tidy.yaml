checks: "-*,torch-empty-holder"
