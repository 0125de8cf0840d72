"""A lit test format that runs each test once for each of its configurations.

A test that never says %run needs no device, and runs once. For the others,
`--param configs=` takes:

    spread      one OpenCL configuration, which varies from test to test, and each other driver
    full        every configuration
    PATTERN,... those that match, such as `pocl-cpu-O2` or `intel-cpu-*-O[02]`

A test that says `EVERY-CONFIGURATION` runs in all of them even in the spread.
"""

import copy
import fnmatch
import os
import re
import zlib
from dataclasses import dataclass
from pathlib import Path

import lit.formats
import lit.Test
import lit.TestRunner

LEVELS = ("O0", "O1", "O2", "O3")
OPENMP = "-fopenmp -fopenmp-targets=spirv64"


@dataclass(frozen=True)
class Configuration:
    driver: str
    shape: str
    level: str

    @property
    def name(self):
        return f"{self.driver}-{self.shape}-{self.level}"

    @property
    def features(self):
        return {self.driver, f"shape-{self.shape}", self.level}


def configurations(drivers, shapes):
    return [Configuration(d, s, level) for d in drivers for s in shapes for level in LEVELS]


# The spread takes one configuration from each group.
GROUPS = [
    configurations(["pocl", "intel-cpu"], ["cpu", "gpu"]),
    configurations(["level-zero"], ["gpu"]),
    configurations(["cuda"], ["gpu"]),
]
# Real Intel and AMD GPUs run only when asked for by name.
ALL = [c for group in GROUPS for c in group] + configurations(["intel-gpu", "amd-gpu"], ["gpu"])


def needs_driver(test):
    """False if each of its commands puts a mock driver in the configuration's place."""
    text = Path(test.getSourcePath()).read_text(errors="replace")
    return re.search(r"%run\b(?! %mock-)", text) is not None


class ConfiguredShTest(lit.formats.ShTest):
    def __init__(self, selection, build, absent_drivers, aot):
        super().__init__(execute_external=True)
        self.selection = selection
        self.build = build
        self.absent_drivers = absent_drivers
        self.aot = aot

    def execute(self, test, lit_config):
        result = super().execute(test, lit_config)
        # Many of Intel's GPUs have no doubles, and rightly refuse a kernel that uses them.
        on_real_card = "intel-gpu" in test.config.available_features
        if on_real_card and result.code == lit.Test.FAIL and "it needs Float64" in result.output:
            return lit.Test.Result(lit.Test.UNSUPPORTED, "the device has no fp64")
        return result

    def getTestsForPath(self, suite, path, lit_config, local_config):
        for test in super().getTestsForPath(suite, path, lit_config, local_config):
            text = Path(test.getSourcePath()).read_text(errors="replace")
            if "RUN:" not in text or "%run" not in text:
                yield self.configured(test, None)
                continue
            for configuration in self.choose(test, "EVERY-CONFIGURATION" in text):
                yield self.configured(test, configuration)

    def choose(self, test, wants_every):
        if self.selection not in ("spread", "full"):
            patterns = self.selection.split(",")
            return [c for c in ALL if any(fnmatch.fnmatch(c.name, p) for p in patterns)]
        groups = [[c for c in group if self.accepts(test, c)] for group in GROUPS]
        if not any(groups):
            return ALL[:1]  # So that it is reported as skipped.
        if self.selection == "full" or wants_every:
            return [c for group in groups for c in group]
        # From the name alone, so that a new test does not move the others.
        turn = zlib.crc32("/".join(test.path_in_suite).encode())
        return [group[(turn + n) % len(group)] for n, group in enumerate(groups) if group]

    def accepts(self, test, configuration):
        """Whether the test's REQUIRES and UNSUPPORTED lines allow the configuration."""
        trial = self.configured(test, configuration)
        parsed = lit.TestRunner.parseIntegratedTestScript(trial)
        return not (isinstance(parsed, lit.Test.Result) and parsed.code == lit.Test.UNSUPPORTED)

    def configured(self, test, configuration):
        suite, config = test.suite, copy.copy(test.config)
        level = configuration.level if configuration else "O2"
        flags = f"-{level} -I{suite.source_root}/Inputs"
        options = ["--verify-each-pass"]
        if configuration and configuration.driver == "level-zero":
            options += [f"--aot={gpu}" for gpu in self.aot.get(test.path_in_suite[0], [])]
        for_linker = " ".join(f"-Xoffload-linker-spirv64 {option}" for option in options)
        fortran = f"{self.build}/bin/flang {OPENMP} {flags} {for_linker}"
        # Before 2.34, glibc keeps `dlopen` in a library of its own.
        flags += f" --start-no-unused-arguments {for_linker} -ldl --end-no-unused-arguments"
        config.substitutions = [
            *config.substitutions,
            ("%offload-cc", f"{self.build}/bin/clang {OPENMP} {flags}"),
            ("%offload-cxx", f"{self.build}/bin/clang++ {OPENMP} {flags}"),
            ("%offload-flang", fortran),
            ("%hip-cxx", f"{self.build}/bin/clang++ --offload=spirv64 {flags}"),
        ]
        if configuration:
            run = f"{self.build}/test/run-on {configuration.driver} {configuration.shape}"
            config.substitutions.append((r"%run\b", run))
            config.available_features = config.available_features | configuration.features
            if configuration.driver in self.absent_drivers and needs_driver(test):
                config.unsupported = True
            # lit names a test after the configuration of its suite.
            config.name = configuration.name
            exec_root = os.path.join(suite.exec_root, configuration.name)
            suite = lit.Test.TestSuite(configuration.name, suite.source_root, exec_root, config)
        configured = lit.Test.Test(suite, test.path_in_suite, config)
        if configuration:
            suite.test_times = None  # lit expects this of every suite once its tests are made.
        return configured
