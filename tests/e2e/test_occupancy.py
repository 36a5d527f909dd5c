"""`warplab occupancy`, against CUDA's calculator and textbook arithmetic."""

import csv
import json

import pytest

from harness import ORACLE

TEXTBOOK = "--sm-threads 2048 --sm-blocks 32 --sm-registers 65536 --sm-shared 65536"


def solve(warplab, arguments):
    result = warplab("occupancy", *arguments.split(), "--json", "-")
    assert result.returncode == 0, result.stderr
    return json.loads(result.stdout)


def test_every_row_of_cudas_calculator(warplab):
    rows = list(csv.DictReader((ORACLE / "occupancy.csv").read_text().splitlines()))
    assert len(rows) == 300
    for row in rows:
        arguments = "--device {arch} --threads {threads} --registers {registers}"
        answer = solve(warplab, (arguments + " --shared {shared_bytes}").format(**row))
        assert answer["blocks_per_sm"] == int(row["blocks_per_sm"]), row
        assert all(other["occupancy"] > answer["occupancy"] for other in answer["suggestions"]), row
        assert answer["blocks_per_sm"] or answer["suggestions"], row


def test_textbook_problem(warplab):
    problem = f"{TEXTBOOK} --threads 256 --registers 40 --shared 8192"
    answer = solve(warplab, problem)
    assert (answer["format"], answer["blocks_per_sm"], answer["warps_per_sm"]) == (1, 6, 48)
    assert (answer["occupancy"], answer["limiters"]) == (0.75, ["registers"])
    assert answer["limits"] == {"threads": 8, "registers": 6, "shared": 8, "blocks": 32}
    text = warplab("occupancy", *problem.split()).stdout
    assert "65536 per SM / (1280 x 8 = 10240 per block)" in text
    assert "6 blocks per SM = 48 of 64 warps = 75 % occupancy, limited by registers." in text
    assert "36 registers per thread (now 40): 7 blocks, 87.5 %" in text
    assert "32 registers per thread (now 40): 8 blocks, 100 %" in text
    assert solve(warplab, problem + " --warp-size 64")["warps_per_sm"] == 24


def test_limits_that_a_problem_leaves_out_do_not_count(warplab):
    answer = solve(warplab, "--sm-threads 1536 --sm-blocks 8 --threads 64")
    assert answer["limits"] == {"threads": 24, "registers": None, "shared": None, "blocks": 8}


def test_amd_is_explained_in_its_own_words(warplab):
    text = warplab("occupancy", "--device", "gfx942", "--threads", 256, "--registers", 97).stdout
    assert "97 registers round up to 104" in text
    assert "4 blocks per CU = 16 of 32 waves = 50 % occupancy" in text
    assert "96 registers per thread (now 97): 5 blocks" in text


def test_a_kernel_that_cannot_launch(warplab):
    answer = solve(warplab, "--device h100 --threads 1024 --registers 65")
    assert (answer["blocks_per_sm"], answer["limiters"]) == (0, ["registers"])
    assert answer["suggestions"][0]["registers"] == 64


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("--device h300 --threads 32 --registers 32", "unknown device 'h300'"),
        ("--device h100 --registers 32", "--threads is missing"),
        ("--device h100 --threads 32", "--registers is missing"),
        ("--device h100 --threads 0 --registers 32", "--threads takes a whole number"),
        ("--device h100 --sm-threads 64 --threads 32", "not both"),
        ("--sm-threads 64 --threads 32 --registers 8", "--sm-registers"),
        ("--sm-threads 100 --threads 32", "multiple"),
    ],
)
def test_wrong_usage_names_its_cause(warplab, arguments, cause):
    result = warplab("occupancy", *arguments.split())
    assert (result.returncode, result.stdout) == (2, "")
    assert cause in result.stderr
