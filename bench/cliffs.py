"""The parts of speed.py that look for cliffs: costs that grow faster than bench/slow's jobs."""

from measure import BENCH, Bench, Outcome

# A case is a program of bench/slow, then its macros and its arguments.
CASES = [
    "branchy_kernel",
    "calls",
    "calls -DAPART",
    "many_locks 400",
    "matmul 1024",
    "matmul 1024 uninit",
    "strided_memory 0",
    "strided_memory 1",
    *(f"stress {mode} 10000000" for mode in ("scatter", "scatterb", "gather", "atomic")),
    *(f"stress {mode} 2000000" for mode in ("fence", "cas")),
    *(f"stress {mode} 100000" for mode in ("lock", "launches", "launchbig", "loopsync")),
    *(f"stress {mode} 20000" for mode in ("streams", "streamchurn", "twostreams", "events")),
    *(f"stress {mode} 20000" for mode in ("allocs", "allocuse", "allocchurn")),
    *(f"stress {mode} 20000" for mode in ("graph", "graphwide", "managed")),
    "stress bytes 4000",
    "stress managedmany 5000",
    "stress loop 10000000",
]
# Each with the device memory that it touches, and the most that checks may add for a byte of it.
MEMORY_CASES = [
    ("strided_memory 0", 128 << 20, 0.5),
    ("strided_memory 1", 128 << 20, 0.5),
    ("stress scatter 10000000", 40_000_000, 4),
    ("stress scatterb 20000000", 20_000_000, 4),
    ("stress gather 10000000", 80_000_000, 4),
    ("stress atomic 10000000", 40_000_000, 4),
]
TENFOLD = 15  # the most that counts as "about ten times"
BUG_FOUND = 120


def run_case(bench: Bench, case: str, *options: str) -> Outcome:
    """The median round by CPU time, after a run that builds the program and warms the cache."""
    program, *words = case.split()
    macros = [word for word in words if word.startswith("-D")]
    arguments = [word for word in words if word not in macros]
    command = bench.run(BENCH / f"slow/{program}.cu", *options, *macros, "--", *arguments)
    status = BUG_FOUND if "uninit" in words and "--no-check" not in options else 0
    bench.execute(command, status=status)
    runs = [bench.execute(command, status=status) for _ in range(bench.rounds)]
    return sorted(runs, key=lambda run: run.cpu_seconds)[len(runs) // 2]


def is_chosen(bench: Bench, case: str) -> bool:
    return not bench.options.cases or not set(bench.options.cases).isdisjoint(case.split())


def cpu_ratio(bench: Bench, name: str, base: Outcome, other: Outcome, at_most: float) -> None:
    detail = f"{other.cpu_seconds:.2f} s over {base.cpu_seconds:.2f} s"
    bench.row(name, other.cpu_seconds / base.cpu_seconds, "x", detail, at_most=at_most)


def checks(bench: Bench) -> None:
    print("CPU time with checks, over that without")
    for case in CASES:
        if is_chosen(bench, case):
            with bench.attempt(case):
                cpu_ratio(
                    bench, case, run_case(bench, case, "--no-check"), run_case(bench, case), 5
                )


def memory(bench: Bench) -> None:
    print("Memory that the checks add, per byte of device memory")
    for case, size, target in MEMORY_CASES:
        if is_chosen(bench, case):
            with bench.attempt(case):
                unchecked = run_case(bench, case, "--no-check").peak_bytes
                checked = run_case(bench, case).peak_bytes
                detail = f"{checked >> 20} MiB, unchecked {unchecked >> 20} MiB"
                bench.row(case, (checked - unchecked) / size, "B", detail, at_most=target)


def streams(bench: Bench) -> None:
    print("Memory that 20,000 streams add, over what 2,000 add")
    one, few, many = (
        run_case(bench, f"stress streams {n}").figure("peak_kib") / 1024 for n in (1, 2000, 20000)
    )
    detail = f"{many:.1f} MiB, {few:.1f} MiB, and {one:.1f} MiB with one"
    bench.row("stress streams", (many - one) / (few - one), "x", detail, at_most=TENFOLD)


def growth(bench: Bench, sizes: dict[str, int], factor: int, at_most: float) -> None:
    for case, size in sizes.items():
        if is_chosen(bench, case):
            with bench.attempt(case):
                small, large = (run_case(bench, f"{case} {n}") for n in (size, factor * size))
                cpu_ratio(bench, case, small, large, at_most)


def scaling(bench: Bench) -> None:
    print("Checked CPU time for ten times the data")
    modes = "scatter", "scatterb", "gather", "atomic", "fence", "cas"
    growth(bench, {f"stress {mode}": 1_000_000 for mode in modes}, 10, TENFOLD)
    print("Checked CPU time for a kernel ten times as long")
    sizes = {"stress loop": 2_000_000, "stress loopsync": 10_000, "stress bytes": 400}
    growth(bench, {**sizes, "many_locks": 40}, 10, TENFOLD)


def repeats(bench: Bench) -> None:
    print("CPU time for a thousand equal launches, over that for ten")
    growth(bench, {"timing_loop add": 10, "timing_loop count": 10}, 100, 2)
