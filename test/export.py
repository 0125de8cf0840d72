#!/usr/bin/env python3
"""Builds device tests into a folder that runs on a machine with a GPU but no LLVM.

Each test's commands are split in two: those that build run here, and the others are left in a
script. There, `FOLDER/run [NAME...]` runs those scripts on the default device.
"""

import argparse
import os
import re
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

SOURCE = Path(__file__).resolve().parent
# Debian's place for lit. On the conda route, the toolchain's own Python has it.
sys.path.append("/usr/lib/llvm-22/utils/lit")
from lit.BooleanExpression import BooleanExpression  # noqa: E402

BUILDS = re.compile(r"%offload-|%hip-cxx|^(ar|clang|mkdir|rm|split-file) ")
PROLOGUE = 'set -exo pipefail\ncd "$(dirname "$0")"\nhere=$PWD\n'
RUNNER = """#!/bin/bash
top=$(cd "$(dirname "$0")" && pwd)
export PATH=$top/bin:$PATH LD_LIBRARY_PATH=$top/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
export OMP_TARGET_OFFLOAD=mandatory
cd "$top/tests" && rm -f */passed
names=(${@:-*})
printf '%s\\n' "${names[@]}" | xargs -P 4 -I{} sh -c 'bash {}/run >{}/log 2>&1 && touch {}/passed'
failed=0
for name in "${names[@]}"; do
  [ ! -e "$name/passed" ] || continue
  failed=$((failed + 1))
  echo "FAIL: $name" && tail -n 15 "$name/log"
done
echo "$((${#names[@]} - failed)) passed, $failed failed"
[ $failed = 0 ]
"""


def directives(text, keyword):
    joined = re.sub(rf"\\\n.*?\b{keyword}:", " ", text)
    return [line.strip() for line in re.findall(rf"\b{keyword}:(.*)", joined)]


def is_supported(text, features):
    def values(keyword):
        terms = [term for line in directives(text, keyword) for term in line.split(",")]
        return [BooleanExpression.evaluate(term, features) for term in terms]

    return all(values("REQUIRES")) and not any(values("UNSUPPORTED") + values("XFAIL"))


def export(test, options):
    """Returns what became of the test."""
    text = test.read_text()
    features = {options.driver, "shape-gpu", f"O{options.level}"}
    if "%run" not in text or not is_supported(text, features):
        return "not for this device"
    commands = [part for line in directives(text, "RUN") for part in line.split(" && ")]
    if any(re.search(r"%(build|source|deps|if|spirv|stock|{)|^for ", part) for part in commands):
        return "needs the build"

    folder = options.folder / "tests" / f"{test.parent.name}-{test.stem}"
    folder.mkdir(parents=True)
    shutil.copy(test, folder)
    if "%S/Inputs" in text:
        shutil.copytree(test.parent / "Inputs", folder / "Inputs")
    flags = f"-O{options.level} -I{SOURCE}/Inputs"
    aot = f"-Xoffload-linker-spirv64 --aot={options.aot}" if options.aot != "none" else ""
    fortran = f"{flags} {aot}"
    flags += f" --start-no-unused-arguments {aot} --end-no-unused-arguments"
    openmp = "-fopenmp -fopenmp-targets=spirv64"
    substitutions = {
        "%offload-cc": f"{options.build}/bin/clang {openmp} {flags}",
        "%offload-cxx": f"{options.build}/bin/clang++ {openmp} {flags}",
        "%offload-flang": f"{options.build}/bin/flang {openmp} {fortran}",
        "%hip-cxx": f"{options.build}/bin/clang++ --offload=spirv64 {flags}",
        "%run": "timeout 120",
        "%t": "$here/t",
        "%%": "%",
    }

    def script(builds):
        chosen = [c for c in commands if c.startswith("cd ") or bool(BUILDS.search(c)) == builds]
        home = str(test.parent) if builds else "$here"
        words = {**substitutions, "%s": f"{home}/{test.name}", "%S": home}
        lines = re.sub("|".join(words), lambda match: words[match[0]], "\n".join(chosen))
        return f"{PROLOGUE}{lines}\n"

    (folder / "run").write_text(script(builds=False))
    path = f"{options.llvm}/bin:{options.llvm}/libexec/llvm:{os.environ['PATH']}"
    built = subprocess.run(
        ["bash", "-c", script(builds=True), folder / "build"],
        env={**os.environ, "PATH": path},
        capture_output=True,
        text=True,
    )
    return "exported" if built.returncode == 0 else f"FAILED TO BUILD\n{built.stderr[-2000:]}"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="a new folder")
    parser.add_argument("tests", type=Path, nargs="*", help="default: test/cases and test/device")
    parser.add_argument("--build", type=Path, default=SOURCE.parent / "build")
    parser.add_argument("--aot", default="sm_90", help="the GPU's architecture, or none (sm_90)")
    parser.add_argument("-O", dest="level", default="2", choices="0123")
    parser.add_argument("-j", dest="jobs", type=int, default=os.cpu_count(), help="builds at once")
    options = parser.parse_intermixed_args()
    options.folder, options.build = options.folder.resolve(), options.build.resolve()
    options.driver = {"sm_": "cuda", "gfx": "amd-gpu"}.get(options.aot[:3], "intel-gpu")
    resources = subprocess.check_output([options.build / "bin/clang", "-print-resource-dir"])
    options.llvm = Path(resources.decode().strip()).parents[2]
    if options.folder.exists():
        parser.error(f"{options.folder} exists already")

    tests = []
    for path in options.tests or [SOURCE / "cases", SOURCE / "device"]:
        inside = sorted(p for p in path.glob("*") if p.suffix in (".c", ".cpp", ".f90", ".hip"))
        tests += inside if path.is_dir() else [path]
    subprocess.run(
        [SOURCE.parent / "scripts/bundle-runtime", options.folder, "FileCheck", "count", "not"],
        env={**os.environ, "OMP_SPIRV_BUILD": str(options.build)},
        check=True,
    )
    (options.folder / "run").write_text(RUNNER)
    (options.folder / "run").chmod(0o755)

    failed = False
    with ThreadPoolExecutor(options.jobs) as pool:
        for test, outcome in zip(tests, pool.map(lambda t: export(t.resolve(), options), tests)):
            print(f"{test.name}: {outcome}", flush=True)
            failed |= outcome.startswith("FAILED")
    return failed


if __name__ == "__main__":
    sys.exit(main())
