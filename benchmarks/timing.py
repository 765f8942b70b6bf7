"""Time whole processes and single calls."""

import os
import statistics
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

EXECUTABLE = Path(sys.executable).with_name("heptascore")

# A child inherits its parent's peak memory, so a small launcher process starts and measures it.
_LAUNCHER = """
import os, subprocess, sys, time
start = time.perf_counter()
child = subprocess.Popen(sys.argv[1:], stdout=subprocess.DEVNULL)
_, status, usage = os.wait4(child.pid, 0)
print(time.perf_counter() - start, usage.ru_maxrss, os.waitstatus_to_exitcode(status))
"""
# `ru_maxrss` is in bytes on macOS, and in kilobytes elsewhere.
_MAXRSS_UNITS_PER_MEGABYTE = 1024**2 if sys.platform == "darwin" else 1024


class Cost(NamedTuple):
    seconds: float
    megabytes: float  # peak resident memory


def measure_process(command, *, expects_error=False):
    """Return the `Cost` of one run of `command`, which must fail if and only if `expects_error` is set."""
    launcher_command = [sys.executable, "-c", _LAUNCHER, *map(os.fspath, command)]
    launcher = subprocess.run(launcher_command, capture_output=True, text=True)
    seconds, max_rss, exit_code = launcher.stdout.split()
    # `check` exits with 1 when it has findings.
    has_findings = "check" in command and "Error" not in launcher.stderr
    if (exit_code != "0" and not has_findings) != expects_error:
        raise RuntimeError(f"{command} exited with {exit_code}: {launcher.stderr}")
    return Cost(float(seconds), int(max_rss) / _MAXRSS_UNITS_PER_MEGABYTE)


def measure_processes(commands, repeat_count):
    """Return the median `Cost` of each of `commands`, by name.

    The runs are interleaved, so that a change in the machine's load affects all commands equally.
    """
    costs_by_name = {name: [] for name in commands}
    for _ in range(repeat_count):
        for name, command in commands.items():
            costs_by_name[name].append(measure_process(command))
    median_costs = {}
    for name, costs in costs_by_name.items():
        seconds = statistics.median(cost.seconds for cost in costs)
        megabytes = statistics.median(cost.megabytes for cost in costs)
        median_costs[name] = Cost(seconds, megabytes)
    return median_costs


def measure_call(function, repeat_count):
    """Return the median duration of `function()` in seconds."""
    durations = []
    for _ in range(repeat_count):
        start = time.perf_counter()
        function()
        durations.append(time.perf_counter() - start)
    return statistics.median(durations)
