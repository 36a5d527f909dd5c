"""Building for the virtual GPU: flags, inputs, messages, refusals, and the code that comes out."""

import re
import shutil
import subprocess
from pathlib import Path

import pytest

from harness import CLANG, CLANGS, PROGRAMS, marked_lines

FOLDER = PROGRAMS / "toolchain"

MAIN = "int main() {}\n"


@pytest.fixture
def run_text(warplab, tmp_path):
    def run(text, *options, name="a.cu", **settings):
        (tmp_path / name).write_text(text)
        return warplab.run(name, *options, **settings)

    return run


def accesses(ptx, kernel):
    """Each load and store of a kernel, as ("ld.global", bytes), sorted."""
    body = ptx.split(f".entry {kernel}(")[1].split("\n}\n")[0]
    found = re.findall(r"\t((?:ld|st)\.(?!param)\w+)(?:\.nc)?(?:\.v(\d))?\.[a-z](\d+)", body)
    return sorted((name, int(lanes or 1) * int(bits) // 8) for name, lanes, bits in found)


@pytest.mark.parametrize("clang", CLANGS)
def test_accesses_are_as_wide_as_nvccs(warplab, clang):
    result = warplab.run(FOLDER / "copies.cu", env={"WARPLAB_CLANG": clang})
    assert (result.returncode, result.stderr) == (0, "")
    ptx = Path(result.stdout).read_bytes().decode("latin-1")
    load, store = ("ld.global", 16), ("st.global", 16)
    assert accesses(ptx, "plain") == accesses(ptx, "one_field") == [load, store]
    assert accesses(ptx, "eight") == [load, load, store, store]
    assert accesses(ptx, "zero") == accesses(ptx, "made") == [store]
    assert accesses(ptx, "staged") == [load, ("ld.shared", 16), store, ("st.shared", 16)]
    assert accesses(ptx, "pair") == 2 * [("ld.global", 8)] + 2 * [("st.global", 8)]
    assert {size for _, size in accesses(ptx, "packed")} == {1}
    assert accesses(ptx, "punned").count(("ld.global", 4)) == 2
    assert "fma.rn.f32" in ptx.split(".entry fused(")[1]


@pytest.mark.parametrize("clang", CLANGS)
def test_device_functions_and_plain_c_in_other_files(warplab, clang):
    parts = [FOLDER / name for name in ("parts_main.cu", "parts_device.cu", "parts_host.c")]
    result = warplab.run(*parts, "-std=c++17", env={"WARPLAB_CLANG": clang})
    assert (result.returncode, result.stdout, result.stderr) == (0, "42 900 1\n", "")


@pytest.mark.parametrize("clang", CLANGS)
def test_device_pointers_start_inside_other_variables(warplab, clang):
    result = warplab.run(FOLDER / "pointers.cu", env={"WARPLAB_CLANG": clang})
    assert (result.stdout, result.stderr) == ("10 30 20 2.5 7 30 40 @tail\n", "")


def test_programs_see_their_devices_architecture(warplab):
    parts = [FOLDER / name for name in ("parts_main.cu", "parts_device.cu", "parts_host.c")]
    assert warplab.run(*parts, "--device", "t4").stdout == "42 750 1\n"


@pytest.mark.parametrize("clang", CLANGS)
def test_identical_calls_keep_their_own_lines(warplab, clang):
    source = FOLDER / "twins.cu"
    result = warplab.run(source, "-O3", env={"WARPLAB_CLANG": clang})
    lines = [found["locations"][0]["line"] for found in result.report["findings"]]
    assert sorted(lines) == marked_lines(source, "HERE")


def test_flags_in_both_spellings(run_text, tmp_path):
    (tmp_path / "my headers").mkdir()
    (tmp_path / "my headers/base.h").write_text("consteval int base() { return 100; }\n")
    text = '#include <base.h>\n#include <cstdio>\nint main() { printf("%d %s", base() + N, S); }\n'
    flags = ["-I", "my headers", "-DN=5", "-D", 'S="a, b"', "-std=c++20", "-O0", "-lm", "-lcudart"]
    result = run_text(text, *flags, name="é $1 #.CU")
    assert (result.stdout, result.stderr) == ("105 a, b", "")


def test_objects_archives_and_shared_libraries(run_text, tmp_path):
    def make(name, value, *flags):
        source = f"int {name}(void) {{ return {value}; }}"
        command = ["cc", "-x", "c", "-fPIC", "-", *flags]
        subprocess.run(command, input=source, text=True, cwd=tmp_path, check=True)

    def archive(value):
        make("two", value, "-c", "-o", "two.o")
        subprocess.run(["ar", "rcs", "libtwo.a", "two.o"], cwd=tmp_path, check=True)

    make("one", 1, "-c", "-o", "one.o")
    archive(2)
    make("four", 4, "-shared", "-o", "libfour.so")
    text = 'extern "C" int one(), two(), four();\nint main() { return one() + two() + four(); }\n'
    flags = ["one.o", "-L.", "-ltwo", "-l", "four"]
    assert run_text(text, *flags).returncode == 7
    archive(20)
    assert run_text(text, *flags).returncode == 25
    make("one", 10, "-c", "-o", "one.o")
    assert run_text(text, *flags).returncode == 34


@pytest.mark.parametrize("clang", CLANGS)
def test_each_error_is_shown_once_and_in_order(run_text, clang):
    text = (
        "#ifndef __CUDA_ARCH__\nint a = only_host;\n#endif\n"
        "__global__ void k() { in_both = 1; }\n"
        "#ifdef __CUDA_ARCH__\nint b = only_device;\n#endif\n"
    )
    result = run_text(text, env={"WARPLAB_CLANG": clang})
    assert result.returncode == result.report["exit_status"] == 121
    assert re.findall(r"^a\.cu:(\d+):\d+: error", result.stderr, re.MULTILINE) == ["2", "4", "6"]
    assert "\x1b" not in result.stderr
    assert "sm_80" not in result.stderr
    assert result.report["build_messages"] == result.stderr


def test_warnings_are_shown_again_from_the_cache(run_text):
    text = "__global__ void k(int *p) { int sum; *p = sum; }\n" + MAIN
    first, second = run_text(text), run_text(text)
    assert first.returncode == 0
    assert first.stderr.count("variable 'sum' is uninitialized") == 1
    assert second.stderr == first.stderr


@pytest.mark.parametrize(
    ("text", "flags", "message"),
    [
        ("", [], "has no main function"),
        ("int f();\nint main() { return f(); }\n", [], "a.cu:2: undefined reference to `f()'"),
        (MAIN, ["-labsent", "-Lnowhere"], "-L names nowhere, which is no folder"),
        ('#include "mine.h"\n', ["-Inowhere"], "-I names nowhere, which is no folder"),
        (MAIN, ["-std=c++99"], "invalid value 'c++99'"),
        ("int main() { return texture; }\n", [], "undeclared identifier 'texture'"),
    ],
)
def test_what_does_not_build_says_why(run_text, text, flags, message):
    result = run_text(text, *flags)
    assert result.returncode == 121
    assert result.stderr.count(message) == 1
    assert "test-cache" not in result.stderr


@pytest.mark.parametrize(
    ("line", "feature"),
    [
        ("#include <cusolverDn.h>", "cuSOLVER"),
        ("#include <curand_mtgp32_host.h>", "this part of cuRAND"),
        ("#include <cudnn.h>", "cuDNN"),
        ("void f() { cudaResourceViewDesc view; }", "this part of textures"),
        ("void f() { CUtensorMap map; }", "this part of the driver API"),
        ('extern "C" int cudnnCreate(); int x = cudnnCreate();', "cuDNN"),
    ],
)
def test_unsupported_features_are_refused_by_name(run_text, line, feature):
    result = run_text(f"\n{line}\n{MAIN}", "-lcublas")
    assert result.returncode == result.report["exit_status"] == 122
    assert re.match(rf".*a\.cu:2.*does not support {feature}", result.stderr)
    assert len(result.stderr.splitlines()) == 2


def test_a_toolkits_headers_are_never_used(run_text, tmp_path):
    toolkit = tmp_path / "cuda/include"
    (toolkit / "crt").mkdir(parents=True)
    (toolkit / "crt/host_config.h").write_text("")
    (toolkit / "cudnn.h").write_text("")
    (toolkit / "cuda_runtime.h").write_text("#error the toolkit's\n")
    assert run_text("#include <cuda_runtime.h>\n" + MAIN, "-I", toolkit).returncode == 0
    assert run_text("#include <cudnn.h>\n" + MAIN, env={"CPATH": toolkit}).returncode == 122
    assert run_text(f'#include "{toolkit}/cudnn.h"\n' + MAIN).returncode == 122
    assert run_text(f'#include "{toolkit}/cuda_runtime.h"\n' + MAIN).returncode == 122


def test_a_missing_old_or_unfit_clang_is_named(warplab, run_text, tmp_path):
    result = warplab.without(Path(CLANG).parent, "run", FOLDER / "copies.cu")
    assert result.returncode == 122
    assert "apt install clang-" in result.stderr
    shutil.copy("/bin/true", tmp_path / "clang-18")
    old = run_text(MAIN, env={"WARPLAB_CLANG": tmp_path / "clang-18"})
    assert old.returncode == 122 and "clang 19 or later is needed" in old.stderr
    (tmp_path / "wrapper").write_text("#!/bin/sh\necho 99.1.0\n")
    (tmp_path / "wrapper").chmod(0o755)
    unfit = run_text(MAIN, env={"WARPLAB_CLANG": tmp_path / "wrapper"})
    assert unfit.returncode == 122 and unfit.stderr.count("llvm-99-dev") == 1
    assert "names clang++-99, which was not" in run_text(MAIN, env={"WARPLAB_CLANG": 99}).stderr
