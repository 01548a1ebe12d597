checks: "-*,torch-unknown-member,torch-call-mismatch,torch-result-mismatch,torch-invalid-registration"
