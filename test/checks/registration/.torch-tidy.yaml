checks: "-*,torch-unregistered-member,torch-invalid-registration,torch-unknown-member,torch-result-mismatch"
