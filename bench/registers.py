#!/usr/bin/env python3
"""Compares each kernel's estimated registers with the count that ptxas gave it.

It measures no time, so a busy machine gives the same figures. The exit status is 1 if fewer than
80 % of the kernels are close: within 25 % or 8 registers.
"""

import argparse
import csv
import re
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
COUNTS = ROOT / "tests/oracle/resources/registers.csv"
# No weight of the estimate was set from these files.
HELD_OUT = r"bench/kernels/|/(held_out|unseen|later)\.cu"


def estimates(warplab: Path, source: Path, phase: str) -> dict[str, int]:
    """By kernel. An object has the toolchain's checks in it, and a file of PTX does not."""
    folders = [f"-I{source.parents[1]}", f"-I{source.parents[2]}", f"-I{ROOT}/course/harness"]
    with tempfile.TemporaryDirectory() as folder:
        flags = ["-arch=sm_90", "-Xptxas", "-v", phase, *folders, "-o", f"{folder}/product"]
        command = [str(warplab), "exec", "--", "nvcc", *flags, str(source)]
        done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode:
        sys.exit(f"{source} failed:\n{done.stderr}")
    found = re.findall(r"properties for (\w+)\n.*\n.*Used (\d+) registers", done.stderr)
    return {kernel: int(count) for kernel, count in found}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--files", default="", help="a pattern that chooses among the files")
    parser.add_argument("--held-out", action="store_const", const=HELD_OUT, dest="files")
    parser.add_argument("--warplab", type=Path, default=ROOT / "build/bin/warplab")
    options = parser.parse_args()
    counts: dict[str, dict[str, int]] = {}
    for row in csv.DictReader(COUNTS.read_text().splitlines()):
        if re.search(options.files, row["file"]):
            counts.setdefault(row["file"], {})[row["kernel"]] = int(row["registers"])
    total = close = same = 0
    for name, true in counts.items():
        checked, plain = (estimates(options.warplab, ROOT / name, p) for p in ("-c", "-ptx"))
        for kernel in sorted(true.keys() & checked.keys()):
            is_close = abs(checked[kernel] - true[kernel]) <= max(8, true[kernel] / 4)
            is_same = checked[kernel] == plain[kernel]
            total, close, same = total + 1, close + is_close, same + is_same
            if not (is_close and is_same):
                figures = f"ptxas {true[kernel]}, {checked[kernel]}, without checks {plain[kernel]}"
                print(f"  {name} {kernel}: {figures}")
    print(f"{close} of {total} kernels are close; {same} are the same without checks")
    return 0 if total and close >= 0.8 * total else 1


if __name__ == "__main__":
    sys.exit(main())
