"""The part of speed.py that times bench/kernels on warplab and on two OpenCL runtimes for CPUs."""

import json
from collections import defaultdict
from pathlib import Path
from statistics import geometric_mean, median
from typing import NamedTuple

from measure import BENCH, Bench, Failure, Outcome


class Mode(NamedTuple):
    options: list[str]
    mean_target: float
    worst_target: float | None = None


# The default comes first, so that it is the one to meet the empty cache.
MODES = {
    "default": Mode([], 1.0, 4.0),
    "checked": Mode(["--clock", "host"], 0.7),
    "unchecked": Mode(["--no-check", "--clock", "host"], 0.5),
}
KERNELS = sorted(source.stem for source in BENCH.glob("kernels/*.cu"))
POCL = Path("/etc/OpenCL/vendors/pocl.icd")
# For each peer that ran a kernel, its "ms" and its "cpu" milliseconds.
PeerTimes = dict[str, dict[str, float]]


def peer_environments(intel: Path) -> dict[str, dict[str, str]]:
    vendors = intel / "etc/OpenCL/vendors"
    for needed in POCL, vendors:
        if not needed.exists():
            raise Failure(f"{needed} is missing; run scripts/setup --bench")
    libraries = f"{intel}/lib:{intel}/lib/intel-ocl-cpu"
    return {
        "PoCL": {"OCL_ICD_VENDORS": str(POCL)},
        "Intel": {"OCL_ICD_VENDORS": str(vendors), "LD_LIBRARY_PATH": libraries},
    }


def medians_of(runs: list[Outcome]) -> dict[str, float]:
    return {name: median(run.figure(name) for run in runs) for name in ("ms", "cpu")}


def time_peers(bench: Bench, source: Path) -> PeerTimes:
    environments = peer_environments(bench.options.intel.absolute())
    program, times = bench.folder / "peer", {}
    compiler = ["c++", "-std=c++17", "-O2", "-DPEER", "-x", "c++"]
    bench.execute([*compiler, source, "-o", program, "-lOpenCL"])
    for peer, environment in environments.items():
        try:
            runs = [bench.execute([program], environment) for _ in range(bench.rounds)]
            times[peer] = medians_of(runs)
        except Failure as failure:
            print(f"  {source.stem} is not timed on {peer}, which {failure}")
    if not times:
        raise Failure("no peer ran it")
    return times


def peer_times(bench: Bench, source: Path) -> PeerTimes:
    file: Path | None = bench.options.peers
    saved: dict[str, PeerTimes] = json.loads(file.read_text()) if file and file.exists() else {}
    if source.stem not in saved:
        saved[source.stem] = time_peers(bench, source)
        if file:
            file.write_text(json.dumps(saved, indent=1))
    return saved[source.stem]


def compare_kernel(bench: Bench, name: str, modes: list[str]) -> dict[str, float]:
    """Prints the kernel's row, and returns its ratio in each mode."""
    source, clock = BENCH / f"kernels/{name}.cu", "cpu" if bench.options.cpu else "ms"
    best, peer = min((times[clock], peer) for peer, times in peer_times(bench, source).items())
    cache = {} if bench.options.warm else {"XDG_CACHE_HOME": str(bench.folder / name)}
    line, ratios, first_runs = f"  {name:<16}{best:8.1f} {peer:<6}", {}, []
    for mode in modes:
        command = bench.run(source, *MODES[mode].options)
        if cache:
            first_runs.append(bench.execute(command, cache))
        ms = medians_of([bench.execute(command, cache) for _ in range(bench.rounds)])[clock]
        ratios[mode] = ms / best
        line += f"{ms:10.1f}{ms / best:7.2f}x"
    if first_runs:
        line += f"{first_runs[0].figure('first'):12.1f}{first_runs[0].seconds:9.2f}"
    print(line, flush=True)
    return ratios


def compare(bench: Bench) -> None:
    modes = [mode for mode in MODES if mode in bench.options.modes]
    print(f"Kernel {'CPU ' * bench.options.cpu}time in ms with a warm cache, over the best peer's")
    heading = f"  {'':<16}{'best peer':>13}  " + "".join(f"{mode:>18}" for mode in modes)
    if modes and not bench.options.warm:
        print(f"Cold is {modes[0]} with an empty cache: the first round, and the build and run")
        heading += f"{'cold, ms':>12}{'cold, s':>9}"
    print(heading)
    ratios: dict[str, dict[str, float]] = defaultdict(dict)
    for name in bench.options.kernels:
        with bench.attempt(name):
            for mode, ratio in compare_kernel(bench, name, modes).items():
                ratios[mode][name] = ratio
    for mode, each in ratios.items():
        target, worst = MODES[mode], max(each, key=each.__getitem__)
        mean = geometric_mean(each.values())
        detail = f"{len(each)} of {len(bench.options.kernels)} kernels"
        bench.row(f"{mode}, geometric mean", mean, "x", detail, at_most=target.mean_target)
        bench.row(f"{mode}, worst", each[worst], "x", worst, at_most=target.worst_target)
