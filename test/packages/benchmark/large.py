"""Writes a transformer of 32 layers and 3 GB, compiled and not."""

import os
import sys

import torch
import torch._inductor

os.environ["TORCHINDUCTOR_CACHE_DIR"] = os.path.abspath("inductor")
os.environ.setdefault("CONDA_PREFIX", sys.prefix)
torch._inductor.config.cpp.vec_isa_ok = False
torch.backends.mha.set_fastpath_enabled(False)

layer = torch.nn.TransformerEncoderLayer(1024, 16, 10240, batch_first=True)
model = torch.nn.TransformerEncoder(layer, 32, enable_nested_tensor=False).eval()
with torch.no_grad():
    program = torch.export.export(model, (torch.ones(2, 8, 1024),))
    torch.export.save(program, "large-exported.pt2")
    torch._inductor.aoti_compile_and_package(
        program, package_path="large.pt2", inductor_configs={"aot_inductor.compile_wrapper_opt_level": "O0"}
    )
