#!/usr/bin/env python3
"""Grades a made-up class from a Canvas zip, with an empty cache, and prints its time and memory.

No two files are alike, and right and wrong answers are mixed as in MIX. Use a quiet machine. The
exit status is 1 if a grade is not the expected one, or if a target is missed.
"""

import argparse
import json
import os
import random
import re
import subprocess
import sys
import tempfile
import time
import zipfile
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
LABS = ["vector_add", "reduce_two_pass", "matmul_tiled"]
MIX = {"right": 60, "wrong": 26, "starter": 4, "typo": 5, "missing": 4, "endless": 1}
TARGET_STUDENTS, TARGET_MINUTES, TARGET_JOBS = 300, 10, 2
TARGET_GROWTH_MB = 16  # of the grader's peak, from the first tenth of the class to the end
HEADERS = ["assert.h", "math.h", "stdlib.h", "algorithm", "iostream", "vector"]
SAMPLE_SECONDS = 0.25


@dataclass
class Measurement:
    seconds: float = 0
    grader_mb: float = 0
    early_grader_mb: float = 0
    total_mb: float = 0  # resident in all processes at once, at the highest sample


def answer(lab: Path, name: str, kind: str, chance: random.Random) -> str:
    if kind == "starter":
        return (lab / f"{name}.cu").read_text()
    if kind == "wrong":
        return chance.choice(sorted(lab.glob("wrong/*.cu"))).read_text()
    text = chance.choice(sorted(lab.glob("solutions/*.cu"))[:2]).read_text()
    if kind == "typo":
        return text.replace(");", ")", 1)
    if kind == "endless":
        loop = "\n  for (volatile unsigned char turn = 0; turn < 256u; turn = turn + 1) {}"
        return re.sub(r"__global__[^{]*\{", lambda head: head[0] + loop, text)
    return text


def personal(text: str, number: int, chance: random.Random) -> str:
    """With the student's own names for the kernels, so that no cache can know the code."""
    for kernel in re.findall(r"__global__ void (?:__launch_bounds__\(.*?\)\s*)?(\w+)", text):
        text = re.sub(rf"\b{kernel}\b", f"{kernel}_{number}", text)
    headers = "".join(f"#include <{name}>\n" for name in chance.sample(HEADERS, 2))
    text = f"// Homework 3, student {number}\n{headers}{text}"
    return text.replace("\n", "\r\n") if chance.random() < 0.3 else text


def write_download(path: Path, students: int) -> dict[tuple[str, str], str]:
    """Returns the kind of each student's answer to each lab."""
    chance = random.Random(1)
    folders = {name: next(ROOT.glob(f"course/*/[0-9][0-9]_{name}")) for name in LABS}
    kinds = {}
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as download:
        for number in range(students):
            student = f"student{number}"
            owner = f"{student}{'_LATE' * (chance.random() < 0.1)}_{1000 + number}"
            download.writestr(f"{owner}_{50000 + number}_report.pdf", chance.randbytes(100_000))
            for index, (name, folder) in enumerate(folders.items()):
                (kind,) = chance.choices(list(MIX), list(MIX.values()))
                kinds[student, name] = kind
                if kind != "missing":
                    text = personal(answer(folder, name, kind, chance), number, chance)
                    suffix = "-1" * (chance.random() < 0.2)
                    upload = 90000 + len(LABS) * number + index
                    download.writestr(f"{owner}_{upload}_{name}{suffix}.cu", text)
    return kinds


def statuses() -> dict[int, dict[str, str]]:
    found = {}
    for path in Path("/proc").glob("[0-9]*/status"):
        try:
            found[int(path.parent.name)] = dict(re.findall(r"(\w+):\s+(\d+)", path.read_text()))
        except OSError:  # it has ended
            continue
    return found


def family_mb(root: int, processes: dict[int, dict[str, str]]) -> float:
    children = (pid for pid, status in processes.items() if status.get("PPid") == str(root))
    own = int(processes.get(root, {}).get("VmRSS", 0)) / 1024
    return own + sum(family_mb(child, processes) for child in children)


def measure(command: list[str], folder: Path, students: int) -> Measurement:
    measured = Measurement()
    environment = {**os.environ, "XDG_CACHE_HOME": str(folder / "cache")}
    start = time.perf_counter()
    with subprocess.Popen(command, cwd=folder, env=environment) as grader:
        while grader.poll() is None:
            processes = statuses()
            peak_mb = int(processes.get(grader.pid, {}).get("VmHWM", 0)) / 1024
            measured.grader_mb = max(measured.grader_mb, peak_mb)
            measured.total_mb = max(measured.total_mb, family_mb(grader.pid, processes))
            if len(list(folder.glob("out/results/*"))) <= max(students // 10, TARGET_JOBS):
                measured.early_grader_mb = measured.grader_mb
            time.sleep(SAMPLE_SECONDS)
    if grader.returncode:
        sys.exit(f"warplab grade ended with {grader.returncode}")
    measured.seconds = time.perf_counter() - start
    return measured


def surprises(out: Path, kinds: dict[tuple[str, str], str]) -> list[str]:
    records = json.loads((out / "grades.json").read_text())["students"]
    results = {(one["student"], lab["name"]): lab for one in records for lab in one["labs"]}
    return [
        f"{student}, {lab}: a {kind} answer got {results[student, lab]['reason'] or 'a pass'}"
        for (student, lab), kind in kinds.items()
        if results[student, lab]["passed"] != (kind == "right")
    ]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=TARGET_STUDENTS)
    parser.add_argument("--warplab", type=Path, default=ROOT / "build/bin/warplab")
    options = parser.parse_args()
    command = [str(options.warplab.resolve()), "grade", "class.zip", "--labs", ",".join(LABS)]
    command += ["--out", "out", "--seed", "2718", "--jobs", str(TARGET_JOBS)]
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:TARGET_JOBS])
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        kinds = write_download(folder / "class.zip", options.students)
        first = measure(command, folder, options.students)
        faults = surprises(folder / "out", kinds)
        again = measure(command, folder, options.students)

    minutes, growth_mb = first.seconds / 60, first.grader_mb - first.early_grader_mb
    print(f"\n{options.students} submissions of {', '.join(LABS)}, on {TARGET_JOBS} cores")
    print(f"Time               {minutes:7.1f} min  target: {TARGET_MINUTES} for {TARGET_STUDENTS}")
    print(f"Again, unchanged   {again.seconds:7.1f} s")
    print(f"Peak, all together {first.total_mb:7.0f} MB   sampled every {SAMPLE_SECONDS} s")
    print(f"Peak, the grader   {first.grader_mb:7.1f} MB")
    print(
        f"  growth           {growth_mb:7.1f} MB   target: {TARGET_GROWTH_MB} after the first tenth"
    )
    if minutes > TARGET_MINUTES:
        faults.append("missed the target for time")
    if growth_mb > TARGET_GROWTH_MB:
        faults.append("missed the target for memory")
    for fault in faults:
        print(fault)
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
