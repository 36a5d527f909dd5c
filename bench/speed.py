#!/usr/bin/env python3
"""Measures warplab beside its peers, and prints each figure against its target.

Run `scripts/setup --bench` first, and use a quiet machine. The two sides of a ratio are run in
turn, and each figure is the median of the rounds. The exit status is 1 if a target is missed.
"""

import argparse
import os
import platform
import re
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

import cliffs
import everyday
import libraries
import peers
from measure import BENCH, Bench

PARTS: dict[str, Callable[[Bench], None]] = {
    "kernels": peers.compare,
    "checks": cliffs.checks,
    "memory": cliffs.memory,
    "streams": cliffs.streams,
    "scaling": cliffs.scaling,
    "repeats": cliffs.repeats,
    "libraries": libraries.libraries,
    "textures": libraries.textures,
    "threads": everyday.threads,
    "launch": everyday.launch,
    "turnaround": everyday.turnaround,
    "feedback": everyday.feedback,
}


def describe_machine() -> str:
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    return f"{model[1] if model else platform.machine()}, {len(os.sched_getaffinity(0))} cores"


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("parts", nargs="*", help=f"any of {', '.join(PARTS)} (default: all)")
    add("--rounds", type=int, default=3)
    add("--limit", type=float, default=60, help="seconds that any one command may take")
    add("--warplab", type=Path, default=BENCH.parent / "build/bin/warplab")
    add("--warm", action="store_true", help="use your own cache as it is, with no cold run")
    add("--cases", nargs="+", metavar="WORD", help="only the cases of bench/slow with such a word")
    add = parser.add_argument_group("for the part `kernels`").add_argument
    add("-k", "--kernels", nargs="+", choices=peers.KERNELS, default=peers.KERNELS, metavar="NAME")
    add("-m", "--modes", nargs="*", choices=peers.MODES, default=list(peers.MODES))
    add("--cpu", action="store_true", help="compare CPU time, which a busy machine disturbs less")
    add("--peers", type=Path, metavar="FILE", help="read the peers' times; add those it lacks")
    add("--intel", type=Path, default=BENCH.parent / ".deps/intel-opencl", metavar="DIR")
    options = parser.parse_args()
    if unknown := [part for part in options.parts if part not in PARTS]:
        parser.error(f"no part is called {unknown[0]}")
    if options.rounds < 1:
        parser.error("--rounds must be at least 1")
    if not options.warplab.exists():
        parser.error(f"{options.warplab} is missing; run scripts/setup --bench")
    return options


def main() -> int:
    options = parse_options()
    print(describe_machine())
    with tempfile.TemporaryDirectory(prefix="warplab-bench-") as folder:
        if not options.warm:
            os.environ["XDG_CACHE_HOME"] = folder
        bench = Bench(options, Path(folder))
        for part in options.parts or PARTS:
            with bench.attempt(part):
                PARTS[part](bench)
    print(f"Targets missed: {bench.misses}" if bench.misses else "Every target measured was met.")
    return 1 if bench.misses else 0


if __name__ == "__main__":
    sys.exit(main())
