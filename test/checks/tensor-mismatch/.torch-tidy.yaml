checks: "-*,torch-tensor-mismatch"
