"""What the parts of speed.py share: running a command under a time limit, and printing a figure."""

import argparse
import os
import re
import signal
import subprocess
import tempfile
import threading
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from statistics import median

BENCH = Path(__file__).resolve().parent
Command = Sequence[str | int | Path]


class Failure(Exception):
    """A command failed or met its time limit, so it gives no figure."""


@dataclass(frozen=True)
class Outcome:
    output: str
    seconds: float
    cpu_seconds: float
    peak_bytes: int  # resident, in the largest of its processes

    def figure(self, name: str) -> float:
        """What the program printed as name=1.5."""
        match = re.search(rf"\b{name}=([\d.]+)", self.output)
        if not match:
            raise Failure(f"no {name}= in its output:\n{self.output}")
        return float(match[1])


class Bench:
    def __init__(self, options: argparse.Namespace, folder: Path) -> None:
        self.options = options
        self.warplab: Path = options.warplab.absolute()
        self.rounds: int = options.rounds
        self.folder = folder
        self.misses = 0

    def run(self, source: Path, *options: str | int) -> Command:
        return [self.warplab, "run", source, *options]

    def execute(
        self, command: Command, environment: Mapping[str, str] | None = None, status: int = 0
    ) -> Outcome:
        start = time.perf_counter()
        with tempfile.TemporaryFile() as log:
            process = subprocess.Popen(
                [str(word) for word in command],
                stdout=log,
                stderr=log,
                env={**os.environ, **(environment or {})},
                start_new_session=True,
            )
            limit = threading.Timer(self.options.limit, os.killpg, (process.pid, signal.SIGTERM))
            limit.start()
            try:
                _, ending, usage = os.wait4(process.pid, 0)
            except KeyboardInterrupt:
                os.killpg(process.pid, signal.SIGTERM)
                raise
            finally:
                limit.cancel()
            seconds = time.perf_counter() - start
            process.returncode = os.waitstatus_to_exitcode(ending)
            log.seek(0)
            output = log.read().decode(errors="replace")
        if seconds >= self.options.limit:
            raise Failure(f"stopped after {self.options.limit:g} s")
        if process.returncode != status:
            raise Failure(f"ended with {process.returncode}:\n{output[-2000:].rstrip()}")
        return Outcome(output, seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024)

    def medians(self, *sides: Callable[[], float]) -> list[float]:
        rounds = [[side() for side in sides] for _ in range(self.rounds)]
        return [median(samples) for samples in zip(*rounds, strict=True)]

    @contextmanager
    def attempt(self, name: str) -> Iterator[None]:
        """A failure inside counts as a missed target, and the benchmark goes on."""
        try:
            yield
        except Failure as failure:
            self.misses += 1
            print(f"  {name:<26}FAILED: {failure}", flush=True)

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
