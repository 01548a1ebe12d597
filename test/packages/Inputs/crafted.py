"""crafted.py FOLDER: writes packages that are damaged, unusual or past a limit."""

import json
import sys
import zipfile
from pathlib import Path

folder = Path(sys.argv[1])
folder.mkdir(parents=True, exist_ok=True)
MODEL = "top/data/aotinductor/model/"


def wrapper(counts="1, 1, 0", tests="if (x_size[0] < 2) {\nif (8 != x_size[1]) {", body=""):
    return f"""Model::Model() : AOTInductorModelBase({counts}, device) {{
inputs_info_[0].name = "x";
int32_t x_expected_dtype = aoti_torch_dtype_float32();
{tests}
void Model::run_impl(
use(x);
{body}
}} // Model::run_impl
"""


def graph(major=8, **more):
    module = {"graph": {"nodes": [], "tensor_values": {}}, "signature": {"input_specs": [], "output_specs": []}}
    return json.dumps({"graph_module": module, "schema_version": {"major": major}, **more})


def write(name, files):
    with zipfile.ZipFile(folder / f"{name}.pt2", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for path, content in files.items():
            archive.writestr(path, content)


def compiled(name, source, device="cpu", **more):
    metadata = json.dumps({"AOTI_DEVICE_KEY": device})
    write(name, {MODEL + "a.wrapper.cpp": source, MODEL + "a.wrapper_metadata.json": metadata, **more})


compiled("plain", wrapper())
compiled("windows", wrapper().replace("\n", "\r\n"))
compiled("cuda", wrapper(tests="int32_t x_expected_device_type = 1;\nif (8 != x_size[0]) {\nif (1 != x_stride[0]) {"), "cuda")
compiled("untested", wrapper(tests="if (1 != x_stride[0]) {"))
compiled(
    "branching",
    wrapper(
        body="AOTI_TORCH_ERROR_CODE_CHECK(aoti_torch_empty_strided(1, a, b, cached_torch_dtype_int64, c, d, &buf0_handle));\n"
        "output_handles[0] = other.release();\noutput_handles[0] = buf0.release();"
    ),
)
compiled("arrayref", wrapper().replace("run_impl(", "run_impl_minimal_arrayref_interface<") + "void Model::run_impl(\n}\n")
write("stripped", {MODEL + "a.wrapper.so": "", "top/models/model.json": graph()})

(folder / "cut.pt2").write_bytes((folder / "plain.pt2").read_bytes()[:200])
compiled("foreign", "int main() {}")
compiled("unfinished", wrapper()[:-30])
compiled("nameless", wrapper(counts="1, 1, 1"))
compiled("renamed", wrapper(tests='inputs_info_[0].name = "y";'))
compiled("many", wrapper(counts="4000000000, 1, 0"))
compiled("bomb", " " * (129 << 20))
compiled("newer", wrapper(), **{"top/archive_version": "7"})
write("schema", {"serialized_exported_program.json": graph(major=9)})
write("halved", {"serialized_exported_program.json": graph()[:90]})
write("deep", {"serialized_exported_program.json": graph(deep="@").replace('"@"', "[" * 99999 + "]" * 99999)})
(folder / "library.so").write_bytes(b"\x7fELF" + bytes(60))
