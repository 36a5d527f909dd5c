#!/usr/bin/env python3
"""Compares the estimates that come from samples of blocks with those from counting every block.

Each program runs twice, the second time with --profile, which counts everything. It measures no
time itself, so a busy machine gives the same figures.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import geometric_mean

ROOT = Path(__file__).resolve().parents[1]
PROGRAMS = [*ROOT.glob("bench/kernels/*.cu"), *ROOT.glob("tests/oracle/timing/*.cu")]


def estimates(warplab: Path, source: Path, *options: str) -> list[tuple[str, float]]:
    """Each listed launch's kernel and time."""
    with tempfile.TemporaryDirectory() as folder:
        report = Path(folder) / "report.json"
        command = [str(warplab), "run", str(source), "--no-check", "--json", str(report), *options]
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        if done.returncode:
            sys.exit(f"{source} failed:\n{done.stderr}")
        launches = json.loads(report.read_text())["launches"]
    return [(launch["kernel"], launch["estimated_ms"]) for launch in launches]


def summary(errors: list[float]) -> str:
    close = sum(error <= 1.05 for error in errors)
    return (
        f"{close} of {len(errors)} launches within 1.05x, "
        f"mean error {geometric_mean(errors):.3f}x, worst {max(errors):.2f}x"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sources", nargs="*", type=Path, default=sorted(PROGRAMS))
    parser.add_argument("--warplab", type=Path, default=ROOT / "build/bin/warplab")
    options = parser.parse_args()
    everything: list[float] = []
    for source in options.sources:
        sampled = estimates(options.warplab, source)
        whole = estimates(options.warplab, source, "--profile")
        errors = [max(a / b, b / a) for (_, a), (_, b) in zip(sampled, whole, strict=True)]
        worst, _ = whole[errors.index(max(errors))]
        print(f"{source.stem:16} {summary(errors)} in {worst}", flush=True)
        everything += errors
    print(f"{'all':16} {summary(everything)}")


if __name__ == "__main__":
    main()
