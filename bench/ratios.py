#!/usr/bin/env python3
"""Runs omp-spirv's kernels beside their twins, and prints a table of ratios.

The twins are CUDA on an NVIDIA card; on a CPU they are host OpenMP and bare OpenCL calls. The
device is the default one, so LIBOMPTARGET_SPIRV_DEVICE and its kin choose it.

`build` makes a folder that can be carried to a machine with a driver and Python but no compiler:
there, run `python3 FOLDER/ratios.py run`.
"""

from __future__ import annotations

import argparse
import dataclasses
import json
import subprocess
import sys
import tempfile
from pathlib import Path

import measurements
import presentation
import programs

HERE = Path(__file__).resolve().parent
FAILURES = (OSError, subprocess.SubprocessError, measurements.NoMeasurement)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add = parser.add_argument
    add("step", nargs="?", choices=["build", "run"], help="do only this (default: both)")
    add("--build", type=Path, default=HERE.parent / "build", help="omp-spirv's build folder")
    add("--folder", type=Path, help="where the programs go (default: BUILD/bench)")
    groups = list(measurements.GROUPS)
    add("--only", nargs="+", choices=groups, help="these groups of rows (default: all there are)")
    add("--aot", metavar="ARCH", help="such as sm_90: build ahead of time, with the CUDA twins")
    add("--kernels", type=int, default=500, help="in the large program (default: 500)")
    add("--rounds", type=int, default=3, help="turns that each program gets (default: 3)")
    add("--quick", action="store_true", help="tiny sizes, which only show that everything runs")
    add("--json", type=Path, metavar="FILE", help="also write the rows as JSON")
    add("--plot", type=Path, metavar="FILE", help="also write the ratios as an SVG plot")
    arguments = parser.parse_args()
    if arguments.rounds < 1 or arguments.kernels < 10:
        parser.error("--rounds must be at least 1, and --kernels at least 10")
    if arguments.folder is None:
        is_carried = (HERE / programs.RECORD).exists()
        arguments.folder = HERE if is_carried else arguments.build / "bench"
    return arguments


def run(arguments: argparse.Namespace) -> None:
    """A group that fails costs only its own rows."""
    failures = []
    with tempfile.TemporaryDirectory() as scratch:
        bench = measurements.Bench(
            arguments.folder.resolve(), Path(scratch), arguments.rounds, arguments.quick
        )
        rows = []
        for group in arguments.only or bench.record["groups"]:
            print(f"Measuring {group}", file=sys.stderr)
            try:
                rows += measurements.GROUPS[group](bench)
            except FAILURES as failure:
                failures.append(f"no rows for {group}: {failure}")
    title = f"{bench.device['name']} ({bench.device['platform']})"
    print(presentation.table(title, rows))
    if arguments.json:
        report = {"device": bench.device, "rows": [dataclasses.asdict(row) for row in rows]}
        arguments.json.write_text(json.dumps(report, indent=2) + "\n")
    if arguments.plot:
        arguments.plot.write_text(presentation.plot(title, rows), encoding="utf-8")
    if failures:
        raise measurements.NoMeasurement("; ".join(failures))


def main() -> None:
    arguments = parse_arguments()
    try:
        if arguments.step != "run":
            builder = programs.Builder(
                arguments.build.resolve(), arguments.folder.resolve(), arguments.aot
            )
            builder.build(arguments.only or list(measurements.GROUPS), arguments.kernels)
        if arguments.step != "build":
            run(arguments)
    except FAILURES as failure:
        sys.exit(f"omp-spirv: {failure}")


if __name__ == "__main__":
    main()
