"""Measure the time and the memory of functions and of processes."""

import json
import math
import subprocess
import sys
import time
import timeit
import tracemalloc
from collections.abc import Callable
from typing import NamedTuple

# A child inherits its parent's peak memory, so a small intermediate process does the measuring.
LAUNCHER = """
import json, resource, subprocess, sys, time
start = time.perf_counter()
output = subprocess.run(sys.argv[1:], check=True, stdout=subprocess.PIPE, text=True).stdout
seconds = time.perf_counter() - start
peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
print(json.dumps([seconds, peak * (1 if sys.platform == "darwin" else 1024), output]))
"""
COMMAND = ["-m", "purelinreg"]
MIN_SAMPLE_SECONDS = 0.01  # a faster job is repeated in a loop
MIN_SPEEDUP = 0.8  # nothing may take a quarter longer than it did in the last release


class Job(NamedTuple):
    """Work to time. If it has a peer, both return one number, and the numbers must agree."""

    name: str
    run: Callable
    peer_name: str = ""
    run_peer: Callable | None = None
    min_speedup: float = MIN_SPEEDUP  # over the last release


class ProcessResult(NamedTuple):
    seconds: float
    peak_bytes: int
    stdout: str


def time_functions(*jobs, max_rounds=5, max_seconds=1.0, clock=time.perf_counter):
    """Return the minimum time of each job. They alternate, so that load affects them equally.

    No further round starts after `max_seconds`.
    """
    timers = [timeit.Timer(job, setup="import gc; gc.enable()", timer=clock) for job in jobs]
    deadline = time.perf_counter() + max_seconds
    samples = [[timer.timeit(1) for timer in timers]]
    while len(samples) < max_rounds and time.perf_counter() < deadline:
        loop_counts = [max(1, int(MIN_SAMPLE_SECONDS / seconds)) for seconds in samples[-1]]
        pairs = zip(timers, loop_counts, strict=True)
        samples.append([timer.timeit(count) / count for timer, count in pairs])
    return [min(times) for times in zip(*samples, strict=True)]


def time_processes(*commands, rounds, cwd=None):
    """Return the fastest ProcessResult of each list of Python arguments, including start-up."""
    samples = [[_run_process(arguments, cwd) for arguments in commands] for _ in range(rounds)]
    return [min(results) for results in zip(*samples, strict=True)]


def measure_peak_memory(job):
    tracemalloc.start()
    job()
    peak_bytes = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak_bytes


def assert_close(actual, expected, tolerance=1e-7):
    """Exit unless both sides of a comparison computed the same result."""
    if not math.isclose(float(actual), float(expected), rel_tol=tolerance):
        raise SystemExit(f"The results differ: purelinreg has {actual}, and the other {expected}.")


def format_duration(seconds):
    scale, unit = (1e6, "µs") if seconds < 1e-3 else (1e3, "ms") if seconds < 1 else (1, "s")
    return f"{seconds * scale:.3g} {unit}".replace("1e+03", "1000")


def format_verdict(is_met):
    return "yes" if is_met else "**no**"


def format_speedup(work, peer_name, seconds, peer_seconds, min_speedup):
    speedup = peer_seconds / seconds
    return [
        work, peer_name, format_duration(seconds), format_duration(peer_seconds),
        f"{speedup:.3g}× as fast", f"{min_speedup}×", format_verdict(speedup >= min_speedup),
    ]  # fmt: skip


def _run_process(arguments, cwd):
    command = [sys.executable, "-S", "-c", LAUNCHER, sys.executable, *arguments]
    stdout = subprocess.run(command, cwd=cwd, check=True, stdout=subprocess.PIPE).stdout
    return ProcessResult(*json.loads(stdout))
