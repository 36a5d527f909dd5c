"""The parts of speed.py on everyday waits: a launch, a small program's start, a lab's verdict."""

import json
import os
import shutil
import subprocess
import time
from functools import partial
from pathlib import Path
from statistics import median

from measure import BENCH, Bench, Command


def kernel_medians(bench: Bench, *commands: Command) -> list[float]:
    def kernel_ms(command: Command) -> float:
        return bench.execute([*command, "--clock", "host"]).figure("ms")

    return bench.medians(*(partial(kernel_ms, command) for command in commands))


def threads(bench: Bench) -> None:
    print("Speed on two threads, over that on one")
    for kernel in "matmul", "mandelbrot":
        run = bench.run(BENCH / f"kernels/{kernel}.cu")
        for name, command, target in (
            (kernel, [*run, "--no-check"], 1.7),
            (f"{kernel}, checked", run, None),
        ):
            one, two = kernel_medians(bench, *([*command, "--threads", n] for n in ("1", "2")))
            bench.row(name, one / two, "x", f"{one:.1f} ms, then {two:.1f} ms", at_least=target)


def launch(bench: Bench) -> None:
    print("An empty launch and its synchronize")
    source = BENCH / "empty_launch.cu"
    unchecked, checked = kernel_medians(bench, bench.run(source, "--no-check"), bench.run(source))
    bench.row("--no-check", 1000 * unchecked, "us", at_most=20)
    bench.row("every check", 1000 * checked, "us", at_most=20)


def turnaround(bench: Bench) -> None:
    print("A whole `warplab run` of a small program")
    # The first includes only C headers, and the second C++'s.
    for original in BENCH.parent / "examples/whoami.cu", BENCH / "empty_launch.cu":
        source = Path(shutil.copy(original, bench.folder))
        turnaround_of(bench, source, [bench.warplab, "run", source])


def turnaround_of(bench: Bench, source: Path, run: Command) -> None:
    def after_edit() -> float:
        with source.open("a") as file:
            file.write(f"int edit_{time.time_ns()};\n")
        return bench.execute(run).seconds

    bench.execute(run)
    (cached,) = bench.medians(lambda: bench.execute(run).seconds)
    bench.row(f"{source.name}, cached", 1000 * cached, "ms", at_most=100)
    if not shutil.which("nvcc"):
        bench.row(
            f"{source.name}, edited", bench.medians(after_edit)[0], "s", "no nvcc to compare with"
        )
        return
    build: Command = ["nvcc", source, "-o", bench.folder / "built"]
    ours, nvcc = bench.medians(after_edit, lambda: bench.execute(build).seconds)
    detail = f"{ours:.2f} s, nvcc's build {nvcc:.2f} s"
    bench.row(f"{source.name}, edited", ours / nvcc, "x", detail, at_most=0.7)


def feedback(bench: Bench) -> None:
    print("From a save to the verdict, for each lab's reference")
    workspace = bench.folder / "workspace"
    bench.execute([bench.warplab, "init", workspace])
    os.chdir(workspace)
    labs = json.loads(bench.execute([bench.warplab, "list", "--json", "-"]).output)["labs"]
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
            outcomes.append(bench.execute([bench.warplab, "check", name]))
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
