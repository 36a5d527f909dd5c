"""The examples do what they and the README say."""

import itertools
import re

from harness import ROOT


def run_clean(warplab, name):
    result = warplab.run(f"examples/{name}", cwd=ROOT)
    assert (result.returncode, result.stderr) == (0, "")
    return result


def test_saxpy(warplab):
    result = run_clean(warplab, "saxpy.hip")
    assert result.stdout == "saxpy: 3907 blocks of 256 threads, y[999999] = 1999999, 0 wrong\n"
    (launch,) = result.report["launches"]
    assert (launch["kernel"], launch["grid"], launch["block"]) == (
        "saxpy",
        [3907, 1, 1],
        [256, 1, 1],
    )


def test_whoami(warplab):
    places = itertools.product(range(2), repeat=5)
    assert sorted(run_clean(warplab, "whoami.cu").stdout.splitlines()) == [
        f"{number:2}: block ({bx},0,{bz}) thread ({x},{y},{z})"
        for number, (bz, bx, z, y, x) in enumerate(places)
    ]


def test_reduce(warplab):
    assert run_clean(warplab, "reduce.cu").stdout == "sum: 4950000 on the GPU, 4950000 on the CPU\n"


def test_reduce_is_not_told_to_do_what_it_does(warplab):
    advice = warplab.run("examples/reduce.cu", "--profile", cwd=ROOT).stderr
    assert "launch fewer blocks" in advice
    assert "combine within each block" not in advice


def test_reduce_races_without_its_barrier(warplab):
    source = (ROOT / "examples/reduce.cu").read_text()
    (warplab.folder / "reduce.cu").write_text(source.replace("__syncthreads();", ""))
    assert set(warplab.run("reduce.cu").kinds()) == {"race"}


def test_the_readme_shows_what_histogram_race_gets(warplab):
    result = warplab.run("examples/histogram_race.cu", cwd=ROOT)
    assert (result.returncode, result.kinds()) == (120, ["race"])
    shown = re.search(r"```text\n\$ .*?\n(.*?)```", (ROOT / "README.md").read_text(), re.DOTALL)[1]

    def words(text):
        """Without the numbers, which depend on the schedule."""
        return re.sub(r"\b\d+\b", "N", text).split()

    assert words(shown) == words(result.stdout + result.stderr)
