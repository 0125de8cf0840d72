"""Usage: tidy.py BUILD FILE... Runs clang-tidy for scripts/lint.

Nearly all of clang-tidy's time goes to the headers of LLVM, GoogleTest and the C++ library. So the
sources that share a folder, a target and their flags are checked as one text. If that does not
compile, as when two files have the same private name, the group is halved until it does.
"""

from __future__ import annotations

import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
# The precompiled header goes too, so that a configured folder is enough, whatever its compiler.
NOT_FLAGS = re.compile(r"^\S+| (-Xclang )?-include\S* (-Xclang )?\S*cmake_pch\S*| -o \S+ -c .*")
DIALECT = re.compile(r" (-fopenmp-version=\d+|-fopenmp-extensions|-std=[\w+]+)")


@dataclass(frozen=True)
class Compilation:
    target: str
    flags: tuple[str, ...]


def built_by_cmake(build: Path) -> dict[Path, Compilation]:
    found: dict[Path, Compilation] = {}
    for entry in json.loads((build / "compile_commands.json").read_text()):
        command, sources = entry["command"], [entry["file"]]
        if "/Unity/" in entry["file"]:
            sources = re.findall(r'#include "(.*)"', Path(entry["file"]).read_text())
        target = re.findall(r"CMakeFiles/([^/]+)\.dir/", command)[-1]
        flags = tuple(shlex.split(NOT_FLAGS.sub("", command)))
        for source in sources:
            found.setdefault(Path(source), Compilation(target, flags))
    return found


def built_otherwise(source: Path, build: Path) -> Compilation:
    listed = build / source.parent.relative_to(ROOT) / "compile_flags.txt"
    if listed.exists():
        return Compilation(str(source), tuple(listed.read_text().splitlines()))
    # A program that lit or a user compiles is read as host code, in the dialect of its RUN lines.
    flags = ["-fopenmp", f"-I{ROOT}", f"-I{ROOT}/include", f"-I{ROOT}/test/Inputs"]
    flags += ["-isystem", "/usr/include/x86_64-linux-gnu/mpi"]
    if source.suffix == ".cpp":
        flags.append("-std=c++20")
    for line in re.findall(r"RUN:.*", source.read_text()):
        flags += DIALECT.findall(line)
    return Compilation(str(source), tuple(flags))


def findings(source: Path, flags: tuple[str, ...]) -> str:
    command = ["clang-tidy", "--quiet", f"--config-file={ROOT}/.clang-tidy", str(source), "--"]
    result = subprocess.run([*command, *flags], capture_output=True, text=True)
    return "" if result.returncode == 0 else result.stdout or result.stderr or f"{source}: crashed"


def joint_findings(sources: list[Path], flags: tuple[str, ...]) -> str:
    # Pasted rather than included, since some checks look at the main file only. The #undef makes
    # the check for repeated includes start afresh.
    lines = [
        (f"{source}:{number}", line)
        for source in sources
        for number, line in enumerate(["#undef NEXT_FILE", *source.read_text().split("\n")])
    ]
    with tempfile.NamedTemporaryFile("w", suffix=sources[0].suffix) as joined:
        print(*(line for _, line in lines), sep="\n", file=joined, flush=True)
        report = findings(Path(joined.name), ("-iquote", str(sources[0].parent), *flags))
    return re.sub(rf"{re.escape(joined.name)}:(\d+)", lambda at: lines[int(at[1]) - 1][0], report)


def check(sources: list[Path], compilation: Compilation) -> str:
    if len(sources) == 1:
        return findings(sources[0], compilation.flags)
    report = joint_findings(sources, compilation.flags)
    if "[clang-diagnostic-error]" not in report:
        return report
    return check(sources[::2], compilation) + check(sources[1::2], compilation)


def main() -> int:
    build = Path(sys.argv[1]).resolve()
    known = built_by_cmake(build)
    groups: dict[tuple[Path, Compilation], list[Path]] = defaultdict(list)
    lacks_level_zero = not any("level_zero" in source.parts for source in known)
    for name in sys.argv[2:]:
        if lacks_level_zero and re.search("level.zero", name):
            continue
        source = ROOT / name
        groups[source.parent, known.get(source) or built_otherwise(source, build)].append(source)

    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        report = "".join(pool.map(check, groups.values(), (how for _, how in groups)))
    print(report, end="")
    return 1 if report else 0


if __name__ == "__main__":
    sys.exit(main())
