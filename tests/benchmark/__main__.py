"""Print Markdown tables of timings. With no arguments, run every part."""

import argparse
import compileall
import platform
import sys
import tempfile
import time
from importlib.metadata import version
from pathlib import Path

import purelinreg

from . import baseline, functions, growth, hard_cases, targets

PARTS = {
    "targets": targets,
    "hard-cases": hard_cases,
    "baseline": baseline,
    "functions": functions,
    "growth": growth,
}
PEERS = ["numpy", "pandas", "scikit-learn", "statsmodels", "sympy"]

parser = argparse.ArgumentParser(prog="python -m tests.benchmark", description=__doc__)
parser.add_argument("parts", nargs="*", choices=PARTS)
part_names = parser.parse_args().parts or PARTS

print(f"{platform.python_implementation()} {platform.python_version()} on {platform.machine()};")
print(", ".join(f"{peer} {version(peer)}" for peer in PEERS))
# Installation compiled the peers to bytecode, so compile this checkout too.
compileall.compile_dir(Path(purelinreg.__file__).parent, quiet=1)
with tempfile.TemporaryDirectory() as directory:
    for name in part_names:
        part, start = PARTS[name], time.perf_counter()
        print(f"\n| {' | '.join(part.HEADER)} |\n|{' --- |' * len(part.HEADER)}")
        for row in part.generate_rows(Path(directory)):
            print(f"| {' | '.join(row)} |", flush=True)
        print(f"The part {name} took {time.perf_counter() - start:.0f} s.", file=sys.stderr)
