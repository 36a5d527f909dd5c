"""Past a limit, warplab stops at once and says why."""

from harness import PROGRAMS, marked_lines

FOLDER = PROGRAMS / "limits"


def test_work_is_counted_alike_on_any_schedule(warplab):
    source = FOLDER / "work.cu"
    assert warplab("exec", "--", "nvcc", source, "-o", "work").returncode == 0

    def run(trips, limit, threads=1, seed=1):
        settings = {"WORK_LIMIT": limit, "THREADS": threads, "SEED": seed}
        return warplab.start("./work", trips, env={f"WARPLAB_{k}": v for k, v in settings.items()})

    # Two launches of 16 warps, and 3 to 6 instructions a trip.
    low, high = 2 * 16 * 1000 * 3, 2 * 16 * 1000 * 6
    assert (run(1000, low).returncode, run(1000, high).returncode) == (120, 0)
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (middle, high) if run(1000, middle).returncode else (low, middle)
    for threads, seed in [(1, 2), (2, 3), (4, 4)]:
        assert run(1000, high, threads, seed).returncode == 0
        assert run(1000, low, threads, seed).stdout == "launch 0\n"

    endless = run(2**62, 100_000)
    assert "error[work-limit]: the program reached its limit of 100000" in endless.stderr
    assert f"work.cu:{marked_lines(source, 'KERNEL')[0]}" in endless.stderr
