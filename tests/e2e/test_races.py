"""Which uses of one word by several threads are races, and what is said of them."""

import pytest

from harness import PROGRAMS, read_cases

FOLDER = PROGRAMS / "kernel"
SCHEDULES = [(1, "never"), (2, "never"), (4, "never"), (2, "always")]


def run_cases(warplab, name, *options, **more):
    """Each kernel's finding, after checking that just those with marks have one, at a mark."""
    cases = read_cases(FOLDER / name)
    define = "-DCASES=" + "".join(f"RUN({case})" for case in cases)
    result = warplab.run(FOLDER / name, define, "--timeout", 100, *options, **more)
    found = {finding["kernel"]: finding for finding in result.findings()}
    assert sorted(finding["kernel"] for finding in result.findings()) == sorted(
        case for case, marks in cases.items() if marks
    ), result.stderr
    for case, finding in found.items():
        assert (finding["locations"][0]["line"], "error", finding["kind"]) in cases[case], case
    return found


@pytest.mark.parametrize(("workers", "tier"), [(1, "never"), (3, "never"), (2, "always")])
def test_idioms_pass_and_their_wrong_neighbours_do_not(warplab, workers, tier):
    found = run_cases(warplab, "idioms.cu", "--threads", workers, env={"WARPLAB_COMPILE": tier})
    for case in ("both_fences", "its_first_fence", "its_second_fence"):
        assert "right after taking the lock" in found[f"lock_lacks_{case}"]["help"]
    assert "after the read or atomic that sees" in found["flag_lacks_its_second_fence"]["help"]
    assert "go by the old value" in found["claim_ignores_who_won"]["help"]
    assert "atomicAdd" in found["volatile_increment"]["help"]


def test_a_report_is_the_same_on_any_schedule(warplab):
    reports = [
        warplab.run(
            FOLDER / "examples.cu", "--seed", seed, "--threads", workers, env={"WARPLAB_COMPILE": tier}
        ).findings()
        for seed, (workers, tier) in enumerate(SCHEDULES * 3)
    ]
    assert len(reports[0]) == 11
    for report in reports:
        assert report == reports[0]
    labels = [place["label"] for place in reports[0][0]["locations"]]
    assert labels[0].startswith("thread 0 of block 0 reads")
    assert labels[1] == "thread 0 of block 1 writes element 0"
