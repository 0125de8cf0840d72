"""Runs the programs of a built folder, and turns what they report into rows."""

from __future__ import annotations

import json
import os
import statistics
import subprocess
import time
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from programs import RECORD
from row import Goal, Row, speed_of, time_of

Report = dict[str, float]
MB = 1e6


class NoMeasurement(Exception):
    pass


@dataclass
class Program:
    name: str
    arguments: list[str] = field(default_factory=list)  # They follow those of the measurement.
    environment: dict[str, str] = field(default_factory=dict)


class Bench:
    def __init__(self, folder: Path, scratch: Path, rounds: int, quick: bool) -> None:
        self.folder = folder
        self.scratch = scratch
        self.rounds = rounds
        self.quick = quick
        self.record: dict[str, Any] = json.loads((folder / RECORD).read_text())
        number = int(os.environ.get("OMP_DEFAULT_DEVICE", "0"))
        found = self.devices({})
        if number >= len(found):
            raise NoMeasurement("there is no device to measure; omp-spirv-info says why")
        self.device: dict[str, Any] = found[number]
        self.on_gpu: bool = self.device["type"] == "gpu"
        self.on_cuda: bool = self.device["backend"] == "cuda"
        # Its name in the table, and the suffix of its programs.
        self.twin = ("CUDA", "cuda") if self.on_cuda else ("host OpenMP", "host")

    def start(self, program: Program, *arguments: object) -> subprocess.Popen[str]:
        path = self.folder / program.name
        if not path.exists():
            raise NoMeasurement(f"{path} was not built; see --only and --aot")
        libraries = [str(self.folder / "lib"), os.environ.get("LD_LIBRARY_PATH")]
        environment = {
            **os.environ,
            "LD_LIBRARY_PATH": os.pathsep.join(filter(None, libraries)),
            "OMP_TARGET_OFFLOAD": "mandatory",
            **program.environment,
        }
        command = [str(path), *map(str, arguments), *program.arguments]
        pipe = subprocess.PIPE
        return subprocess.Popen(command, env=environment, stdin=pipe, stdout=pipe, text=True)

    def devices(self, environment: dict[str, str]) -> list[dict[str, Any]]:
        info = self.start(Program("bin/omp-spirv-info", ["--json"], environment))
        return list(json.loads(finish(info))["devices"])

    def report(self, program: Program, *arguments: object) -> Report:
        lines = finish(self.start(program, *arguments)).splitlines()
        return {name: float(value) for name, value in map(str.split, lines)}

    def in_turns(
        self, programs: list[Program], measure: Callable[[Program], Report]
    ) -> list[Report]:
        """The medians over the rounds. Taking turns spreads the machine's drift over all."""
        turns = [[measure(program) for program in programs] for _ in range(self.rounds)]
        return [
            {name: statistics.median(report[name] for report in reports) for name in reports[0]}
            for reports in zip(*turns)
        ]

    def bare_driver(self) -> tuple[str, Program]:
        if self.on_cuda:
            return "CUDA driver", Program("overhead-cuda", [str(self.folder / "overhead.fatbin")])
        return "bare OpenCL", self.bare_opencl("overhead-opencl", "start")

    def bare_opencl(self, name: str, trial_argument: object) -> Program:
        # The twin is given the one driver that has the device, so that it starts no other.
        deps = Path(os.environ.get("OMP_SPIRV_DEPS", Path.home() / ".cache/omp-spirv/deps"))
        vendors = "etc/OpenCL/vendors/*.icd"
        for driver in [*deps.glob(f"*/{vendors}"), *Path("/").glob(vendors)]:
            arguments = [
                self.device["platform"],
                self.device["name"],
                str(self.scratch / name),
            ]
            twin = Program(name, arguments, {"OCL_ICD_VENDORS": str(driver)})
            trial = self.start(twin, trial_argument)
            trial.communicate()
            if trial.returncode == 0:
                return twin
        raise NoMeasurement(f"no OpenCL driver ran the twin on {self.device['name']}")


def finish(process: subprocess.Popen[str]) -> str:
    output, _ = process.communicate()
    if process.returncode != 0:
        raise subprocess.CalledProcessError(process.returncode, process.args)
    return output


def throughput(bench: Bench) -> list[Row]:
    twin_name, twin_program = bench.twin
    scale = 16 if bench.quick else 27 if bench.on_gpu else 25
    ours, twin = bench.in_turns(
        [Program("throughput"), Program(f"throughput-{twin_program}")],
        lambda program: bench.report(program, scale),
    )

    def row(key: str, name: str, unit: str, speed: float | None = None) -> Row:
        goal = speed_of(speed, twin[key]) if speed else None
        return Row(name, unit, ours[key], twin_name, twin[key], goal, ours[f"{key}.amount"])

    stream_speed = 0.97 if bench.on_cuda else 0.9
    streams = ("copy", "mul", "add", "triad", "dot")
    return [
        *(row(key, f"Stream {key}", "GB/s", stream_speed) for key in streams),
        row("reduction", "Sum and maximum", "GB/s"),
        row("stencil", "Five-point stencil", "GB/s"),
        row("matrix", "Tiled matrix product", "GFLOP/s", None if bench.on_gpu else 0.5),
        row("atomics", "Atomic histogram", "M/s"),
        row("maths", "Option prices", "M/s", None if bench.on_gpu else 1),
    ]


FORMS = {
    "distribute": "`teams distribute` alone",
    "distribute-simd": "`teams distribute simd`",
    "without-teams": "`target parallel for`",
    "inside-target": "`parallel` inside `target`",
    "dynamic": "`schedule(dynamic)`",
    "guided": "`schedule(guided)`",
    **{
        f"{key}-{length}": f"{name}, rows of {length}"
        for key, name in (
            ("parallel-for", "Inner `parallel for` sum"),
            ("simd", "Inner `simd` sum"),
            ("loop", "Inner `loop` sum"),
            ("softmax", "Softmax"),
        )
        for length in (8, 20, 32, 201, 4096)
    },
    **{f"section-{count}": f"Reduction on a section of {count}" for count in (10, 1000)},
    "time-loop": "Time loop of small regions",
}


def forms(bench: Bench) -> list[Row]:
    twin_name, twin_program = bench.twin
    scale = 16 if bench.quick else 26 if bench.on_gpu else 23
    programs = [Program("forms"), Program(f"forms-{twin_program}")]
    if not bench.on_cuda:
        programs.append(bench.bare_opencl("time-loop-opencl", 16))
    ours, twin, *bare = bench.in_turns(programs, lambda program: bench.report(program, scale))

    def row(key: str, other_name: str, other: Report, speed: float) -> Row:
        unit = "M/s" if key == "time-loop" else "GB/s"
        goal = speed_of(speed, other[key])
        return Row(FORMS[key], unit, ours[key], other_name, other[key], goal, ours[f"{key}.amount"])

    speeds = {"parallel-for-32": 2, "time-loop": 1} if bench.on_cuda else {"time-loop": 0.7}
    return [
        *(row(key, twin_name, twin, speeds.get(key, 0.9)) for key in FORMS),
        *(row("time-loop", "bare OpenCL", report, 0.9) for report in bare),
    ]


def maths(bench: Bench) -> list[Row]:
    scale = 16 if bench.quick else 21
    ours, twin = bench.in_turns(
        [Program("maths"), Program("maths-host")], lambda program: bench.report(program, scale)
    )
    return [
        Row(f"`{key}`", "M/s", ours[key], "libmvec", time, speed_of(1, time), ours[f"{key}.amount"])
        for key, time in twin.items()
        if not key.endswith(".amount")
    ]


TILES = {
    "reverse": "A tile read after a barrier",
    "smooth": "Stencil in team memory",
    "scan": "Scan in team memory",
    "sum": "Tree reduction",
    "transpose": "Tiled transpose",
}


def tiles(bench: Bench) -> list[Row]:
    """On a CPU, beside plain loops on the host and beside the same driver in the GPU shape."""
    scale = 16 if bench.quick else 24
    programs = [Program("tiles"), Program("tiles-host")]
    programs.append(Program("tiles", environment={"LIBOMPTARGET_SPIRV_SHAPE": "gpu"}))
    ours, *twins = bench.in_turns(
        programs[: 1 if bench.on_gpu else 3], lambda program: bench.report(program, scale)
    )
    rows = []
    for key, name in TILES.items():
        row = Row(name, "GB/s", ours[key], amount=ours[f"{key}.amount"])
        rows += [
            replace(row, twin_name=twin_name, twin=twin[key], goal=speed_of(speed, twin[key]))
            for twin, (twin_name, speed) in zip(twins, [("host OpenMP", 0.7), ("GPU shape", 1.5)])
        ] or [row]
    return rows


def overhead(bench: Bench) -> list[Row]:
    twin_name, twin_program = bench.bare_driver()
    size = 1 << (20 if bench.quick else 30 if bench.on_gpu else 28)
    ours, twin = bench.in_turns(
        [Program("overhead"), twin_program], lambda program: bench.report(program, size)
    )
    rows = []
    for key, name in (
        ("empty", "Empty region"),
        ("scalar", "Region that maps a scalar"),
        ("sum", "Region with a reduction"),
    ):
        goal = time_of(1.25, twin[key]) if bench.on_cuda else None
        if key == "empty" and not bench.on_gpu:
            goal = Goal("twin + 2 us", twin[key] + 2e-6)
        rows.append(Row(name, "us", ours[key], twin_name, twin[key], goal))
    for key, direction in (("upload", "to"), ("download", "from")):
        goal = speed_of(1.5, twin[key]) if bench.on_cuda else None
        name = f"Map {size >> 20} MiB {direction} the device"
        rows.append(Row(name, "GB/s", ours[key], twin_name, twin[key], goal, size))
    return rows


def peak_host_bytes(process: int) -> float:
    status = Path(f"/proc/{process}/status").read_text()
    return float(status.split("VmHWM:")[1].split()[0]) * 1024


def used_nvidia_bytes() -> float:
    query = ["nvidia-smi", "--query-gpu=memory.used", "--format=csv,noheader,nounits"]
    return sum(map(float, subprocess.check_output(query, text=True).split())) * 2**20


def start(bench: Bench) -> list[Row]:
    def measure(program: Program) -> Report:
        idle = used_nvidia_bytes() if bench.on_cuda else 0
        began = time.monotonic()
        process = bench.start(program, "start")
        assert process.stdout is not None
        report = {}
        if line := process.stdout.readline():
            report["seconds"] = float(line.split()[1]) - began
            report["host"] = peak_host_bytes(process.pid)
            report["device"] = used_nvidia_bytes() - idle if bench.on_cuda else 0
        finish(process)
        return report

    twin_name, twin_program = bench.bare_driver()
    programs = [Program("overhead"), Program("overhead-large"), twin_program]
    for program in programs:
        measure(program)  # Fills the caches.
    small, large, twin = bench.in_turns(programs, measure)

    def row(name: str, unit: str, report: Report, key: str, text: str, allowance: float) -> Row:
        goal = Goal(f"twin + {text}", twin[key] + allowance)
        return Row(name, unit, report[key], twin_name, twin[key], goal)

    rows = [
        row("Warm start", "ms", small, "seconds", "30 ms", 0.03),
        row(
            f"Warm start, {bench.record['kernels']} kernels", "ms", large, "seconds", "30 ms", 0.03
        ),
        row("Host memory", "MB", small, "host", "32 MB", 32 * MB),
    ]
    if bench.on_cuda:
        rows.append(row("Device memory", "MB", small, "device", "64 MB", 64 * MB))
    return rows


def scaling(bench: Bench) -> list[Row]:
    count = 2000 if bench.quick else 1_000_000
    found = bench.report(Program("scaling"), count, count)
    # On a CPU the device's copies are in the process too, so the figure is not the table's alone.
    mapping_goal = Goal("256 B", 256) if bench.on_gpu else None
    return [
        Row(
            f"100 mappings among {count:,}",
            "us",
            found["many"],
            "among 1,000",
            found["few"],
            time_of(2, found["few"]),
        ),
        Row("Host memory for a live mapping", "B", found["mapping"], goal=mapping_goal),
        Row(f"Growth over {count:,} launches", "MB", found["growth"], goal=Goal("1 MB", MB)),
    ]


def compile_times(bench: Bench) -> list[Row]:
    """Measured when the folder was built."""
    times, kernels = bench.record["compiler"], bench.record["kernels"]
    if times is None:
        raise NoMeasurement("the folder was built without the compile group")
    rows = []
    for key, name in (
        ("own", "Build the kernels above"),
        ("few", f"Build {kernels // 10} kernels"),
        ("many", f"Build {kernels} kernels"),
    ):
        ours, twin = times[key]["spirv64"], times[key]["x86_64-pc-linux-gnu"]
        rows.append(Row(name, "s", ours, "x86_64 offload", twin, time_of(2, twin)))
    # Linear growth keeps the time for each kernel level; a quarter is allowed for noise.
    many, few = times["many"]["spirv64"] / kernels, times["few"]["spirv64"] / (kernels // 10)
    name, twin_name = f"Build one kernel of {kernels}", f"one of {kernels // 10}"
    return [*rows, Row(name, "ms", many, twin_name, few, time_of(1.25, few))]


GROUPS: dict[str, Callable[[Bench], list[Row]]] = {
    "throughput": throughput,
    "forms": forms,
    "tiles": tiles,
    "maths": maths,
    "overhead": overhead,
    "start": start,
    "scaling": scaling,
    "compile": compile_times,
}
