"""Random kernels, in launches large enough that warps run in gangs, compute what numpy does.

docs/development.md says how to try more of them.
"""

import os

import pytest

from harness import PROGRAMS
from random_kernels.programs import make_program


def numbers(variable, default):
    """From "7" or "7-9"."""
    bounds = os.environ.get(variable, default).split("-")
    return range(int(bounds[0]), int(bounds[-1]) + 1)


WAYS = [
    ("", []),
    ("", ["--threads", 1, "--profile"]),
    ("", ["--no-check"]),
    ("baseline", ["--no-check", "--threads", 1]),
]


@pytest.mark.parametrize("seed", numbers("RANDOM_SEEDS", "1"))
def test_random_kernels(warplab, seed):
    source, expected = make_program(seed, numbers("RANDOM_KERNELS", "1-40"))
    path = warplab.folder / "random.cu"
    path.write_text(source)
    for simd, options in WAYS:
        result = warplab.run(path, "-I", PROGRAMS / "random", *options, env={"WARPLAB_SIMD": simd})
        context = f"{path} {simd} {options}\n{result.stderr[-4000:]}"
        assert result.returncode == 0, context
        wrong = set(expected.splitlines()) - set(result.stdout.splitlines())
        assert sorted(line.split()[0] for line in wrong) == [], context
