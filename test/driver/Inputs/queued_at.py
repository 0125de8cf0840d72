"""Follows every path through host IR, and lists what each function can reach with work queued."""

import re
import sys
from pathlib import Path

text = Path(sys.argv[1]).read_text()
bodies = {
    name: body.splitlines()
    for name, body in re.findall(r"^define [^@]*@([\w.]+)\(.*?\n(.*?)^}", text, re.M | re.S)
}
harmless = re.compile(r"llvm\.(lifetime|mem|fmuladd|assume)|__kmpc_global_thread_num")


def follow(name, queued, reached):
    """Returns the states in which the function can return."""
    lines = bodies[name]
    labels = {line.split(":")[0]: at for at, line in enumerate(lines) if re.match(r"\S+:", line)}
    todo, seen, returns = [(0, queued)], set(), set()
    while todo:
        state = todo.pop()
        if state in seen:
            continue
        seen.add(state)
        at, queued = state
        line, after = lines[at], {queued}
        call = re.search(r"\b(?:call|invoke) [^@]*@([\w.]+)\(", line)
        callee = call[1] if call else ""
        if callee == "__tgt_spirv_wait":
            after = {False}
        elif callee.endswith(".queued"):
            after = follow(callee, queued, reached)
        elif callee.startswith("__tgt_spirv_queue_"):
            reached |= {"directive"} if queued else set()
            after = {True}
        elif queued and callee and not harmless.match(callee):
            reached.add(callee)
        elif queued:
            reached.update(re.findall(r"\b(asm|atomic|fence|volatile|resume)\b", line))
        if line.split()[0] == "ret":
            returns.add(queued)
        elif targets := re.findall(r"(unwind )?label %([\w.]+)", line):
            # A callee that throws must have waited, or its `resume` or its call shows above.
            todo += [(labels[target], queued and not unwinds) for unwinds, target in targets]
        elif line.split()[0] not in ("unreachable", "resume"):
            todo += [(at + 1, each) for each in after]
    return returns


for name in bodies:
    if re.fullmatch(r"[a-z]\w*", name):
        reached = set()
        if True in follow(name, False, reached):
            reached.add("return")
        print(f"{name}:", *sorted(reached))
