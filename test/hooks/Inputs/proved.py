"""Fails unless the audit on standard input proves just the hooks called Proved*."""

import json
import sys

hooks = json.load(sys.stdin)["commHooks"]
odd = [h for h in hooks if (h["contract"] == "proved") != h["name"].startswith("Proved")]
for hook in odd:
    print(hook)
sys.exit(bool(odd) or not hooks)
