"""The examples do what they and the README say."""

import itertools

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
