"""The Circle of Life as a program: its grids, its animation, and what it says to bad input."""

import re
import struct
import subprocess

import pytest

from harness import LABS, ROOT

ORACLE = ROOT / "tests/oracle/circle_of_life/reference_67_45_7_5_1_1.txt"
ORACLE_FLAGS = ["--width", "67", "--height", "45", "--seed", "7"]


@pytest.fixture(scope="module")
def workspace(module_warplab):
    assert module_warplab("init", "w").returncode == 0
    folder = module_warplab.folder / "w"
    subprocess.run(["make", "serial"], cwd=folder, env=module_warplab.env, check=True)
    return folder


@pytest.fixture
def serial(workspace, tmp_path):
    def run(*flags):
        command = [workspace / "circle_of_life", *map(str, flags)]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)

    return run


def count_frames(gif):
    at, frames = 13 + 3 * (2 << (gif[10] & 7)), 0
    while gif[at] != ord(";"):
        frames += gif[at] == ord(",")
        at += 11 if gif[at] == ord(",") else 2
        while gif[at]:
            at += gif[at] + 1
        at += 1
    return frames


def test_serial_reproduces_the_oracle(serial, tmp_path):
    assert serial(*ORACLE_FLAGS).returncode == 0
    assert {path.name for path in tmp_path.iterdir()} == {ORACLE.name, "simulation.gif"}
    assert (tmp_path / ORACLE.name).read_bytes() == ORACLE.read_bytes()
    gif = (tmp_path / "simulation.gif").read_bytes()
    assert struct.unpack("<6sHH", gif[:10]) == (b"GIF89a", 67 * 12, 45 * 12)
    assert count_frames(gif) == 51


@pytest.mark.parametrize("lab", ["circle_of_life", "circle_of_life_overlap"])
def test_virtual_gpu_reproduces_the_oracle(warplab, lab):
    result = warplab.run(lab, "--solution", args=[*ORACLE_FLAGS, "--no-gif"])
    assert (result.returncode, result.report["findings"]) == (0, [])
    assert result.stdout.endswith("Circle of Life PASSED\n")
    assert (warplab.folder / ORACLE.name).read_bytes() == ORACLE.read_bytes()
    assert not (warplab.folder / "simulation.gif").exists()


@pytest.mark.parametrize(("width", "height"), [(1, 1), (2, 5), (130, 3)])
def test_overlap_draws_what_the_cpu_draws(warplab, serial, width, height):
    flags = ["--width", width, "--height", height, "--seed", 3, "--steps", 5, "--weights", 3, 1, 2]
    assert serial(*flags).returncode == 0
    gif = warplab.folder / "simulation.gif"
    expected = gif.read_bytes()
    gif.unlink()
    flags += ["--verify", f"reference_{width}_{height}_3_3_1_2.txt"]
    result = warplab.run("circle_of_life_overlap", "--solution", args=flags)
    assert result.stdout.endswith("Verification OK\n")
    assert gif.read_bytes() == expected


def test_wrong_port_leaves_no_reference(warplab):
    wrong = LABS["circle_of_life"] / "wrong/has_edges.cu"
    result = warplab.run("circle_of_life", "--file", wrong, args=[*ORACLE_FLAGS, "--no-gif"])
    assert result.returncode == 1
    assert result.stdout.endswith("Circle of Life FAILED\n")
    assert not (warplab.folder / ORACLE.name).exists()


def test_seed_is_random_and_printed(warplab):
    def seed(*options):
        flags = ["--no-gif", "--steps", 0]
        result = warplab.run("circle_of_life", "--solution", *options, args=flags)
        return re.search(r"seed (\d+)", result.stdout)[1]

    assert seed() != seed()
    assert seed("--seed", 9) == "9"


def test_without_giflib_only_the_animation_is_missing(warplab, workspace):
    (warplab.folder / "gif_lib.h").write_text("#error giflib is not installed\n")
    copy = warplab.folder / "w"
    subprocess.run(["cp", "-a", workspace, copy], check=True)
    subprocess.run(["make", "serial", f"CPPFLAGS=-I{warplab.folder}"], cwd=copy, check=True)
    program = [copy / "circle_of_life", *ORACLE_FLAGS, "--verify", ORACLE]
    refused = subprocess.run(program, cwd=copy, capture_output=True, text=True, check=False)
    assert refused.returncode == 1
    assert "libgif-dev" in refused.stderr
    subprocess.run([*program, "--no-gif"], cwd=copy, check=True)


@pytest.mark.parametrize(("awaited", "passes"), [("now", True), ("next", False)])
def test_overlap_by_events(warplab, awaited, passes):
    (reference,) = LABS["circle_of_life_overlap"].glob("solutions/1_*.cu")
    text = reference.read_text()
    for old, new in {
        "*frames[2];": "*frames[2]; cudaEvent_t e[2]; for (auto &x : e) cudaEventCreate(&x);",
        "CHECK(cudaStreamSynchronize(0));": "",
        "DeviceToHost));": "DeviceToHost)); cudaEventRecord(e[next]);",
        "encode(frames[now]);": f"cudaEventSynchronize(e[{awaited}]); encode(frames[now]);",
        "encode(frames[steps % 2]);": "cudaDeviceSynchronize(); encode(frames[steps % 2]);",
    }.items():
        assert old in text
        text = text.replace(old, new)
    (warplab.folder / "events.cu").write_text(text)
    result = warplab("check", "circle_of_life_overlap", "--file", "events.cu")
    assert ("PASSED" if passes else "the GPU stands idle") in result.stdout


VERIFY_FILES = {
    "crlf": (lambda text: text.replace("\n", "\r\n") + "\r\n \n", "Verification OK"),
    "cr": (lambda text: text.replace("\n", "\r"), "Verification OK"),
    "crlf_lines": (lambda text: text.replace("\n", "\r\n")[:1000], "it ends in line 4"),
    "trimmed": (lambda text: "\ufeff" + text.replace(" \n", "\n").strip(), "Verification OK"),
    "differs": (lambda text: text.replace("1 100", "1 99", 1), "row 0, column 2"),
    "empty": (lambda text: "", "too short: it has 0 rows"),
    "cut": (lambda text: text[:1000], "too short: it ends in line 4"),
    "few_rows": (lambda text: text.split("\n", 1)[1], "it has 44 rows, but --height is 45"),
    "more_rows": (lambda text: text + text, "more than 45 rows"),
    "wide": (lambda text: "0 0 " + text, "68 cells, but --width is 67"),
    "state": (lambda text: "3" + text[1:], "the state in column 0 is not 0, 1 or 2"),
    "level": (lambda text: text.replace("100", "256", 1), "is not a number from 0 to 255"),
}


@pytest.mark.parametrize("name", VERIFY_FILES)
def test_verify(serial, tmp_path, name):
    change, expected = VERIFY_FILES[name]
    (tmp_path / "grid").write_bytes(change(ORACLE.read_text()).encode())
    result = serial(*ORACLE_FLAGS, "--no-gif", "--verify", "grid")
    assert expected in result.stdout + result.stderr
    assert result.returncode == (expected != "Verification OK")
    assert [path.name for path in tmp_path.iterdir()] == ["grid"]


@pytest.mark.parametrize(
    ("flags", "status", "expected"),
    [
        ("--width 0", 2, "--width takes a whole number from 1 to"),
        ("--steps 5x", 2, "not '5x'"),
        ("--seed -1", 2, "--seed takes a whole number from 0 to 4294967295"),
        ("--height", 2, "--height needs a number"),
        ("--weights 1 2 --no-gif", 2, "--weights needs three numbers"),
        ("--weights 0 0 0", 2, "all 0"),
        ("--width 400000 --height 400000", 2, "cells that a world can have"),
        ("--width 70000 --height 1", 2, "give --no-gif"),
        ("--gif", 2, "there is no option '--gif'"),
        ("--verify nowhere", 1, "cannot read nowhere: No such file"),
        ("--verify .", 1, "cannot read .: Is a directory"),
    ],
)
def test_bad_flags(serial, tmp_path, flags, status, expected):
    result = serial(*flags.split())
    assert (result.returncode, result.stdout) == (status, "")
    assert expected in result.stderr
    assert list(tmp_path.iterdir()) == []
