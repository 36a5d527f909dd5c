#!/usr/bin/env python3
"""Measures warplab beside PoCL and nvcc, and prints each figure against its target.

Run `scripts/setup --bench` first, and use a quiet machine. The two sides of a ratio are run in
turn, and each figure is the median of the rounds. The exit status is 1 if a target is missed.
"""

import argparse
import json
import os
import platform
import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from statistics import geometric_mean, median

BENCH = Path(__file__).resolve().parent
Command = Sequence[str | int | Path]
UNCHECKED = ["--no-check"]
CHECKED: list[str] = []


@dataclass(frozen=True)
class Workload:
    name: str
    # For the memory figure: a size at which the data outweighs the process, and its device bytes.
    large_size: int
    large_bytes: int

    @property
    def source(self) -> Path:
        return BENCH / "workloads" / f"{self.name}.cu"


SAXPY = Workload("saxpy", 1 << 24, 8 << 24)
REDUCE = Workload("reduce", 1 << 24, (4 << 24) + (4 << 16))
HISTOGRAM = Workload("histogram", 1 << 24, (1 << 24) + 1024)
MATMUL = Workload("matmul", 1024, 12 * 1024**2)
LIFE = Workload("life", 2048, 2 * 2048**2)
MANDELBROT = Workload("mandelbrot", 2048, 4 * 2048**2)
WORKLOADS = [SAXPY, REDUCE, HISTOGRAM, MATMUL, LIFE, MANDELBROT]


@dataclass(frozen=True)
class Outcome:
    output: str
    seconds: float
    peak_bytes: int  # resident, in the largest of its processes


def execute(command: Command) -> Outcome:
    words = [str(word) for word in command]
    start = time.perf_counter()
    with subprocess.Popen(words, stdout=subprocess.PIPE, stderr=subprocess.STDOUT) as process:
        assert process.stdout
        output = process.stdout.read().decode(errors="replace")
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        sys.exit(f"{' '.join(words)} ended with {process.returncode}:\n{output}")
    return Outcome(output, time.perf_counter() - start, usage.ru_maxrss * 1024)


def kernel_ms(command: Command) -> float:
    """The time that a program measured itself. It counts only if its results were right."""
    output = execute(command).output
    match = re.search(r" ms=([\d.]+) PASSED$", output, re.MULTILINE)
    if not match:
        sys.exit(f"no passing result in:\n{output}")
    return float(match[1])


class Bench:
    def __init__(self, warplab: Path, folder: Path, rounds: int) -> None:
        self.warplab = warplab
        self.folder = folder
        self.rounds = rounds
        self.misses = 0

    def run(self, source: Path, *options: str | int) -> Command:
        return [self.warplab, "run", source, "--clock", "host", *options]

    def medians(self, *sides: Callable[[], float]) -> list[float]:
        rounds = [[side() for side in sides] for _ in range(self.rounds)]
        return [median(samples) for samples in zip(*rounds, strict=True)]

    def kernel_medians(self, *commands: Command) -> list[float]:
        return self.medians(*(partial(kernel_ms, command) for command in commands))

    def row(
        self,
        name: str,
        value: float,
        unit: str,
        detail: str = "",
        *,
        at_most: float | None = None,
        at_least: float | None = None,
    ) -> None:
        target, met = "", True
        if at_most is not None:
            target, met = f"<= {at_most:g}", value <= at_most
        if at_least is not None:
            target, met = f">= {at_least:g}", value >= at_least
        self.misses += not met
        verdict = "" if not target else "ok" if met else "MISSED"
        line = f"  {name:<26}{value:8.2f} {unit:<4}{target:<9}{verdict:<8}{detail}"
        print(line.rstrip(), flush=True)


def against_pocl(bench: Bench) -> None:
    peer = bench.folder / "opencl_peer"
    execute(["cc", "-O2", BENCH / "workloads/opencl_peer.c", "-o", peer, "-lOpenCL"])
    times = {
        w.name: bench.kernel_medians(
            [peer, w.name], bench.run(w.source, "--no-check"), bench.run(w.source)
        )
        for w in WORKLOADS
    }
    for title, side, each, mean in [("--no-check", 1, 1.5, 0.8), ("every check", 2, None, 3)]:
        print(f"Kernel time with {title}, over PoCL's")
        for name, ms in times.items():
            detail = f"{ms[side]:.1f} ms, PoCL {ms[0]:.1f} ms"
            bench.row(name, ms[side] / ms[0], "x", detail, at_most=each)
        ratio = geometric_mean(ms[side] / ms[0] for ms in times.values())
        bench.row("geometric mean", ratio, "x", at_most=mean)


def threads(bench: Bench) -> None:
    print("Speed on two threads, over that on one")
    for workload in MATMUL, MANDELBROT:
        for options, target in [(UNCHECKED, 1.7), (CHECKED, None)]:
            one, two = bench.kernel_medians(
                *(bench.run(workload.source, *options, "--threads", n) for n in (1, 2))
            )
            name = workload.name + ("" if options else ", checked")
            bench.row(name, one / two, "x", f"{one:.1f} ms, then {two:.1f} ms", at_least=target)


def launch(bench: Bench) -> None:
    print("An empty launch and its synchronize")
    source = BENCH / "empty_launch.cu"
    unchecked, checked = bench.kernel_medians(bench.run(source, "--no-check"), bench.run(source))
    bench.row("--no-check", 1000 * unchecked, "us", at_most=20)
    bench.row("every check", 1000 * checked, "us", at_most=20)


def turnaround(bench: Bench) -> None:
    print("A whole `warplab run` of a small program")
    # The first includes only C headers, and the second C++'s. It takes a size.
    for original in BENCH.parent / "examples/whoami.cu", SAXPY.source:
        source = Path(shutil.copy(original, bench.folder))
        turnaround_of(bench, source, [bench.warplab, "run", source, "--", 1000])


def turnaround_of(bench: Bench, source: Path, run: Command) -> None:
    def after_edit() -> float:
        with source.open("a") as file:
            file.write(f"int edit_{time.time_ns()};\n")
        return execute(run).seconds

    execute(run)
    (cached,) = bench.medians(lambda: execute(run).seconds)
    bench.row(f"{source.name}, cached", 1000 * cached, "ms", at_most=100)
    if not shutil.which("nvcc"):
        bench.row(
            f"{source.name}, edited", bench.medians(after_edit)[0], "s", "no nvcc to compare with"
        )
        return
    build: Command = ["nvcc", source, "-o", bench.folder / "built"]
    ours, nvcc = bench.medians(after_edit, lambda: execute(build).seconds)
    detail = f"{ours:.2f} s, nvcc's build {nvcc:.2f} s"
    bench.row(f"{source.name}, edited", ours / nvcc, "x", detail, at_most=0.7)


def memory(bench: Bench) -> None:
    print("Memory that the checks add, per byte of device memory touched")
    for workload in WORKLOADS:
        peaks = []
        for options in UNCHECKED, CHECKED:
            # A small run first, or the peak would be the compiler's.
            execute(bench.run(workload.source, *options, "--", 64))
            peaks.append(
                execute(bench.run(workload.source, *options, "--", workload.large_size)).peak_bytes
            )
        detail = f"{peaks[1] >> 20} MiB, unchecked {peaks[0] >> 20} MiB"
        bench.row(
            workload.name, (peaks[1] - peaks[0]) / workload.large_bytes, "B", detail, at_most=6
        )


def scaling(bench: Bench) -> None:
    print("Checked kernel time for ten times the data (the target is about 10)")
    for workload in SAXPY, REDUCE, HISTOGRAM:
        small, large = bench.kernel_medians(
            *(bench.run(workload.source, "--", size) for size in (1 << 22, 10 << 22))
        )
        bench.row(
            workload.name, large / small, "x", f"{small:.1f} ms, then {large:.1f} ms", at_most=15
        )


def feedback(bench: Bench) -> None:
    print("From a save to the verdict, for each lab's reference")
    workspace = bench.folder / "workspace"
    execute([bench.warplab, "init", workspace])
    os.chdir(workspace)
    labs = json.loads(execute([bench.warplab, "list", "--json", "-"]).output)["labs"]
    first: dict[str, float] = {}
    later: dict[str, float] = {}
    peaks: dict[str, float] = {}
    for lab in labs:
        name, outcomes = lab["name"], []
        shown = [bench.warplab, "solution", name, "--yes"]
        reference = subprocess.run(shown, capture_output=True, text=True, check=True).stdout
        for edit in range(bench.rounds + 1):
            # A comment would leave the object as it was, and so save the link.
            Path(lab["file"]).write_text(f"{reference}int edit_{edit};\n")
            outcomes.append(execute([bench.warplab, "check", name]))
        first[name] = outcomes[0].seconds
        later[name] = median(outcome.seconds for outcome in outcomes[1:])
        peaks[name] = max(outcome.peak_bytes for outcome in outcomes) / 1e6
    os.chdir(BENCH)
    bench.row(f"median of {len(labs)} labs", median(later.values()), "s", at_most=1.5)
    for title, figures, unit, limit in (
        ("slowest lab", later, "s", 5),
        ("slowest first check", first, "s", 5),
        ("largest process", peaks, "MB", 500),
    ):
        figure, worst = max((figure, name) for name, figure in figures.items())
        bench.row(title, figure, unit, worst, at_most=limit)


PARTS: dict[str, Callable[[Bench], None]] = {
    "pocl": against_pocl,
    "threads": threads,
    "launch": launch,
    "turnaround": turnaround,
    "memory": memory,
    "scaling": scaling,
    "feedback": feedback,
}


def describe_machine() -> str:
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    return f"{model[1] if model else platform.machine()}, {len(os.sched_getaffinity(0))} cores"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(PARTS)} (default: all)")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--warplab", type=Path, default=BENCH.parent / "build/bin/warplab")
    arguments = parser.parse_args()
    if unknown := [part for part in arguments.parts if part not in PARTS]:
        parser.error(f"no part is called {unknown[0]}")
    if arguments.rounds < 1:
        parser.error("--rounds must be at least 1")
    if not arguments.warplab.exists():
        parser.error(f"{arguments.warplab} is missing; run scripts/setup --bench")

    print(describe_machine())
    with tempfile.TemporaryDirectory(prefix="warplab-bench-") as folder:
        os.environ["XDG_CACHE_HOME"] = folder
        bench = Bench(arguments.warplab.absolute(), Path(folder), arguments.rounds)
        for part in arguments.parts or PARTS:
            PARTS[part](bench)
    print(f"Targets missed: {bench.misses}" if bench.misses else "Every target measured was met.")
    return 1 if bench.misses else 0


if __name__ == "__main__":
    sys.exit(main())
