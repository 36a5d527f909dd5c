"""Runs the built warplab as a user would, with a cache of its own.

Tests get a Warplab from the `warplab` fixture, and import the paths from here:

    result = warplab.run(PROGRAMS / "topic/case.cu", "--threads", 1, args=[100])
    assert result.returncode == 0, result.stderr
    assert result.kinds() == []
"""

import itertools
import json
import os
import re
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("WARPLAB_BUILD", ROOT / "build"))
WARPLAB = BUILD / "bin/warplab"
ORACLE = ROOT / "tests/oracle"
PROGRAMS = ROOT / "tests/programs"
# The folder of each built-in lab, by its name.
LABS = {path.name.split("_", 1)[1]: path for path in sorted(ROOT.glob("course/[0-9]*/[0-9]*"))}
# The prefix of each LLVM that this build can use, by its version. The default comes first.
LLVMS = dict(line.split(" ", 1) for line in (BUILD / "llvms.txt").read_text().splitlines())
CLANGS = [f"{prefix}/bin/clang++" for prefix in LLVMS.values()]
CLANG, NEWEST_CLANG = CLANGS[0], CLANGS[-1]
# Debian's hipcc is too old for gfx942, so clang takes its headers. The device pass reads the host's
# code too, in half the time of both passes.
FOR_GFX942 = [CLANG, "-xhip", "--offload-arch=gfx942", "--rocm-path=/usr", "-nogpulib"]
FOR_GFX942 += ["--cuda-device-only", "-std=c++17", "-w", "-S"]


@dataclass
class Result:
    returncode: int
    stdout: str
    stderr: str
    report: Any = None  # the --json document of Warplab.run

    def findings(self, severity="error"):
        return [found for found in self.report["findings"] if found["severity"] == severity]

    def kinds(self, severity="error"):
        return [found["kind"] for found in self.findings(severity)]

    def marks(self):
        """All findings, as read_cases gives them."""
        found = self.report["findings"]
        return [(each["locations"][0]["line"], each["severity"], each["kind"]) for each in found]


def marked_lines(source, mark):
    """The numbers of the lines that hold `mark`, so that a test need not count them."""
    lines = Path(source).read_text().splitlines()
    return [number for number, line in enumerate(lines, 1) if mark in line]


class Warplab:
    def __init__(self, folder):
        self.folder = folder
        self.env = {key: value for key, value in os.environ.items() if key != "NO_COLOR"}
        self.env["XDG_CACHE_HOME"] = str(BUILD / "test-cache")
        self._numbers = itertools.count()

    def __call__(self, *arguments, cwd=None, env=None, input="", timeout=300):
        """Any command, in the test's own folder unless `cwd` says otherwise."""
        return self.start(WARPLAB, *arguments, cwd=cwd, env=env, input=input, timeout=timeout)

    def start(self, *arguments, cwd=None, env=None, input="", timeout=300):
        """The same for any other program."""
        done = subprocess.run(
            list(map(str, arguments)),
            cwd=cwd or self.folder,
            env={**self.env, **{key: str(value) for key, value in (env or {}).items()}},
            input=input.encode(),
            capture_output=True,
            timeout=timeout,
            check=False,
        )
        # Decoded here, because text mode would rewrite line endings.
        stdout, stderr = (s.decode(errors="surrogateescape") for s in (done.stdout, done.stderr))
        return Result(done.returncode, stdout, stderr)

    def without(self, folder, *arguments, **options):
        """Any command, on a machine where that folder is empty."""
        hide = [shutil.which("bwrap"), "--dev-bind", "/", "/", "--tmpfs", folder]
        return self.start(*hide, WARPLAB, *arguments, **options)

    def run(self, *arguments, args=(), **options):
        """`warplab run ARGUMENTS --json FILE -- ARGS`, with the report read back."""
        path = self.folder / f"report-{next(self._numbers)}.json"
        result = self("run", *arguments, "--json", path, "--", *args, **options)
        if path.exists():
            result.report = json.loads(path.read_text())
        return result


def read_cases(source):
    """Each kernel's marks, with those of the function before it: (line, severity, kind)."""
    cases, marks, name = {}, [], None
    for number, line in enumerate([*source.read_text().splitlines(), ""], 1):
        if start := re.match(r"CASE\((\w+)\)", line):
            name = start[1]
        if mark := re.search(r"// (BUG|WARN): ([\w-]+)", line):
            marks.append((number, "error" if mark[1] == "BUG" else "warning", mark[2]))
        if name and re.match(r"}|CASE.*}", line):
            cases[name], marks, name = marks, [], None
    return cases
