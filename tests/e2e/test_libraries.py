"""Thrust, CUB and libcu++, from the system's packages."""

import subprocess
from pathlib import Path

import pytest

from harness import PROGRAMS, WARPLAB, marked_lines

FOLDER = PROGRAMS / "libraries"


def test_thrust_and_cub_agree_with_the_cxx_library(warplab):
    source = FOLDER / "algorithms.cu"
    result = warplab.run(source)
    assert result.stdout == "done\n", result.stderr
    assert result.report["findings"] == []
    (finding,) = warplab.run(source, args=["bug"]).findings()
    place = finding["locations"][0]
    assert (place["file"], [place["line"]]) == (str(source), marked_lines(source, "// BUG"))


@pytest.mark.skipif(not Path("/usr/include/cuda/atomic").exists(), reason="no libcu++-dev")
@pytest.mark.parametrize(
    ("name", "expected"), [("atomics", "192 63 128 128\n"), ("barriers", "190 64\n")]
)
def test_libcudacxx(warplab, name, expected):
    result = warplab.run(FOLDER / f"{name}.cu")
    assert result.stdout == expected, result.stderr
    assert result.report["findings"] == []


@pytest.mark.parametrize(
    ("header", "package"), [("thrust/sort.h", "libthrust-dev"), ("cub/cub.cuh", "libcub-dev")]
)
def test_a_missing_package_is_named(warplab, header, package):
    hide = ["bwrap", "--dev-bind", "/", "/", "--tmpfs", f"/usr/include/{header.split('/')[0]}"]
    if subprocess.run([*hide, "true"], check=False).returncode:
        pytest.skip("bubblewrap cannot hide the package here")
    source = warplab.folder / "a.cu"
    source.write_text(f"#include <{header}>\nint main() {{}}\n")
    command = [*hide, WARPLAB, "run", source]
    done = subprocess.run(command, env=warplab.env, capture_output=True, text=True, check=False)
    assert done.returncode == 122, done.stderr
    assert done.stderr.startswith(f"{source}:1:")
    assert f"apt install {package}" in done.stderr
