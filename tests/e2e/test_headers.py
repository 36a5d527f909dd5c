"""The device headers, in what a card cannot record: source lines, old code and newer clangs."""

import re
import subprocess

import pytest

from harness import CLANG, CLANGS, NEWEST_CLANG, PROGRAMS, ROOT, marked_lines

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
    headers += ["cublas_v2.h", "cublasLt.h", "cublasXt.h", "cufftXt.h", "cusparse.h"]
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


def test_the_libraries_headers_are_standard_cxx_for_the_hosts_compiler():
    headers = ["curand_kernel.h", "cublasLt.h", "cublasXt.h", "cufftXt.h", "cusparse.h", "nvrtc.h"]
    source = "".join(f"#include <{header}>\n" for header in headers)
    command = ["c++", "-std=c++17", "-fsyntax-only", f"-I{ROOT}/include", "-xc++", "-"]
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


# The rest of include/ are parts of these, or belong to CCCL, which needs C++17.
PUBLIC = sorted(
    str(path.relative_to(ROOT / "include"))
    for path in (ROOT / "include").rglob("*.h*")
    if not re.search(
        r"include/(warplab|cuda|hipcub|hipblas|hipfft|hipsparse)/|warplab_|cuda_fp[468]|cublas_api",
        str(path.relative_to(ROOT)),
    )
)


@pytest.mark.parametrize("standard", ["c++11", "c++14", "c++17", "c++20"])
def test_every_public_header_compiles_alone(warplab, standard):
    """As host code under g++, and as GPU source in both of clang's passes."""
    sources = []
    for number, header in enumerate(PUBLIC):
        sources.append(f"{number}.cpp")
        (warplab.folder / sources[-1]).write_text(f"#include <{header}>\n")
    flags = [f"-std={standard}", "-Wall", "-Werror", f"-isystem{ROOT}/include"]
    result = warplab.start("g++", *flags, "-fsyntax-only", *sources)
    assert (result.returncode, result.stderr) == (0, "")
    cuda = [CLANG, *flags, "-x", "cuda", "-nocudainc", "-nocudalib", "--cuda-path=/nonexistent"]
    cuda += ["--cuda-gpu-arch=sm_80", "-Xclang", "-target-feature", "-Xclang", "+ptx70"]
    cuda += ["-Xclang", "-fno-cxx-modules", "-Wno-unused-command-line-argument", "-S"]
    for side in "--cuda-host-only", "--cuda-device-only":
        prelude = ["-Xclang", "-emit-pch", "-include", "cuda_runtime.h", "/dev/null", "-o", "pch"]
        assert warplab.start(*cuda, side, *prelude).stderr == ""
        result = warplab.start(
            *cuda, side, "-fsyntax-only", "-Xclang", "-include-pch", "-Xclang", "pch", *sources
        )
        assert (result.returncode, result.stderr) == (0, "")


def test_hip_says_that_textures_run(warplab):
    (warplab.folder / "a.hip").write_text("""#include <hip/hip_runtime.h>
        int main() {
          int runs = 0;
          return hipDeviceGetAttribute(&runs, hipDeviceAttributeImageSupport, 0) || runs != 1;
        }""")
    result = warplab.run("a.hip")
    assert result.returncode == 0, result.stderr
