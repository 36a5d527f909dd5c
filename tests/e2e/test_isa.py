"""Every instruction form and device function gives what an H100 gave.

The .expected files under tests/programs/isa are the output of those programs on an H100 80GB HBM3,
built with `nvcc 13.0.88 -std=c++17 -arch=sm_90`. A change to a program needs a new recording.
"""

import math
from itertools import zip_longest

import pytest

from harness import PROGRAMS, marked_lines

ISA = PROGRAMS / "isa"
EXACT = ["integer", "compare", "floating", "convert", "intrinsics", "memory", "warp", "calls"]
EXACT += ["tensor", "narrow", "half", "half_math", "packed", "fragments", "async"]


def expected(name):
    return (ISA / f"{name}.expected").read_text()


def assert_same_rows(output, name):
    got, wanted = output.splitlines(), expected(name).splitlines()
    assert [(ours, cards) for ours, cards in zip_longest(got, wanted) if ours != cards] == []


# The checks put the interpreter on other paths, so each program runs both ways.
@pytest.mark.parametrize("options", [[], ["--no-check"]], ids=["checked", "unchecked"])
@pytest.mark.parametrize("name", EXACT)
def test_exact_results_are_the_cards(warplab, name, options):
    result = warplab.run(ISA / f"{name}.cu", *options)
    assert result.returncode == 0, result.stderr
    assert_same_rows(result.stdout, name)


@pytest.mark.parametrize("simd", ["baseline", "avx2"])
def test_narrower_instruction_sets_give_the_same_results(warplab, simd):
    for name in EXACT:
        result = warplab.run(ISA / f"{name}.cu", "--no-check", env={"WARPLAB_SIMD": simd})
        assert_same_rows(result.stdout, name)


@pytest.mark.parametrize("standard", ["c++11", "c++20"])
def test_device_code_works_beside_the_cxx_library(warplab, standard):
    result = warplab.run(ISA / "cxx_library.cu", f"-std={standard}", "--expt-relaxed-constexpr")
    assert result.returncode == 0, result.stderr
    assert "warning" not in result.stderr
    assert_same_rows(result.stdout, "cxx_library")


def test_printf_and_a_failed_assertion(warplab):
    source = ISA / "printing.cu"
    result = warplab.run(source)
    assert_same_rows(result.stdout, "printing")
    (line,) = marked_lines(source, "assert(")
    assert f"printing.cu:{line}: void fail(int, bool): block: [0,0,0]" in result.stderr
    assert "thread: [0,0,0] Assertion `threadIdx.x < limit` failed." in result.stderr


def test_a_trap_is_a_sticky_launch_failure(warplab):
    result = warplab.run(ISA / "printing.cu", args=["trap"])
    wanted = expected("printing").replace("cudaErrorAssert", "cudaErrorLaunchFailure")
    assert result.stdout == wanted


def is_close(ours, cards, kind, ulps, absolute):
    """Both may miss the true value: the card by the manual's bound, and we by one place."""
    if ours == cards:
        return True
    ours, cards = float(ours), float(cards)
    if not (math.isfinite(ours) and math.isfinite(cards)) or ours == cards:
        return False  # NaNs, infinities and zeros must match in sign too
    place = math.ulp(cards) if kind == "double" else max(math.ulp(cards) * 2**29, 2**-149)
    return abs(ours - cards) <= (int(ulps) + 1) * place + float(absolute)


# The special values, by their place in a row, at which the card's library is irregular: it gives
# NaN for jn at zero, and elsewhere another sign of NaN, zero or infinity.
IRREGULAR = {
    "jnf(3, x)": [0, 1, 5, 10, 11],
    "jn(3, x)": [0, 1, 5, 10, 11],
    "yn(3, x)": [1, 6],
    "jn(-1, x)": [6],
    "yn(-1, x)": [6],
    "asin (x)": [4, 7],
    "atanh (x)": [4, 7],
    "rsqrt.approx.ftz.f64": [3, 5, 8],
}


def test_approximate_results_are_within_their_bounds_of_the_cards(warplab):
    result = warplab.run(ISA / "approximate.cu")
    assert result.returncode == 0, result.stderr
    differences = []
    rows = zip(result.stdout.splitlines(), expected("approximate").splitlines(), strict=True)
    for our_row, card_row in rows:
        name, bound, card_values = card_row.split(": ")
        our_values = our_row.removeprefix(f"{name}: {bound}: ")
        pairs = zip(our_values.split(), card_values.split(), strict=True)
        for place, (ours, cards) in enumerate(pairs):
            if place not in IRREGULAR.get(name, []) and not is_close(ours, cards, *bound.split()):
                differences.append((name, place, ours, cards))
    assert differences == []
