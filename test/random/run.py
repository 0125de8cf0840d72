#!/usr/bin/env python3
"""Generates valid target regions, and checks them against the same source built without OpenMP.

A region follows from its number, and so do its language and -O level. A failure is reported with
that number; `--first NUMBER --count 1 --keep FOLDER` gives the region alone, to look at.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

from program import program

HERE = Path(__file__).resolve().parent
# Regions whose numbers differ by less are built as one program.
BATCH = 10
CPU_DEVICES = "pocl:cpu,pocl:gpu,intel-cpu:cpu,intel-cpu:gpu"
RUNNER = """#!/bin/bash
cd "$(dirname "$0")"
export LD_LIBRARY_PATH=$PWD/lib OMP_TARGET_OFFLOAD=mandatory
ls *.expected |
  xargs -P 8 -I{} bash -c 'name={}; timeout 60 ./${name%.*} 2>&1 | diff $name -' | tee log
echo "$(cat *.expected | wc -l) regions, $(grep -c '^<' log) failed"
[ ! -s log ]
"""


def execute(command, seconds=300):
    try:
        return subprocess.run(command, capture_output=True, text=True, timeout=seconds)
    except subprocess.TimeoutExpired:
        return subprocess.CompletedProcess(command, 1, "", "it took too long")


def complaint(result):
    lines = result.stderr.splitlines() or [""]
    return (
        f"{next((line for line in lines if 'error' in line), lines[0])[:300]} ({result.returncode})"
    )


def digests(result):
    return dict(line.split() for line in result.stdout.splitlines() if len(line.split()) == 2)


def compare(numbers, command, expected):
    """After a region that ends the program, goes on with the next."""
    failures = []
    while numbers:
        result = execute([*command, str(numbers[0])])
        found = digests(result)
        finished = [number for number in numbers if str(number) in found]
        failures += [(n, "wrong result") for n in finished if found[str(n)] != expected[str(n)]]
        failures += [(number, complaint(result)) for number in numbers[len(finished) :][:1]]
        numbers = numbers[len(finished) + 1 :]
    return failures


def check(options, folder, numbers):
    """Gives (number, what went wrong) for each failure."""
    batch = numbers[0] // BATCH
    is_cxx, level = batch % 3 == 0, f"-O{batch % 4}"
    executable = folder / f"regions-{numbers[0]}"
    source = executable.with_suffix(".cpp" if is_cxx else ".c")
    source.write_text(program(numbers, is_cxx))
    common = [source, f"-I{HERE}/Inputs", "-w", "-lm", "-latomic"]
    common += ["--driver-mode=g++"] * is_cxx

    offload = [options.build / "bin/clang", "-fopenmp", "-fopenmp-targets=spirv64", level]
    linker = ["--verify-each-pass", "--jobs=1"] + ["--always-gangs"] * (batch % 5 < 3)
    for option in linker + [f"--aot={options.aot}"] * bool(options.aot):
        offload += ["-Xoffload-linker-spirv64", option]
    built = execute([*offload, *common, *["-g"] * (batch % 7 == 0), "-s", "-o", executable])
    if built.returncode != 0 and len(numbers) > 1:
        halves = (numbers[: len(numbers) // 2], numbers[len(numbers) // 2 :])
        return [failure for half in halves for failure in check(options, folder, half)]
    if built.returncode != 0:
        return [(numbers[0], f"does not build at {level}: {complaint(built)}")]

    reference = executable.with_suffix(".serial")
    subprocess.run([options.build / "bin/clang", *common, "-o", reference], check=True)
    right = subprocess.run([reference], check=True, capture_output=True, text=True)
    reference.unlink()
    if options.export:
        executable.with_suffix(".expected").write_text(right.stdout)
        source.unlink()
        return []
    failures = []
    for device in options.devices.split(","):
        command = [options.build / "test/run-on", *device.split(":"), executable]
        found = compare(numbers, command, digests(right))
        failures += [(number, f"{device} at {level}: {what}") for number, what in found]
    return failures


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--first", type=int, default=0, help="the first region's number")
    parser.add_argument("--count", type=int, default=100)
    parser.add_argument("--devices", default=CPU_DEVICES, help=f"default: {CPU_DEVICES}")
    parser.add_argument("--keep", type=Path, help="leave sources and programs in this folder")
    parser.add_argument("--export", type=Path, help="only build, into a folder with a `run` script")
    parser.add_argument("--aot", help="with --export: the GPU's architecture")
    parser.add_argument("--build", type=Path, default=HERE.parent.parent / "build")
    parser.add_argument("-j", dest="jobs", type=int, default=os.cpu_count())
    options = parser.parse_args()

    batches = {}
    for number in range(options.first, options.first + options.count):
        batches.setdefault(number // BATCH, []).append(number)
    failed = set()
    with tempfile.TemporaryDirectory() as scratch, ProcessPoolExecutor(options.jobs) as pool:
        folder = (options.export or options.keep or Path(scratch)).resolve()
        folder.mkdir(parents=True, exist_ok=True)
        # No kernel is ever run twice.
        os.environ.update(LIBOMPTARGET_SPIRV_CACHE_SIZE="0", POCL_CACHE_DIR=f"{scratch}/pocl")
        for failures in pool.map(partial(check, options, folder), batches.values()):
            for number, what in failures:
                print(f"region {number}: {what}", flush=True)
                failed.add(number)
    if options.export:
        environment = {**os.environ, "OMP_SPIRV_BUILD": str(options.build)}
        subprocess.run([HERE / "../../scripts/bundle-runtime", folder], env=environment, check=True)
        (folder / "run").write_text(RUNNER)
        (folder / "run").chmod(0o755)
    print(f"{options.count} regions, {len(failed)} failed")
    return bool(failed)


if __name__ == "__main__":
    sys.exit(main())
