# ruff: noqa: F821 (lit supplies `config`)
import os
import shlex
import shutil
from pathlib import Path

import lit.formats

here = Path(__file__).parent
build = Path(config.build_dir)
torch = Path(config.torch_prefix)

config.name = "torch-tidy"
config.test_format = lit.formats.ShTest(execute_external=True)
config.suffixes = [".cpp", ".test"]
config.excludes = ["Inputs", "benchmark", "fuzz", "support", "unit"]
config.test_source_root = str(here)
config.test_exec_root = str(build / "test")
config.available_features.add(f"llvm-{config.llvm_major}")

config.environment["PATH"] = os.pathsep.join(
    [str(build / "bin"), config.llvm_bin, str(here / "support"), os.environ["PATH"]]
)
config.environment["XDG_CACHE_HOME"] = str(build / "test" / "cache")
config.environment["LLVM_MAJOR"] = config.llvm_major
config.environment["PYTHONDONTWRITEBYTECODE"] = "1"

flags = shlex.join(config.torch_flags)
library = torch / "lib"
# The precompiled header has pybind11 in it, whose unused code would need Python.
prune = "-ffunction-sections -fdata-sections -Wl,--gc-sections"
config.substitutions += [
    # Flags for real libtorch headers: precompiled, or as a user has them.
    ("%{flags}", f"{flags} -include-pch {config.torch_pch}"),
    ("%{plain-flags}", flags),
    ("%{link}", f"{prune} -L{library} -Wl,-rpath,{library} -ltorch -ltorch_cpu -lc10"),
    # Matches the findings on standard input with a test's CHECK lines.
    ("%{expect}", "FileCheck --implicit-check-not='{{warning|error}}:' %s"),
    # A Python that can import torch.
    ("%{python}", str(torch / "bin" / "python3")),
    ("%{torch}", str(torch)),
    ("%{plugin}", str(build / "lib" / "torch-tidy.so")),
    ("%{build}", str(build)),
    ("%{root}", str(here.parent)),
    # Fails if the command after it exits with any other status.
    ("%{findings}", "exits-with 1"),
    ("%{incomplete}", "exits-with 2"),
]

if nanobind := os.environ.get("TORCH_TIDY_NANOBIND"):
    config.available_features.add("nanobind")
    config.substitutions.append(("%{nanobind}", nanobind))

# What tool/packaging/portable has built, and a linter of workflows.
for name in ("dist", "actionlint"):
    if path := os.environ.get(f"TORCH_TIDY_{name.upper()}"):
        config.available_features.add(name)
        config.substitutions.append((f"%{{{name}}}", path))

# The prefixes of conda-forge's PyTorch that packages are compiled and run with.
for name in ("oldest", "newest"):
    if prefix := os.environ.get(f"TORCH_TIDY_AOTI_{name.upper()}"):
        config.available_features.add(f"aoti-{name}")
        config.substitutions.append((f"%{{aoti-{name}}}", prefix))

executorch_flags, executorch_link = f"-isystem {here}/executorch/Inputs/include", ""
if prefix := os.environ.get("TORCH_TIDY_EXECUTORCH"):
    config.available_features.add("executorch")
    c10 = f"{prefix}/include/executorch/runtime/core/portable_type/c10"
    executorch_flags = f"-I{prefix}/include -I{c10} -DC10_USING_CUSTOM_GENERATED_MACROS"
    libraries = shlex.join(map(str, sorted(Path(prefix).glob("lib*/*.a"))))
    executorch_link = f"-Wl,--start-group {libraries} -Wl,--end-group"
config.substitutions += [
    ("%{executorch-flags}", f"-std=c++17 {executorch_flags}"),
    ("%{executorch-link}", executorch_link),
]

for major in ("19", "22"):
    other = shutil.which(f"clang-tidy-{major}")
    if other and major != config.llvm_major:
        config.available_features.add("other-clang-tidy")
        config.substitutions.append(("%{other-clang-tidy}", other))
