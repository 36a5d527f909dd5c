"""The device headers, in what a card cannot record: source lines, old code and newer clangs."""

import subprocess

import pytest

from harness import CLANGS, NEWEST_CLANG, PROGRAMS, ROOT, marked_lines

FOLDER = PROGRAMS / "headers"
RELAXED = "--expt-relaxed-constexpr"


@pytest.mark.parametrize("clang", CLANGS)
def test_a_bug_inside_a_headers_function_is_placed_at_the_call(warplab, clang):
    source = FOLDER / "bad_index_in_library.cu"
    result = warplab.run(source, RELAXED, env={"WARPLAB_CLANG": clang})
    places = [found["locations"][0] for found in result.findings()]
    assert [place["line"] for place in places] == marked_lines(source, "// BUG")
    assert all(place["file"].endswith(source.name) for place in places)


def test_older_code_runs_with_a_warning_that_names_todays_form(warplab):
    result = warplab.run(FOLDER / "older_code.cu")
    assert result.returncode == 0, result.stderr
    assert result.stdout == "the program's own atomicAdd\n496 1.5 7 1 aaaaaaaa 0 1 2\n5\n"
    assert "use __shfl_xor_sync" in result.stderr
    assert "use __ballot_sync" in result.stderr
    assert "marked deprecated here" not in result.stderr


@pytest.mark.parametrize("clang", [NEWEST_CLANG])
@pytest.mark.parametrize("name", ["intrinsics", "warp", "calls", "cxx_library"])
def test_the_newest_clang_gives_the_cards_results_too(warplab, clang, name):
    source = PROGRAMS / "isa" / f"{name}.cu"
    result = warplab.run(source, RELAXED, env={"WARPLAB_CLANG": clang})
    assert result.returncode == 0, result.stderr
    assert result.stdout == source.with_suffix(".expected").read_text()


def test_the_headers_for_host_code_are_valid_c():
    headers = ["cuda.h", "cuda_runtime.h", "cuComplex.h", "math_constants.h"]
    source = "".join(f"#include <{header}>\n" for header in headers)
    source += "float f(void) { return make_float2(CUDART_PI_F, 1).x; }\n"
    command = [
        "cc",
        "-std=c99",
        "-Wall",
        "-Werror",
        "-fsyntax-only",
        f"-I{ROOT}/include",
        "-xc",
        "-",
    ]
    subprocess.run(command, input=source, text=True, check=True)


@pytest.mark.parametrize("clang", CLANGS)
def test_what_nvcc_accepts_runs_and_keeps_its_lines(warplab, clang):
    source = FOLDER / "liberties.cu"
    result = warplab.run(source, env={"WARPLAB_CLANG": clang})
    assert result.stdout == "a << <b >> > (c) 0 104 104 8\n7 2 2 9\n", result.stderr
    assert result.report["findings"] == []
    for today in "__saturatef", "cudaDeviceSynchronize", "cudaDeviceSetCacheConfig":
        assert f"use {today}" in result.stderr
    (finding,) = warplab.run(source, env={"WARPLAB_CLANG": clang}, args=["bug"]).findings()
    place = finding["locations"][0]
    assert (place["file"], [place["line"]]) == (str(source), marked_lines(source, "// BUG"))


def test_a_real_mistake_beside_a_liberty_is_the_only_error(warplab):
    text = "__global__ void k() {\n  __shared__ int x = 1;\n}\nint main() { k << <1, 1 >> > (); }\n"
    (warplab.folder / "a.cu").write_text(text)
    result = warplab.run("a.cu")
    assert result.returncode == 121
    assert [line[:7] for line in result.stderr.splitlines() if "error:" in line] == ["a.cu:2:"]
    assert (warplab.folder / "a.cu").read_text() == text
