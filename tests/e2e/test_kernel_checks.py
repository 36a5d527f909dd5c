"""What kernels do: waits that must end, and bugs that must be named once, at their line."""

import pytest

from harness import NEWEST_CLANG, PROGRAMS, marked_lines, read_cases

FOLDER = PROGRAMS / "kernel"
BUGS = FOLDER / "bugs.cu"
CASES = read_cases(BUGS)
DEFINE = "-DCASES=" + "".join(f"RUN({name})" for name in CASES)


def places(result):
    return [
        (found["locations"][0]["line"], found["severity"], found["kind"])
        for found in result.report["findings"]
    ]


@pytest.mark.parametrize("name", CASES)
def test_one_finding_at_the_marked_line(warplab, name):
    result = warplab.run(BUGS, DEFINE, "--timeout", 60, args=[name])
    marks = CASES[name]
    assert len(places(result)) == (1 if marks else 0), result.stderr
    assert set(places(result)) <= set(marks), result.stderr
    assert result.returncode == (120 if result.findings() else 0)


@pytest.mark.parametrize("name", [name for name in CASES if name != "lock_is_never_released"])
def test_no_kernel_harms_the_host_without_checks(warplab, name):
    result = warplab.run(BUGS, DEFINE, "--no-check", "--timeout", 60, args=[name])
    assert result.returncode == 0, result.stderr


def test_the_newest_clang_keeps_a_cast_pointers_access_whole(warplab):
    name = "misaligned_shared"
    result = warplab.run(
        BUGS, f"-DCASES=RUN({name})", env={"WARPLAB_CLANG": NEWEST_CLANG}, args=[name]
    )
    assert places(result) == CASES[name], result.stderr


def test_advice_fits_the_case(warplab):
    def says(name):
        return warplab.run(BUGS, DEFINE, args=[name]).stderr

    assert "no `__syncthreads()` can fix this" in says("block_atomic_in_blocks")
    assert "use `__threadfence()`" in says("fence_for_the_block_only_in_blocks")
    assert "call `__syncwarp()`" in says("syncwarp_of_half_the_lanes")
    assert "what -1 becomes as an unsigned index" in says("unsigned_index_wraps")
    assert "thread 42 writes element 42, but there is room for only 42" in says(
        "member_past_the_end"
    )
    divergence = says("barriers_in_both_branches")
    assert "threads 0-15 wait here" in divergence
    assert "threads 16-63 wait here" in divergence


def test_a_kernel_that_nearly_keeps_to_its_own_elements_is_still_watched(warplab):
    source = FOLDER / "own_elements.cu"
    expected = [(line, "error", "race") for line in marked_lines(source, "BUG: race")]
    assert len(expected) == 10
    assert places(warplab.run(source)) == expected


def test_a_tensor_core_product_needs_the_whole_warp(warplab):
    result = warplab.run(FOLDER / "partial_warp.cu")
    assert result.stdout == "32 lanes: cudaSuccess\n16 lanes: cudaErrorIllegalInstruction\n"
    assert result.kinds() == ["warp-mask"]
    assert "only lanes 0-15 of its warp" in result.stderr


@pytest.mark.parametrize("options", [["--threads", 1], ["--threads", 3], ["--no-check"]])
def test_waits_end(warplab, options):
    result = warplab.run(FOLDER / "progress.cu", "--timeout", 100, *options)
    assert result.returncode == 0, result.stderr
    assert dict(line.split() for line in result.stdout.splitlines()) == {
        "global_lock": str(20 * 100),
        "shared_lock": str(3 * 96),
        "turns_backwards": str(sum(range(4 * 40))),
        "barrier_of_blocks": str(200 * (1 + 2 + 3)),
        "wait_with_barriers": str(6 * 64),
        "swap_loop": str(2 * 4 * 64),
        "reconverges": "32",
    }


def test_a_seed_replays_a_race_and_the_finding_does_not_depend_on_it(warplab):
    def run(*options):
        return warplab.run(FOLDER / "lost_updates.cu", *options)

    fresh = [run("--threads", threads) for threads in (1, 1, 1, 1, 2, 4)]
    assert len({result.stdout for result in fresh[:4]}) > 1
    assert {tuple(places(result)) for result in fresh} == {((4, "error", "race"),)}
    assert "atomicAdd" in fresh[0].stderr
    assert len({run("--threads", 1, "--seed", 7).stdout for _ in range(3)}) == 1


def test_an_endless_loop_without_effects_is_not_erased(warplab):
    result = warplab.run(FOLDER / "endless.cu", "--timeout", 2)
    assert result.returncode == 124
    assert "forgets_to_count" in result.stderr
    assert "endless.cu:4" in result.stderr


@pytest.mark.parametrize(
    ("simd", "options"), [("", []), ("", ["--no-check"]), ("baseline", ["--no-check"])]
)
def test_warps_in_gangs_compute_what_the_host_does(warplab, simd, options):
    result = warplab.run(FOLDER / "gangs.cu", *options, env={"WARPLAB_SIMD": simd})
    assert (result.returncode, result.stdout) == (0, ""), result.stderr


def test_an_unwritten_read_has_the_same_example_on_any_schedule(warplab):
    for seed in range(6):
        result = warplab.run(BUGS, DEFINE, "--seed", seed, args=["unset_is_doubled"])
        assert result.findings()[0]["locations"][0]["label"].startswith("thread 0 ")
