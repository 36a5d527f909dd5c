"""Random kernels, in launches large enough that warps run in gangs, compute what numpy does,
and get the findings that a list of all their accesses calls for.

docs/development.md says how to try more of them.
"""

import os

import pytest

from harness import PROGRAMS
from random_kernels.hazards import make_hazard
from random_kernels.model import DEVICE
from random_kernels.programs import make_kernel, make_program


def numbers(variable, default):
    """From "7" or "7-9"."""
    bounds = os.environ.get(variable, default).split("-")
    return range(int(bounds[0]), int(bounds[-1]) + 1)


# The instruction set, whether kernels are compiled, and the options.
WAYS = [
    ("", "never", []),
    ("", "never", ["--threads", 1, "--profile"]),
    ("", "never", ["--no-check"]),
    ("baseline", "never", ["--no-check", "--threads", 1]),
    ("", "always", []),
    ("avx2", "always", ["--no-check"]),
]


@pytest.fixture(autouse=True, params=[32, 64])
def lanes(request, monkeypatch):
    monkeypatch.setattr(DEVICE, "lanes", request.param)
    monkeypatch.setattr(DEVICE, "mask", f"u{request.param}")


def write_program(warplab, make, seed):
    is_amd = DEVICE.lanes == 64
    kernels = numbers("RANDOM_KERNELS", "1-12" if is_amd else "1-40")
    source, expected = make_program(make, seed, kernels)
    path = warplab.folder / ("random.hip" if is_amd else "random.cu")
    path.write_text(source)
    print(path)
    return [path, "-I", PROGRAMS / "random", "--device", "mi300x" if is_amd else "h100"], expected


@pytest.mark.parametrize("seed", numbers("RANDOM_SEEDS", "1"))
def test_results(warplab, seed):
    program, expected = write_program(warplab, make_kernel, seed)
    for simd, compiles, options in WAYS:
        env = {"WARPLAB_SIMD": simd, "WARPLAB_COMPILE": compiles}
        result = warplab.run(*program, *options, env=env)
        assert result.returncode == 0, result.stderr
        assert "could not be compiled" not in result.stderr
        printed = dict(line.split(" ", 1) for line in result.stdout.splitlines())
        assert printed == expected, (env, options)


@pytest.mark.parametrize("seed", numbers("RANDOM_SEEDS", "1"))
def test_findings(warplab, seed):
    program, expected = write_program(warplab, make_hazard, seed)
    for compiles, options in (("never", []), ("never", ["--threads", 1]), ("always", [])):
        found = {name: set() for name in expected}
        result = warplab.run(*program, *options, env={"WARPLAB_COMPILE": compiles})
        for finding in result.findings():
            found[finding["kernel"]].add(finding["kind"])
        for finding in result.findings("warning"):
            if finding["kind"] == "not-portable":  # a race, but for lockstep
                found[finding["kernel"]].add("race")
        assert found == {name: {kind} - {None} for name, kind in expected.items()}, options
