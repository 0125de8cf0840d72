"""Checks the trace of inspection.c: each device event lies within the directive that caused it."""

import json
import sys
from pathlib import Path

events = [e for e in json.loads(Path(sys.argv[1]).read_text())["traceEvents"] if e["ph"] == "X"]
on_device = [e for e in events if e["cat"] != "host"]
directives = [e for e in events if e["name"].startswith("target")]

names = [e["name"].partition(":")[0] for e in on_device]
assert names == ["copy to device", "main", "main", "copy to host"], names
assert on_device[0]["args"]["bytes"] == 4000
assert directives[1]["name"].endswith('a "quoted" name.c:104:1'), directives[1]
for inner, outer in zip(on_device, directives, strict=True):
    assert inner["dur"] > 0, inner
    assert outer["ts"] <= inner["ts"] <= outer["ts"] + outer["dur"] - inner["dur"], (inner, outer)
