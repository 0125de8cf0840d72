"""Run as `lit build/test`. configurations.py explains `--param configs=`."""

import os
import shutil
import sys

source = os.path.dirname(__file__)
sys.path.insert(0, source)
from configurations import ConfiguredShTest

config.name = "omp-spirv"
config.test_source_root = source
config.test_exec_root = f"{config.build}/test/output"
config.suffixes = [".c", ".cpp", ".ll", ".spvasm", ".test"]
config.excludes = ["Inputs", "level-zero", "__pycache__"]

path = os.pathsep.join([config.llvm_tools, os.environ["PATH"], "/usr/local/cuda/bin"])
config.environment["PATH"] = path
config.environment["HOME"] = os.environ["HOME"]
config.environment["LIBOMPTARGET_SPIRV_CACHE_DIR"] = f"{config.test_exec_root}/kernel-cache"
config.environment["POCL_CACHE_DIR"] = f"{config.test_exec_root}/pocl-cache"

for program in ("ocloc", "ptxas"):
    if shutil.which(program, path=path):
        config.available_features.add(program)

config.substitutions += [
    ("%build", config.build),
    ("%source", os.path.dirname(source)),
    ("%deps", config.deps),
    ("%spirv-link", f"{config.build}/libexec/omp-spirv/spirv-link"),
    ("%spirv-to-ptx", f"{config.build}/libexec/omp-spirv/spirv-to-ptx"),
]

# scripts/setup installs every other driver, so a test fails if one of those is missing.
absent_drivers = set() if os.path.exists("/dev/nvidiactl") else {"cuda"}
config.test_format = ConfiguredShTest(
    lit_config.params.get("configs", "spread"), config.build, absent_drivers
)
