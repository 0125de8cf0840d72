"""Builds the benchmark programs into one folder, and times the compiler on the way."""

from __future__ import annotations

import json
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

SOURCE = Path(__file__).resolve().parent
RECORD = "build.json"


def many_kernels(count: int) -> str:
    """A C++ file with that many small kernels, no two alike."""
    return "".join(
        f"void kernel{k}(float *x, int n) {{\n"
        "#pragma omp target teams distribute parallel for map(x[0:n])\n"
        f"  for (int i = 0; i < n; ++i)\n    x[i] = x[i] * {k + 2} + i;\n}}\n"
        for k in range(count)
    )


class Builder:
    def __init__(self, build: Path, folder: Path, aot: str | None) -> None:
        self.build_folder = build
        self.folder = folder
        self.aot = aot
        self.has_host_maths = False
        self.clang = [str(build / "bin/clang++"), "-std=c++20", "-O3", f"-I{SOURCE.parent}"]
        # Clang warns when it cannot vectorise the unused host copy of a `simd` region.
        self.clang.append("-Wno-pass-failed")

    def compile(self, output: str, command: list[str], sources: list[str]) -> float:
        """Returns the seconds that it took."""
        print(f"Building {output}", file=sys.stderr)
        start = time.monotonic()
        paths = [str(SOURCE / source) for source in sources]
        subprocess.run(
            [command[0], *paths, *command[1:], "-o", str(self.folder / output)], check=True
        )
        return time.monotonic() - start

    def for_target(self, triple: str) -> list[str]:
        return [*self.clang, "-fopenmp", f"-fopenmp-targets={triple}"]

    def offload(self, output: str, *sources: str) -> None:
        aot = ["-Xoffload-linker-spirv64", f"--aot={self.aot}"] if self.aot else []
        self.compile(output, self.for_target("spirv64") + aot, list(sources))

    def host(self, output: str, *sources: str) -> None:
        flags = ["-std=c++20", "-O3", f"-I{SOURCE.parent}", "-fopenmp", "-march=native"]
        if not self.has_host_maths:
            self.compile("maths.o", ["g++", *flags, "-fno-math-errno", "-c"], ["host/Maths.cpp"])
            self.has_host_maths = True
        inputs = [*sources, "host/Kernels.cpp", str(self.folder / "maths.o")]
        self.compile(output, [*self.clang, *flags, "-lmvec"], inputs)

    def opencl(self, output: str, *sources: str) -> None:
        self.compile(output, [*self.clang, "-lOpenCL"], list(sources))

    def cuda(self, output: str, sources: list[str], *options: str) -> None:
        if self.aot and self.aot.startswith("sm_"):
            architecture = self.aot
        elif Path("/dev/nvidiactl").exists():
            architecture = "native"
        else:
            return
        toolkit = os.environ.get("CUDA_HOME", "/usr/local/cuda")
        nvcc = shutil.which("nvcc") or f"{toolkit}/bin/nvcc"
        flags = ["-std=c++17", "-O3", f"-arch={architecture}", f"-I{SOURCE.parent}"]
        self.compile(output, [nvcc, *flags, *options], sources)

    def generate(self, kernels: int) -> str:
        path = self.folder / f"kernels-{kernels}.cpp"
        path.write_text(many_kernels(kernels))
        return str(path)

    def time_compiler(self, kernels: int) -> dict[str, dict[str, float]]:
        """For each input, the seconds to compile and link it for each offload target."""
        inputs = {
            "own": "offload/Kernels.cpp",
            "few": self.generate(kernels // 10),
            "many": self.generate(kernels),
        }
        times = {
            name: {
                triple: self.compile(
                    "timed.so", [*self.for_target(triple), "-fPIC", "-shared"], [source]
                )
                for triple in ("spirv64", "x86_64-pc-linux-gnu")
            }
            for name, source in inputs.items()
        }
        (self.folder / "timed.so").unlink()
        return times

    def build(self, groups: list[str], kernels: int) -> None:
        self.folder.mkdir(parents=True, exist_ok=True)
        subprocess.run(
            [SOURCE.parent / "scripts/bundle-runtime", self.folder],
            env={**os.environ, "OMP_SPIRV_BUILD": str(self.build_folder)},
            check=True,
        )
        for script in SOURCE.glob("*.py"):
            shutil.copy(script, self.folder)

        if "throughput" in groups:
            self.offload("throughput", "Throughput.cpp", "offload/Kernels.cpp")
            self.host("throughput-host", "Throughput.cpp")
            self.cuda("throughput-cuda", ["Throughput.cpp", "cuda/Kernels.cu"], "--extended-lambda")
        if "forms" in groups:
            self.offload("forms", "Forms.cpp", "offload/Forms.cpp", "offload/Kernels.cpp")
            self.host("forms-host", "Forms.cpp", "host/Forms.cpp")
            self.opencl("time-loop-opencl", "opencl/TimeLoop.cpp")
            twin = ["Forms.cpp", "cuda/Forms.cu", "cuda/Kernels.cu"]
            self.cuda("forms-cuda", twin, "--extended-lambda")
        if "tiles" in groups:
            self.offload("tiles", "Tiles.cpp", "offload/Tiles.cpp", "offload/Kernels.cpp")
            self.host("tiles-host", "Tiles.cpp", "host/Tiles.cpp")
        if "maths" in groups:
            self.offload("maths", "Functions.cpp", "offload/Functions.cpp", "offload/Kernels.cpp")
            self.host("maths-host", "Functions.cpp")
        if "overhead" in groups or "start" in groups:
            self.offload("overhead", "Overhead.cpp", "offload/Calls.cpp")
            self.opencl("overhead-opencl", "Overhead.cpp", "opencl/Calls.cpp")
            self.cuda("overhead-cuda", ["Overhead.cpp", "cuda/Calls.cu"], "-lcuda")
            self.cuda("overhead.fatbin", ["cuda/CallKernels.cu"], "-fatbin")
        if "start" in groups:
            large = self.generate(kernels)
            self.offload("overhead-large", "Overhead.cpp", "offload/Calls.cpp", large)
        if "scaling" in groups:
            self.offload("scaling", "offload/Scaling.cpp")
        record = {
            "groups": groups,
            "kernels": kernels,
            "compiler": self.time_compiler(kernels) if "compile" in groups else None,
        }
        (self.folder / RECORD).write_text(json.dumps(record))
