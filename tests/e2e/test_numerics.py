"""Halves, tensor cores and asynchronous copies: their findings, their counts, and HIP's spelling.

test_isa.py compares their results with a card's.
"""

import subprocess

import pytest

from harness import NEWEST_CLANG, ORACLE, PROGRAMS, ROOT, read_cases

FOLDER = PROGRAMS / "numerics"
BUGS = FOLDER / "bugs.cu"
CASES = read_cases(BUGS)
DEFINE = "-DCASES=" + "".join(f"RUN({name})" for name in CASES)
WORDS = {
    "odd_leading_dimension": "`ldm` must be a multiple of 8",
    "tile_starts_anywhere": "an address 8 bytes past",
    "lanes_have_returned": "only lanes 0-21 of its warp",
    "lanes_wait_elsewhere": "only part of a warp",
    "a_copy_is_never_committed": "an asynchronous copy may still be filling it",
}


@pytest.mark.parametrize("name", CASES)
def test_only_the_marked_finding(warplab, name):
    result = warplab.run(BUGS, DEFINE, "--timeout", 60, args=[name])
    found = [
        (finding["locations"][0]["line"], finding["severity"], finding["kind"])
        for finding in result.report["findings"]
    ]
    assert found == CASES[name], result.stderr
    assert WORDS.get(name, "") in result.stderr


def test_the_profile_counts_a_products_operations(warplab):
    result = warplab.run(ORACLE / "conformance/warp_wmma_half.cu", "--profile")
    counted = [launch["counters"]["tensor_flops"] for launch in result.report["launches"]]
    assert counted == [2 * 32 * 48 * 64] * 2
    assert "tensor cores" in result.stderr


def test_hips_types(warplab):
    """1.007 is 1 + 7.17 / 1024: a half keeps 7, and a bfloat16 rounds to 8 or truncates to 0."""
    result = warplab.run(FOLDER / "formats.hip")
    assert result.returncode == 0, result.stderr
    assert [float.fromhex(word) for word in result.stdout.split()] == [2 + 8 / 1024, 1 + 2 / 128, 2]


@pytest.mark.parametrize("name", ["half", "fragments"])
def test_the_newest_clang_gives_the_cards_results(warplab, name):
    source = PROGRAMS / "isa" / f"{name}.cu"
    result = warplab.run(source, env={"WARPLAB_CLANG": NEWEST_CLANG})
    assert result.returncode == 0, result.stderr
    assert result.stdout == source.with_suffix(".expected").read_text()


def test_a_plain_compiler_has_the_host_functions(tmp_path):
    source = """#include <cuda_bf16.h>
    int main() {
      return half(2049) + half(0.5f) == half(2048) && int(nv_bfloat16(259.0)) == 260;
    }"""
    program = tmp_path / "program"
    command = ["c++", "-std=c++11", "-Wall", "-Werror", f"-I{ROOT}/include", "-xc++", "-"]
    subprocess.run([*command, "-o", program], input=source, text=True, check=True)
    assert subprocess.run([program], check=False).returncode == 1
