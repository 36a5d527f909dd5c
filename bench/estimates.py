#!/usr/bin/env python3
"""Replays the programs of tests/oracle/timing, and compares the estimates with the card's times.

It measures no time itself, so a busy machine gives the same figures. The exit status is 1 if fewer
than 90 % of a program's cases are within a factor of two, or fewer than 85 % within 1.5.
"""

import argparse
import csv
import itertools
import subprocess
import sys
from pathlib import Path
from statistics import geometric_mean

ROOT = Path(__file__).resolve().parents[1]
TIMING = ROOT / "tests/oracle/timing"
# How often each case is run: the second time finds the cache as the card's median run did.
PROGRAMS = {"event_times": 1} | dict.fromkeys(
    ["parts", "chunks", "exercises", "unseen", "held_out", "later"], 2
)

Times = dict[tuple[str, str], float]


def parse(text: str) -> Times:
    rows = csv.DictReader(text.splitlines())
    return {
        (row.get("experiment") or row["case"].split("_")[0], row["case"]): float(row["ms"])
        for row in rows
    }


def compare(name: str, card: Times, model: Times, verbose: bool) -> bool:
    errors = {case: max(ms / card[case], card[case] / max(ms, 1e-4)) for case, ms in model.items()}
    for case, error in errors.items():
        if verbose or error > 1.5:
            times = f"card {card[case]:9.4f} ms, model {model[case]:9.4f} ms"
            print(f"  {' '.join(case):44} {times} {model[case] / card[case]:5.2f}x")
    pairs = [
        (slow, fast)
        for slow, fast in itertools.permutations(model, 2)
        if slow[0] == fast[0] and card[slow] >= 1.5 * card[fast]
    ]
    wrong = [(slow, fast) for slow, fast in pairs if model[slow] <= model[fast]]
    for slow, fast in wrong:
        print(f"  wrong order in {slow[0]}: {slow[1]} is slower than {fast[1]} on the card")
    close = sum(error <= 2 for error in errors.values())
    closer = sum(error <= 1.5 for error in errors.values())
    print(
        f"{name}: {closer} of {len(errors)} within 1.5x and {close} within 2x, mean error "
        f"{geometric_mean(errors.values()):.2f}x, worst {max(errors.values()):.1f}x; "
        f"{len(pairs) - len(wrong)} of {len(pairs)} pairs in order"
    )
    return close >= 0.9 * len(errors) and closer >= 0.85 * len(errors)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--program", action="append", choices=PROGRAMS, help="default: all")
    parser.add_argument("--warplab", type=Path, default=ROOT / "build/bin/warplab")
    parser.add_argument("--verbose", action="store_true", help="list every case")
    options = parser.parse_args()
    passed = True
    for name in options.program or PROGRAMS:
        source = TIMING / f"{name}.cu"
        command = [options.warplab, "run", source, "--no-check", "--", str(PROGRAMS[name])]
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        if done.returncode:
            sys.exit(f"{name} failed:\n{done.stderr}")
        card = parse(source.with_suffix(".csv").read_text())
        passed &= compare(name, card, parse(done.stdout), options.verbose)
    return 0 if passed else 1


if __name__ == "__main__":
    sys.exit(main())
