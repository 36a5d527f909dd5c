"""Estimates from a sample of blocks, against those of a profile, which counts every block."""

import pytest

from harness import PROGRAMS, ROOT

UNEVEN = PROGRAMS / "profile/uneven.cu"
LONG_LOOP = PROGRAMS / "profile/long_loop.cu"


def estimates(warplab, *options, source=UNEVEN, **settings):
    result = warplab.run(source, "--no-check", *options, **settings)
    assert result.returncode == 0, result.stderr
    launches = enumerate(result.report["launches"])
    return {(number, launch["kernel"]): launch["estimated_ms"] for number, launch in launches}


@pytest.fixture(scope="module")
def sampled(module_warplab):
    return estimates(module_warplab)


def test_a_sample_comes_close_to_counting_everything(warplab, sampled):
    whole = estimates(warplab, "--profile")
    assert sampled != whole
    assert sampled == pytest.approx(whole, rel=0.06)


@pytest.mark.parametrize(("threads", "compiles"), [(1, "never"), (3, "always")])
def test_the_sample_is_the_same_however_the_launch_runs(warplab, sampled, threads, compiles):
    assert estimates(warplab, "--threads", threads, env={"WARPLAB_COMPILE": compiles}) == sampled


def test_the_count_from_a_long_loop_does_not_outlive_its_data(warplab):
    whole = estimates(warplab, "--profile", source=LONG_LOOP)
    assert max(whole.values()) > 2 * whole[300, "spin"]
    assert estimates(warplab, source=LONG_LOOP) == pytest.approx(whole, rel=0.02)


def test_a_sample_of_a_kernel_that_fills_a_table_sees_it_neither_empty_nor_full(warplab):
    source, compiled = ROOT / "bench/kernels/hash_table.cu", {"WARPLAB_COMPILE": "always"}
    whole = estimates(warplab, "--profile", source=source)
    assert estimates(warplab, source=source, env=compiled) == pytest.approx(whole, rel=0.25)
