#!/usr/bin/env python3
"""Writes Fortran programs that map random variables, and runs them. Each case checks itself."""

import argparse
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import components
import variables

CASES_A_PROGRAM = 10


def write_program(numbers):
    cases = [(components, variables)[number % 2].Case(number) for number in numbers]
    lines = [line for case in cases for line in case.write()]
    lines += [f"use m{number}" for number in numbers]
    lines += ["character(12) :: wanted", "call get_command_argument(1, wanted)"]
    lines += [f"if (wanted == '{number}') call case{number}" for number in numbers]
    return "\n".join([*lines, "print *, 'done'", "end", ""])


def check(numbers, options):
    """Gives a line for each case that fails."""

    def run(*command):
        return subprocess.run(
            [options.build / "test/run-on", options.driver, "cpu", *command],
            cwd=folder,
            capture_output=True,
            text=True,
            errors="replace",
            check=False,
        )

    with tempfile.TemporaryDirectory() as temporary:
        folder = options.keep or Path(temporary)
        source = f"cases{numbers[0]}.f90"
        (folder / source).write_text(write_program(numbers))
        flags = ["-fopenmp", "-fopenmp-targets=spirv64", "-fopenmp-version=52", "-w"]
        flags.append("-fdo-concurrent-to-openmp=device")
        built = run("flang", *flags, f"-O{numbers[0] // CASES_A_PROGRAM % 3}", source)
        if built.returncode != 0 and len(numbers) > 1:
            return [line for number in numbers for line in check([number], options)]
        results = [built if built.returncode else run("./a.out", str(each)) for each in numbers]
    return [
        f"{number}: status {result.returncode}: {' '.join(result.stderr.split())[-300:]}"
        for number, result in zip(numbers, results, strict=True)
        if result.returncode != 0 or "done" not in result.stdout
    ]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=Path(__file__).resolve().parents[2] / "build")
    parser.add_argument("--driver", default="intel-cpu")
    parser.add_argument("--first", type=int, default=0)
    parser.add_argument("--count", type=int, default=CASES_A_PROGRAM)
    parser.add_argument("--keep", type=Path, help="a folder for the source and the program")
    parser.add_argument("-j", type=int, default=2)
    options = parser.parse_args()
    numbers = range(options.first, options.first + options.count)
    batches = [numbers[at : at + CASES_A_PROGRAM] for at in range(0, len(numbers), CASES_A_PROGRAM)]
    with ThreadPoolExecutor(options.j) as pool:
        results = pool.map(lambda batch: check(batch, options), batches)
        failures = [line for lines in results for line in lines]
    print(*failures, f"{options.count} cases, {len(failures)} failed", sep="\n")
    return bool(failures)


if __name__ == "__main__":
    sys.exit(main())
