"""Which uses of one word by several threads are races, and what is said of them."""

import pytest

from harness import PROGRAMS, read_cases

FOLDER = PROGRAMS / "kernel"
SCHEDULES = [(1, "never"), (2, "never"), (4, "never"), (2, "always")]


def run_cases(warplab, name, *options, **more):
    """The findings by kernel, and the output. Just the kernels with marks must have one, there."""
    cases = read_cases(FOLDER / name)
    define = "-DCASES=" + "".join(f"RUN({case})" for case in cases)
    result = warplab.run(FOLDER / name, define, "--timeout", 100, *options, **more)
    found = {finding["kernel"]: finding for finding in result.findings()}
    assert sorted(finding["kernel"] for finding in result.findings()) == sorted(
        case for case, marks in cases.items() if marks
    ), result.stderr
    for case, finding in found.items():
        assert (finding["locations"][0]["line"], "error", finding["kind"]) in cases[case], case
    return found, result.stdout


@pytest.mark.parametrize(("workers", "tier"), [(1, "never"), (3, "never"), (2, "always")])
def test_idioms_pass_and_their_wrong_neighbours_do_not(warplab, workers, tier):
    found, _ = run_cases(warplab, "idioms.cu", "--threads", workers, env={"WARPLAB_COMPILE": tier})
    for case in ("both_fences", "its_first_fence", "its_second_fence"):
        assert "right after taking the lock" in found[f"lock_lacks_{case}"]["help"]
    assert "after the read or atomic that sees" in found["flag_lacks_its_second_fence"]["help"]
    assert "go by the old value" in found["claim_ignores_who_won"]["help"]
    assert "atomicCAS(lock" in found["lock_is_tested_and_then_set"]["help"]
    assert "atomicAdd" in found["volatile_increment"]["help"]


def test_a_report_is_the_same_on_any_schedule(warplab):
    reports = [
        warplab.run(
            FOLDER / "examples.cu",
            "--seed",
            seed,
            "--threads",
            workers,
            env={"WARPLAB_COMPILE": tier},
        ).findings()
        for seed, (workers, tier) in enumerate(SCHEDULES * 3)
    ]
    assert len(reports[0]) == 11
    for report in reports:
        assert report == reports[0]
    labels = [place["label"] for place in reports[0][0]["locations"]]
    assert labels[0].startswith("thread 0 of block 0 reads")
    assert labels[1] == "thread 0 of block 1 writes element 0"


@pytest.mark.parametrize(("device", "tier"), [("h100", "never"), ("h100", "always"), ("t4", "")])
def test_a_read_before_the_wait_is_found_on_every_card(warplab, device, tier):
    name = "waits_for_copies.cu"
    found, printed = run_cases(warplab, name, "--device", device, env={"WARPLAB_COMPILE": tier})
    assert set(read_cases(FOLDER / name)) - set(found) <= set(printed.split())
    assert "cg::wait" in found["group_only_meets"]["help"]
    assert "split barrier" in found["read_precedes_the_blocks_wait"]["help"]


def test_what_repeats_in_every_block_is_cut_short_alike_in_both_tiers(warplab):
    results = [
        warplab.run(
            FOLDER / "repeats_in_blocks.cu", "--threads", workers, env={"WARPLAB_COMPILE": tier}
        )
        for workers, tier in [*SCHEDULES, (1, "always"), (3, "")]
    ]
    unset, race = results[0].findings()
    assert (unset["kind"], unset["count"], race["kind"]) == ("uninitialized-read", 32 * 64, "race")
    assert unset["locations"][0]["label"].startswith("thread 0 of block 100 ")
    assert any("first 32 blocks" in note for note in unset["notes"])
    assert any("other blocks' shared memory" in note for note in race["notes"])
    poison = 0xFFF7DEAD
    for result in results:
        assert result.findings() == [unset, race]
        assert int(result.stdout) == (sum(range(600 * 64)) + 500 * 64 * poison) % 2**32
