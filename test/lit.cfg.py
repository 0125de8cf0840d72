"""Run as `lit build/test`. configurations.py explains `--param configs=`."""

import os
import shutil
import subprocess
import sys

source = os.path.dirname(__file__)
sys.path.insert(0, source)
from configurations import ConfiguredShTest

config.name = "omp-spirv"
config.test_source_root = source
config.test_exec_root = f"{config.build}/test/output"
config.suffixes = [".c", ".cpp", ".f90", ".hip", ".ll", ".spvasm", ".test"]
config.excludes = ["Inputs", "level-zero", "__pycache__"]

# conda-forge keeps FileCheck and its kin apart from LLVM's other tools.
test_tools = f"{config.llvm_tools}/../libexec/llvm"
path = os.pathsep.join([config.llvm_tools, test_tools, os.environ["PATH"], "/usr/local/cuda/bin"])
config.environment["PATH"] = path
config.environment["OMP_SPIRV_DEPS"] = config.deps
config.environment["HOME"] = os.environ["HOME"]
# These say where ROCm is, and which AMD card to use in which mode.
rocm = ("ROCM_", "ROCR_", "HIP_VISIBLE_", "HSA_")
config.environment |= {name: value for name, value in os.environ.items() if name.startswith(rocm)}
config.environment["LIBOMPTARGET_SPIRV_CACHE_DIR"] = f"{config.test_exec_root}/kernel-cache"
# Tests count a driver's calls and the cache's entries, and leave no core idle.
config.environment["LIBOMPTARGET_SPIRV_BUILD_THREADS"] = "0"
config.environment["POCL_CACHE_DIR"] = f"{config.test_exec_root}/pocl-cache"

for program in ("flang", "g++", "gdb", "ocloc", "ptxas"):
    if shutil.which(program, path=path):
        config.available_features.add(program)

if os.path.exists(f"{config.llvm_libraries}/libomptarget.so"):
    config.available_features.add("stock-libomptarget")
if config.llvm_tools.startswith("/usr/lib/") and shutil.which("dpkg-shlibdeps"):
    config.available_features.add("debian")
if config.llvm_tools.startswith(config.deps):
    config.available_features.add("conda")
if config.built_with_clang:
    config.available_features.add("libfuzzer")
trial = "unshare --map-root-user --mount mount -t tmpfs none /mnt"
if subprocess.run(trial, shell=True, capture_output=True).returncode == 0:
    config.available_features.add("mount-namespaces")
if "slow" in lit_config.params:
    config.available_features.add("slow")

config.substitutions += [
    ("%build", config.build),
    ("%source", os.path.dirname(source)),
    ("%deps", config.deps),
    ("%stock-clang", f"{config.llvm_tools}/clang"),
    ("%spirv-link", f"{config.build}/libexec/omp-spirv/spirv-link"),
    ("%spirv-to-ptx", f"{config.build}/libexec/omp-spirv/spirv-to-ptx"),
    ("%spirv-to-amdgpu", f"{config.build}/libexec/omp-spirv/spirv-to-amdgpu"),
    ("%translator", config.translator),
]

# scripts/setup installs every other driver, so a test fails if one of those is missing.
absent_drivers = set() if os.path.exists("/dev/nvidiactl") else {"cuda"}
if not config.has_level_zero:
    absent_drivers.add("level-zero")
# `--param aot` has Intel's GPU compiler build every device test's kernels, for a data-centre GPU
# and a client one, on their way to Level Zero. They are also built for three families of AMD's, as
# HIP's are.
intel_gpus = ["pvc", "cfl"] if "ocloc" in config.available_features else []
amd_gpus = ["gfx90a", "gfx942", "gfx1100"]
aot = {"cases": intel_gpus + amd_gpus, "device": intel_gpus + amd_gpus, "hip": amd_gpus}
if "aot" not in lit_config.params:
    aot.clear()
config.test_format = ConfiguredShTest(
    lit_config.params.get("configs", "spread"), config.build, absent_drivers, aot
)
