"""Modelled time: estimates against the card's timings, and the program's own clocks."""

import subprocess
import sys

import pytest

from harness import PROGRAMS, ROOT, WARPLAB

CLOCKS = PROGRAMS / "profile/clocks.cu"
UNTIMED = PROGRAMS / "profile/untimed.cu"


@pytest.mark.parametrize("program", ["event_times", "held_out", "later"])
def test_estimates_are_near_the_cards_times_and_in_their_order(warplab, program):
    command = [sys.executable, ROOT / "bench/estimates.py", "--warplab", WARPLAB]
    done = subprocess.run(
        [*command, "--program", program], env=warplab.env, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout + done.stderr
    assert "wrong order" not in done.stdout


def readings(result):
    assert result.returncode == 0, result.stderr
    return {name: float(ms) for name, ms in map(str.split, result.stdout.splitlines())}


@pytest.fixture(scope="module")
def clocks(module_warplab):
    return module_warplab.run(CLOCKS)


def test_events_show_the_estimates(clocks):
    ms = readings(clocks)
    wide, narrow = (launch["estimated_ms"] for launch in clocks.report["launches"][:2])
    assert wide < 0.1
    assert narrow > 10
    assert ms["events_narrow"] == pytest.approx(narrow, rel=0.25)
    assert wide < ms["events_wide"] < narrow / 4
    assert ms["events_sleep"] >= 50


def test_every_clock_shows_the_same(clocks):
    ms = readings(clocks)
    narrow = clocks.report["launches"][1]["estimated_ms"]
    both = {name: value for name, value in ms.items() if name.startswith("both_")}
    assert len(both) == 8
    assert both == pytest.approx(dict.fromkeys(both, narrow), rel=0.25)


def test_the_host_waits_only_where_it_would_for_a_card(clocks):
    ms = readings(clocks)
    narrow = clocks.report["launches"][1]["estimated_ms"]
    assert ms["unsynchronized"] < narrow / 4
    assert ms["copy_after"] == pytest.approx(narrow, rel=0.25)
    assert 50 <= ms["overlapped"] < 50 + narrow


def test_sleeps_and_timed_waits_last_as_long_as_asked(clocks):
    waits = {name: ms for name, ms in readings(clocks).items() if name.startswith("wait_")}
    assert len(waits) == 9
    assert all(49.9 <= ms < 250 for ms in waits.values()), waits


def test_the_note_on_estimates_comes_once(clocks):
    assert clocks.stderr == "warplab: GPU times are estimates for the h100, from a model\n"


def test_the_host_clock_turns_the_model_off(warplab):
    result = warplab.run(CLOCKS, "--clock", "host")
    assert readings(result)["unsynchronized"] > 1
    assert readings(result)["events_wide"] > 1
    assert result.stderr == ""
    assert {launch["estimated_ms"] for launch in result.report["launches"]} == {0}


def test_a_program_that_does_not_time_is_not_modelled(warplab):
    result = warplab.run(UNTIMED)
    assert (result.stderr, result.report["launches"][0]["estimated_ms"]) == ("", 0)
    assert "counters" not in result.report["launches"][0]
    assert warplab.run(UNTIMED, "-DSEED").stderr == ""


def test_bulk_copies_stream_at_about_the_speed_of_dram(warplab):
    result = warplab.run(PROGRAMS / "profile/bulk.cu")
    assert result.returncode == 0, result.stderr
    assert 2000e9 < float(result.stdout) < 3352e9


def test_chunks_that_overflow_the_cache_and_spills_are_near_the_cards_times(warplab):
    script = [sys.executable, ROOT / "bench/estimates.py", "--warplab", WARPLAB]
    result = warplab.start(*script, "--program", "chunks")
    assert result.returncode == 0, result.stdout + result.stderr
    assert "87 within 2x" in result.stdout
