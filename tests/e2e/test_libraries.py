"""Thrust, CUB and libcu++, from the CCCL that comes with warplab."""

import pytest

from harness import PROGRAMS, marked_lines

FOLDER = PROGRAMS / "libraries"


def test_thrust_and_cub_agree_with_the_cxx_library(warplab):
    source = FOLDER / "algorithms.cu"
    result = warplab.run(source)
    assert result.stdout == "done\n", result.stderr
    assert result.report["findings"] == []
    (finding,) = warplab.run(source, args=["bug"]).findings()
    place = finding["locations"][0]
    assert (place["file"], [place["line"]]) == (str(source), marked_lines(source, "// BUG"))
    (race,) = warplab.run(source, args=["scatter", "twice"]).findings()
    assert "names each place once" in race["help"]


@pytest.mark.parametrize(
    ("name", "expected"), [("atomics", "192 63 128 128\n"), ("barriers", "190 64\n")]
)
def test_libcudacxx(warplab, name, expected):
    result = warplab.run(FOLDER / f"{name}.cu")
    assert result.stdout == expected, result.stderr
    assert result.report["findings"] == []


def test_the_hosts_compiler_finds_the_same_cccl(warplab):
    text = "#include <thrust/host_vector.h>\nstatic_assert(THRUST_MAJOR_VERSION == 3);\n"
    (warplab.folder / "a.cpp").write_text(text)
    result = warplab("exec", "--", "nvcc", "-c", "a.cpp")
    assert (result.returncode, result.stderr) == (0, "")
