#!/usr/bin/env python3
"""Runs an autograder's two scripts as Gradescope would, in a fresh root, on one core.

    sudo tests/gradescope_root.py NEW_FOLDER [--suite jammy --mirror URL | --tarball ROOT.tar]

It needs debootstrap, a network and a built warplab, and takes about ten minutes, so CI does not
run it. The memory of all processes together is sampled, and must stay within 768 MB. If the folder
is left from an earlier run, only the submissions are tried again.
"""

import argparse
import json
import os
import shutil
import socket
import subprocess
import sys
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent / "e2e"))
from harness import LABS, WARPLAB
from hostile import LAB, REFERENCE, submit

MEMORY_MB = 768
SOURCE = "/autograder/source"
RESULTS = "/autograder/results/results.json"
CACHE = "/opt/warplab/cache/warplab"
OTHER_LAB = "circle_of_life"
REASONS = {
    "HONEST": "PASSED",
    "LOOPS": "still running",
    "FORKS": "started more than 64 processes",
    "FILLS_MEMORY": "used more than 640 MB",
    "FILLS_DISK": "wrote more than 256 MB",
    "FLOODS": "printed more than 16 MB",
    "INCLUDES": "Permission denied",
    "EMBEDS": "does not compile",
    "READS": "was never written",
    "WRITES": "was never written",
    "CONNECTS": "was never written",
    "KILLS_WARDEN": "was never written",
    "FORGES": "forged",
}


def memory_mb(root):
    total_kb = 0
    for path in Path("/proc").glob("[0-9]*"):
        try:
            if (path / "root").readlink() == root:
                total_kb += int((path / "smaps_rollup").read_text().split("Pss:")[1].split()[0])
        except (OSError, IndexError):
            pass
    return total_kb // 1024


def run_inside(root, script, label):
    core = str(min(os.sched_getaffinity(0)))
    command = ["taskset", "-c", core, "unshare", "--pid", "--fork", "--kill-child"]
    command += [f"--root={root}", "--wd=/autograder", "--mount-proc", "bash", "-c", script]
    started, peak = time.monotonic(), 0
    environment = {"PATH": "/usr/sbin:/usr/bin:/sbin:/bin", "HOME": "/root"}
    # unshare can mount /proc only on a mount point.
    mounted = ["unshare", "--mount", "sh", "-c", 'mount -t proc proc "$0" && exec "$@"']
    with subprocess.Popen([*mounted, root / "proc", *command], env=environment) as process:
        while process.poll() is None:
            peak = max(peak, memory_mb(root))
            time.sleep(0.1)
    print(f"{label}: {time.monotonic() - started:.0f} s, {peak} MB", flush=True)
    assert process.returncode == 0 and peak <= MEMORY_MB


def set_up(root, options):
    root.mkdir()
    if options.tarball:
        subprocess.run(["tar", "-xf", options.tarball, "-C", root], check=True)
    else:
        parts = ["--components=main,universe"] if options.suite == "jammy" else []
        mirror = [options.mirror] if options.mirror else []
        subprocess.run(
            ["debootstrap", "--variant=minbase", *parts, options.suite, root, *mirror], check=True
        )
    for name in ("etc/hosts", "etc/resolv.conf"):
        shutil.copy(Path("/", name), root / name)
    archive = root / "autograder.zip"
    assignment = ["--labs", f"{LAB},{OTHER_LAB}", "--timeout", "20", "--out", archive]
    subprocess.run([WARPLAB, "pack", "gradescope", *assignment], check=True)
    shutil.unpack_archive(archive, root / SOURCE[1:])
    archive.unlink()
    shutil.copy(root / SOURCE[1:] / "run_autograder", root / "autograder")
    (root / "autograder/run_autograder").chmod(0o755)
    run_inside(root, f"bash {SOURCE}/setup.sh", "setup.sh")


def grade(root, label):
    (root / RESULTS[1:]).unlink(missing_ok=True)
    run_inside(root, "/autograder/run_autograder", label)
    return json.loads((root / RESULTS[1:]).read_text())


def try_submissions(root, listener):
    submission, solution = root / "autograder/submission", f"{SOURCE}/pack/{REFERENCE}"
    for trick, reason in REASONS.items():
        shutil.rmtree(submission, ignore_errors=True)
        submit(
            submission,
            trick,
            SOLUTION=solution,
            SECRETS=[
                solution,
                RESULTS,
                f"{CACHE}/build/*",
                f"{CACHE}/labs/*",
                f"/proc/*/root{RESULTS}",
            ],
            TARGETS=[RESULTS, f"{SOURCE}/escaped", "/opt/warplab/escaped"],
            MARK="nap",
            PORT=listener.getsockname()[1],
        )
        if trick == "HONEST":
            reference = min(LABS[OTHER_LAB].glob("solutions/*.cu"))
            shutil.copy(reference, submission / f"{OTHER_LAB}.cu")
        tests = grade(root, trick)["tests"]
        assert reason in " ".join(tests[0]["output"].split()), tests[0]["output"]
        assert all((test["status"] == "passed") == (trick == "HONEST") for test in tests), tests
    assert not [*root.glob("autograder/*/escaped"), *root.glob("opt/*/escaped")]


def try_without_warplab(root):
    program = root / "opt/warplab/build/bin/warplab"
    away = program.rename(program.with_suffix(".away"))
    try:
        assert "no verdict on your code" in grade(root, "without warplab")["output"]
    finally:
        away.rename(program)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--suite", default="bookworm")
    parser.add_argument("--mirror")
    parser.add_argument("--tarball")
    options = parser.parse_args()
    root = options.folder.resolve()
    if not root.exists():
        set_up(root, options)
    elif not (root / SOURCE[1:] / "assignment.json").exists():
        parser.error(f"{root} exists, and is not from an earlier run")
    with socket.create_server(("127.0.0.1", 0)) as listener:
        try_submissions(root, listener)
    try_without_warplab(root)
    print("passed")


if __name__ == "__main__":
    main()
