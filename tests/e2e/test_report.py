"""From a real program to the report: host lines, file names, and PTX that users wrote."""

import os

import pytest

from harness import PROGRAMS, marked_lines

HOST_LINES = PROGRAMS / "report/host_lines.cu"
INLINE_ASM = PROGRAMS / "report/inline_asm.cu"


def test_a_host_call_is_placed_at_the_users_own_line(warplab):
    result = warplab.run(HOST_LINES)
    places = [found["locations"][0] for found in result.findings()]
    assert {place["file"] for place in places} == {str(HOST_LINES)}, result.stderr
    assert sorted(place["line"] for place in places) == marked_lines(HOST_LINES, "// BUG")
    assert [found["count"] for found in result.findings()] == [1, 1, 1, 1, 50000, 1]
    assert result.stderr.endswith("\nwarplab: 6 errors\n")


@pytest.mark.parametrize(
    ("given", "shown"),
    [("./sub/../a b é.cu", "./sub/../a b é.cu"), (os.fsdecode(b"caf\xe9.cu"), "café.cu")],
    ids=["utf-8", "latin-1"],
)
def test_files_keep_the_names_given(warplab, given, shown):
    (warplab.folder / "sub").mkdir()
    (warplab.folder / "sub/fail.h").write_text("inline void fail() { cudaSetDevice(7); }\n")
    (warplab.folder / given).write_bytes(
        b'\xef\xbb\xbf#include "sub/fail.h"\r\nint main() {\r\n'
        b"\tfail();\r\n\tcudaSetDevice(8); // caf\xe9\r\n}\r\n"
    )
    result = warplab.run(given)
    places = [found["locations"][0] for found in result.findings()]
    assert [(place["file"], place["line"]) for place in places] == [("sub/fail.h", 1), (shown, 4)]
    assert "\n4 |     cudaSetDevice(8); // café\n  |     ^^^^^^^^^^^^^^^^^ " in result.stderr


def test_inline_ptx_has_its_own_scopes(warplab):
    result = warplab.run(INLINE_ASM)
    assert (result.returncode, result.stdout) == (0, "10 36 0.5\n"), result.stderr


def test_an_unknown_instruction_is_refused_only_when_its_kernel_is_launched(warplab):
    result = warplab.run(INLINE_ASM, args=["sample"])
    assert result.returncode == 122, result.stderr
    (refusal,) = result.report["unsupported"]
    assert "tex.1d.v4.f32.s32" in refusal["message"]
    assert [refusal["locations"][0]["line"]] == marked_lines(INLINE_ASM, "tex.1d")


def test_faulty_inline_ptx_is_reported_at_its_line(warplab):
    (warplab.folder / "typo.cu").write_text(
        '__global__ void k() {\n  asm volatile("bra nowhere;");\n}\nint main() { k<<<1, 1>>>(); }\n'
    )
    result = warplab.run("typo.cu")
    assert result.returncode == 122
    assert "`nowhere` is not declared\n --> typo.cu:2:3\n" in result.stderr
