"""Drives torch-tidy-clangd as an editor does: session.py FOLDER COMPILER_FLAGS..."""

import json
import os
import signal
import subprocess
import sys
from pathlib import Path

signal.alarm(300)  # A missing message must not hang the suite.
folder = Path(sys.argv[1])
source = folder / "main.cpp"
uri = source.as_uri()

SAVED = """#include <torch/script.h>
#include <torch/torch.h>
struct Net : torch::nn::Module {
  Net() { fc = register_module("fc", torch::nn::Linear(4, 2)); }
  torch::nn::Linear fc{nullptr};
  torch::nn::Linear unregistered{4, 2};
};
"""
ACCESS = 'auto size(Net &net) { /* é😀 */ return net.named_parameters()["fc.bias"].numel(); }\n'
CALL = 'void run() { auto model = torch::jit::load("m.pt"); model.run_method("reset"); }\n'

source.write_text(SAVED)
(folder / "compile_flags.txt").write_text("\n".join(sys.argv[2:]))
# Only a glob that names one of our checks turns it off.
(folder / ".clang-tidy").write_text("Checks: '-*,misc-redundant-expression,-torch-unregistered-member'\n")
(folder / ".clangd").write_text("Diagnostics: {UnusedIncludes: None}\n")
server = subprocess.Popen(
    ["torch-tidy-clangd", "--background-index=false", "--log=error"],
    stdin=subprocess.PIPE,
    stdout=subprocess.PIPE,
    env={**os.environ, "XDG_CONFIG_HOME": str(folder)},
)
version = 1


def send(**message):
    body = json.dumps({"jsonrpc": "2.0", **message}).encode()
    server.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
    server.stdin.flush()


def receive(is_wanted):
    while True:
        size = int(server.stdout.readline().split(b":")[1])
        server.stdout.readline()
        message = json.loads(server.stdout.read(size))
        if is_wanted(message):
            return message


def request(method, **params):
    send(id=method, method=method, params=params)
    return receive(lambda message: message.get("id") == method)["result"]


def await_diagnostics(*expected):
    """Waits until there is one diagnostic for each text, in its code or message."""

    def is_wanted(message):
        params = message.get("params", {})
        if params.get("uri") != uri or params.get("version") != version:
            return False
        shown = [f"{item.get('code')}: {item['message']}" for item in params["diagnostics"]]
        print("expected", expected, "got", shown, flush=True)
        return len(shown) == len(expected) and all(any(text in item for item in shown) for text in expected)

    return receive(is_wanted)["params"]["diagnostics"]


def type_text(text, **place):
    global version
    version += 1
    document = {"uri": uri, "version": version}
    send(method="textDocument/didChange", params={"textDocument": document, "contentChanges": [{"text": text, **place}]})


def configure(text):
    (folder / ".torch-tidy.yaml").write_text(text)


def write_model(method):
    definition = {"kind": "module", "methods": {method: "() -> Tensor"}}
    signature = {"version": 1, "root": "__torch__.M", "types": {"__torch__.M": definition}}
    (folder / "model.yaml").write_text(json.dumps(signature))


literals = {"codeActionLiteralSupport": {"codeActionKind": {"valueSet": ["quickfix"]}}}
features = {"codeAction": literals, "publishDiagnostics": {"relatedInformation": True}}
request("initialize", rootUri=folder.as_uri(), capabilities={"textDocument": features})
document = {"uri": uri, "languageId": "cpp", "version": version, "text": SAVED}
send(method="textDocument/didOpen", params={"textDocument": document})
await_diagnostics()

# A finding appears in unsaved text, and its quick fix removes it.
type_text(SAVED + ACCESS)
(finding,) = await_diagnostics("torch-dynamic-attribute")
assert finding["range"]["start"]["line"] == SAVED.count("\n"), finding
actions = request(
    "textDocument/codeAction", textDocument={"uri": uri}, range=finding["range"], context={"diagnostics": [finding]}
)
edits = next(action for action in actions if action.get("kind") == "quickfix")["edit"]["changes"][uri]
line = ACCESS.encode("utf-16-le")
for edit in sorted(edits, key=lambda edit: -edit["range"]["start"]["character"]):
    start, end = (2 * edit["range"][side]["character"] for side in ("start", "end"))
    line = line[:start] + edit["newText"].encode("utf-16-le") + line[end:]
fixed = line.decode("utf-16-le")
assert "return net.fc->bias.numel();" in fixed, fixed
type_text(SAVED + fixed)
await_diagnostics()

# Findings follow the configuration and the model without a keystroke.
start, end = ({"line": SAVED.count("\n") + lines, "character": 0} for lines in (0, 1))
type_text(CALL.rstrip(), range={"start": start, "end": end})
await_diagnostics("torch-dynamic-attribute")
configure("modles: []\n")
await_diagnostics("did you mean 'models'?")
write_model("restart")
configure("models: [{file: model.yaml, bind: main.cpp}]\n")
await_diagnostics("torch-unknown-member")
write_model("reset")
await_diagnostics()
symbols = request("textDocument/documentSymbol", textDocument={"uri": uri})
assert symbols[-1]["name"] == "run" and symbols[-1]["location"]["range"]["start"] == start, "the text was changed"

request("shutdown")
send(method="exit")
assert server.wait() == 0
assert source.read_text() == SAVED
