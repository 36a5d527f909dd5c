"""The part of speed.py on the libraries and on textures, each timed with checks on."""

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
    print("On a square grid: a complex transform, a five-point sparse product, and cuRAND")
    for case in "fft", "sparse", "normals", "seeding":
        bench.row(f"{case}, {SMALL}", 1000 * figures(bench, case, SMALL, "ms")[0], "us")
        bench.row(f"{case}, {LARGE}", figures(bench, case, LARGE, "ms")[0], "ms")


def textures(bench: Bench) -> None:
    print("Turning an image, for each pixel: a blend of four plain loads, and a texture's filters")
    for case in "plain", "nearest", "linear":
        command = [*bench.run(BENCH / "textures.cu", "--clock", "host"), "--", case]
        times = [bench.execute(command).figure("ns") for _ in range(bench.rounds)]
        bench.row(case, median(times), "ns")
