"""Makes each call of a back end fail in turn, through its mock driver, and judges what follows.

The program must stop with a message that names the call, the device and a remedy; only after the
failure of a call given as harmless may it go on, and then it must get its results right.
"""

import argparse
import os
import re
import shlex
import signal
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

CALL = r"(?:cl|ze|cu|hip)[A-Z]\w+"


def calls_in_source(folders):
    files = [path for folder in folders for path in folder.iterdir()]
    code = "".join(re.sub(r"//.*", "", path.read_text()) for path in files)
    return {name.removesuffix("_fn") for name in re.findall(rf"\b{CALL}", code)}


def run(command, environment):
    """With an empty kernel cache, unless the environment names one."""
    with tempfile.TemporaryDirectory() as empty:
        usual = {"LIBOMPTARGET_SPIRV_CACHE_DIR": empty, "LIBOMPTARGET_PLUGIN_PROFILE": "1"}
        variables = os.environ | usual | environment
        return subprocess.run(command, env=variables, capture_output=True, text=True, timeout=60)


def run_and_count(command, environment):
    with tempfile.NamedTemporaryFile("r") as log:
        result = run(command, environment | {"OMP_SPIRV_MOCK_LOG": log.name})
        return result, Counter(re.findall(rf"^{CALL}$", log.read(), re.MULTILINE))


def count_calls(command, environment):
    result, counts = run_and_count(command, environment)
    if result.returncode != 0:
        sys.exit(f"with no failure injected:\n{result.stderr}")
    return counts


def run_failing(command, environment, call, turn):
    """Fails an earlier turn if this one never comes: threads that copy vary in how much they do."""
    fault = {"OMP_SPIRV_MOCK_FAIL": call, "OMP_SPIRV_MOCK_FAIL_AFTER": str(turn)}
    result, counts = run_and_count(command, environment | fault)
    if turn > 0 and result.returncode == 0 and counts[call] <= turn:
        return run_failing(command, environment, call, turn - 1)
    return result


def complaint(call, result, options):
    """What is wrong with this outcome of the call's failure, if anything."""
    if result.returncode not in (0, 2, -signal.SIGABRT):
        return f"it ended with status {result.returncode}"
    if result.returncode == 0 and result.stdout.strip().splitlines()[-1:] != ["all right"]:
        return "it gave no result"
    if call in options.harmless:
        return None if result.returncode == 0 else "it stopped"
    message = rf"{call} failed on \S.* with .+ \(-?\d+\)\. [A-Z]\w+ \w+"
    if call in options.without_code:
        message = rf"(out of memory on|{call}.* failed on) \S.*\. [A-Z]\w+ \w+"
    return None if re.search(message, result.stderr) else "its message does not say enough"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--source", type=Path, action="append", required=True, help="its folders")
    parser.add_argument("--mode", action="append", help="settings under which to run")
    parser.add_argument("--harmless", nargs="*", default=[])
    parser.add_argument("--without-code", nargs="*", default=[], help="these return only null")
    parser.add_argument("--unreached", nargs="*", default=[], help="tested elsewhere")
    parser.add_argument("--every", action="store_true", help="not only a call's first and last")
    parser.add_argument("command", nargs="+")
    options = parser.parse_args()

    cache = tempfile.TemporaryDirectory()
    warm = {"LIBOMPTARGET_SPIRV_CACHE_DIR": cache.name}
    tried, failures = set(), 0
    for mode in options.mode or [""]:
        settings = dict(word.split("=") for word in shlex.split(mode))
        cold_counts = count_calls(options.command, warm | settings)
        warm_counts = count_calls(options.command, warm | settings)
        for call in sorted((cold_counts | warm_counts).keys() - tried):
            counts, environment = (warm_counts, warm) if warm_counts[call] else (cold_counts, {})
            turns = range(counts[call]) if options.every else {0, counts[call] - 1}
            for turn in turns:
                result = run_failing(options.command, environment | settings, call, turn)
                if problem := complaint(call, result, options):
                    print(f"{call}, call {turn + 1} {mode}: {problem}:\n{result.stderr[:1500]}")
                    failures += 1
            tried.add(call)

    # A folder that two back ends share names the calls of both.
    own = {call for call in calls_in_source(options.source) if call[:2] == min(tried)[:2]}
    missed = own - tried - set(options.unreached)
    if missed:
        print("never called:", *sorted(missed))
    return 1 if failures or missed else 0


if __name__ == "__main__":
    sys.exit(main())
