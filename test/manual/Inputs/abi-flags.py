"""Prints the flags under which an extension shares PyTorch's pybind11 types."""

import torch

for part in "COMPILER_TYPE", "STDLIB", "BUILD_ABI":
    if value := getattr(torch._C, f"_PYBIND11_{part}", None):
        print(f'-DPYBIND11_{part}="{value}"')
