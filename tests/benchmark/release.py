"""Time this checkout and the last release alternately. The release comes from the Git history.

One process cannot import two versions of a package, so each has a worker process. Both generate
the same jobs, from this directory.
"""

import compileall
import io
import json
import subprocess
import sys
import tarfile
import time
from functools import cache
from pathlib import Path
from typing import NamedTuple

from .timing import COMMAND, assert_close, time_functions, time_processes

RELEASE_NAME, RELEASE_COMMIT = "0.3.0", "e11d28b"
ROOT = Path(__file__).resolve().parents[2]
MAX_ROUNDS, MAX_SAMPLING_SECONDS = 5, 4  # for each job

# `-c` imports purelinreg from the working directory, and only then looks in ROOT.
WORKER_SCRIPT = """
import pathlib, sys
import purelinreg
sys.path.append({root!r})
from {module} import {function}
from {package}.release import serve_jobs
serve_jobs({function}(pathlib.Path({directory!r}), *{arguments!r}))
"""


class Comparison(NamedTuple):
    name: str
    min_speedup: float
    peer_name: str
    seconds: float
    release_seconds: float
    peer_seconds: float | None


def compare_jobs(directory, generate_jobs, *arguments, time_peers=False):
    """Yield a Comparison for each Job of `generate_jobs(directory, *arguments)`."""
    script = WORKER_SCRIPT.format(
        root=str(ROOT), package=__package__, module=generate_jobs.__module__,
        function=generate_jobs.__name__, directory=str(directory), arguments=arguments,
    )  # fmt: skip
    with (
        _start_worker(script, ROOT) as worker,
        _start_worker(script, _extract_release(directory)) as release_worker,
    ):
        while description := _send_request(worker, "next"):
            _send_request(release_worker, "next")
            requests = [(worker, "run"), (release_worker, "run")]
            if time_peers:
                requests.append((worker, "run_peer"))
            seconds, release_seconds, *peer_seconds = _time_requests(requests)
            yield Comparison(
                *description, seconds, release_seconds, min(peer_seconds, default=None)
            )


def compare_command(directory, argv, rounds):
    """Return the time of a whole `purelinreg` process, for this checkout and for the release."""
    directories = ROOT, _extract_release(directory)
    samples = [
        [time_processes([*COMMAND, *argv], rounds=1, cwd=cwd)[0].seconds for cwd in directories]
        for _ in range(rounds)
    ]
    return map(min, zip(*samples, strict=True))


def serve_jobs(jobs):
    """Answer each request on standard input with one line of JSON."""
    for request in map(str.strip, sys.stdin):
        if request == "next":
            job = next(jobs, None)
            response = job and [job.name, job.min_speedup, job.peer_name]
        else:
            response = _time_function(getattr(job, request))
        print(json.dumps(response), flush=True)


def _time_function(function):
    """Return the time of `function`, and its result if that is a float."""
    results = {}
    [seconds] = time_functions(
        lambda: results.update(value=function()), max_rounds=3, max_seconds=0.05
    )
    return seconds, results["value"] if isinstance(results["value"], float) else None


def _time_requests(requests):
    """Return the minimum time of each request. Exit unless their results agree."""
    samples, deadline = [], time.perf_counter() + MAX_SAMPLING_SECONDS
    while len(samples) < MAX_ROUNDS and time.perf_counter() < deadline:
        times, values = zip(*(_send_request(*request) for request in requests), strict=True)
        samples.append(times)
    for value in filter(None, values[1:]):
        assert_close(values[0], value)
    return map(min, zip(*samples, strict=True))


def _start_worker(script, package_parent):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    return subprocess.Popen([sys.executable, "-c", script], cwd=package_parent, text=True, **pipes)


def _send_request(worker, request):
    print(request, file=worker.stdin, flush=True)
    if not (response := worker.stdout.readline()):
        raise SystemExit(f"A worker failed on the request {request!r}; see its error above.")
    return json.loads(response)


@cache
def _extract_release(directory):
    """Return a new subdirectory of `directory` that holds the release's compiled package."""
    release_directory = directory / "release"
    command = ["git", "archive", RELEASE_COMMIT, "purelinreg"]
    archive = subprocess.run(command, cwd=ROOT, check=True, stdout=subprocess.PIPE).stdout
    with tarfile.open(fileobj=io.BytesIO(archive)) as file:
        file.extractall(release_directory)
    compileall.compile_dir(release_directory, quiet=1)
    return release_directory
