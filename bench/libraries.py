"""The part of speed.py on cuBLAS, cuFFT and cuSPARSE, each timed through its API with checks on."""

from statistics import median

from measure import BENCH, Bench

SMALL, LARGE = 32, 2048


def figures(bench: Bench, case: str, size: int, *names: str) -> list[float]:
    command = [*bench.run(BENCH / "libraries.cu", "--clock", "host"), "--", case, size]
    runs = [bench.execute(command) for _ in range(bench.rounds)]
    return [median(run.figure(name) for run in runs) for name in names]


def libraries(bench: Bench) -> None:
    print("A product of square matrices through cuBLAS, over OpenBLAS's own time for floats")
    for case, size in ("float", SMALL), ("float", LARGE), ("tf32", LARGE), ("half", LARGE):
        ours, hosts = figures(bench, case, size, "ms", "host_ms")
        detail = f"{ours:.4g} ms, {2e-6 * size**3 / ours:.0f} GFLOP/s"
        target = 1.2 if size == LARGE else None
        bench.row(f"{case}, {size}", ours / hosts, "x", detail, at_most=target)
    print("A complex transform of a square grid, and a five-point sparse product on it")
    for case in "fft", "sparse":
        bench.row(f"{case}, {SMALL}", 1000 * figures(bench, case, SMALL, "ms")[0], "us")
        bench.row(f"{case}, {LARGE}", figures(bench, case, LARGE, "ms")[0], "ms")
