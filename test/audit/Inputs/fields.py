"""fields.py OLD NEW: each field of the JSON in OLD is in NEW, with its type."""

import json
import sys
from pathlib import Path


def fields(value, path=""):
    yield path, type(value)
    if isinstance(value, dict):
        for key, part in value.items():
            yield from fields(part, f"{path}.{key}")
    elif isinstance(value, list):
        for part in value:
            yield from fields(part, path + "[]")


old, new = (set(fields(json.loads(Path(name).read_text()))) for name in sys.argv[1:])
assert old <= new, old - new
