checks: "-*,torch-unknown-member,torch-call-mismatch,torch-result-mismatch,torch-invalid-registration,torch-tensor-mismatch,torch-checkpoint-mismatch,torch-empty-holder"
