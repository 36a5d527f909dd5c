"""The command line itself: help, mistakes, devices and doctor."""

import json
import re
from pathlib import Path

import pytest

from harness import CLANG, ORACLE


def test_version(warplab):
    assert re.fullmatch(r"warplab \d+\.\d+\.\d+\n", warplab("--version").stdout)


def test_every_command_has_its_own_help(warplab):
    commands = re.findall(r"^  (\w+) ", warplab("--help").stdout, re.MULTILINE)
    assert {"run", "devices", "doctor"} <= set(commands)
    for command in commands:
        result = warplab(command, "--help")
        assert result.returncode == 0
        assert result.stdout.startswith(f"Usage: warplab {command}")
        assert warplab("help", command).stdout == result.stdout


def test_a_long_option_leaves_its_help_in_the_column(warplab):
    options = warplab("pack", "new", "--help").stdout.partition("Options:\n")[2].splitlines()
    assert options[0].index("the lab's name") == options[2].index("what students write")


def test_the_titles_of_labs_line_up(warplab):
    labs = json.loads(warplab("list", "--json", "-").stdout)["labs"]
    rows = [row for row in warplab("list").stdout.splitlines() if row.startswith((" ", ">"))]
    assert len({row.rindex(lab["title"]) for row, lab in zip(rows, labs, strict=True)}) == 1


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("", "Usage: warplab COMMAND"),
        ("rnu a.cu", "did you mean `warplab run`?"),
        ("a.cu", "did you mean `warplab run a.cu`?"),
        ("xyzzy", "unknown command 'xyzzy'"),
        ("--verison", "did you mean `warplab --version`?"),
        ("run", "too few arguments"),
        ("run a.cu --profle", "did you mean --profile?"),
        ("run a.cu --size 3", "unknown option '--size'; if it is for the program, put it after --"),
        ("run a.cu --threads 0", "--threads takes a whole number from 1 to"),
        ("run a.cu --threads=2x", "not '2x'"),
        ("run a.cu --seed -1", "not '-1'"),
        ("run a.cu --seed 99999999999999999999", "--seed takes a whole number"),
        ("run a.cu --timeout nan", "positive number of seconds"),
        ("run a.cu --gpu fake", "--gpu takes virtual|real"),
        ("run a.cu --json", "--json needs a value"),
        ("run a.cu --json --profile", "--json needs a value"),
        ("run a.cu --no-check=1", "takes no value"),
        ("run a.cu --device h1000", "unknown device 'h1000'; the devices are h100, "),
        ("run a.cu --gpu real --profile", "--profile is for the virtual GPU"),
        ("run a.cu --json -", "standard output is the program's"),
        ("run a.cu --json absent/r.json", "there is no folder absent"),
        ("run --json a.cu a.cu", "would overwrite a.cu"),
        ("run a.cu --html A.CUH", "would overwrite A.CUH"),
        ("build saxpy --solution -o a.h", "-o would overwrite a.h"),
        ("build saxpy --solution -o Makefile", "would overwrite Makefile"),
        ("pack gradescope --labs saxpy --out a.cu", "--out would overwrite a.cu"),
        ("run absent.cu", "cannot read absent.cu: No such file"),
        ("run a.cu folder.cu", "folder.cu is a folder"),
        ("run a.cu a.h", "a header is only #included"),
        ("devices extra", "unexpected argument 'extra'"),
        ("devices --device nope", "unknown device 'nope'"),
    ],
)
def test_wrong_usage_names_its_cause(warplab, tmp_path, arguments, message):
    (tmp_path / "a.cu").write_text("int main() {}\n")
    (tmp_path / "a.h").write_text("")
    (tmp_path / "folder.cu").mkdir()
    result = warplab(*arguments.split())
    assert (result.returncode, result.stdout) == (2, "")
    assert message in result.stderr
    assert (tmp_path / "a.cu").read_text() == "int main() {}\n"


def test_devices_gives_the_cards_figures(warplab):
    recorded = (ORACLE / "device_properties.expected").read_text()
    document = json.loads(warplab("devices", "--json", "-").stdout)
    (device,) = document["devices"]
    assert (document["format"], document["gpu"]) == (1, "virtual")
    assert device["name"] in recorded
    for key, name in [
        ("multiprocessors", "multiProcessorCount"),
        ("memory_bytes", "totalGlobalMem"),
        ("l2_bytes", "l2CacheSize"),
        ("shared_bytes_per_block_opt_in", "sharedMemPerBlockOptin"),
    ]:
        assert re.search(rf"{name}\W+{device[key]}\b", recorded)
    assert re.search(r"Multiprocessors +132\n", warplab("devices").stdout)


def test_devices_says_which_figures_were_not_checked(warplab):
    text = warplab("devices", "--device", "T4").stdout
    assert re.search(r"Compute capability +7\.5\n", text)
    assert "not checked on a card" in text


def test_doctor_runs_a_kernel(warplab):
    result = warplab("doctor", "--json", "-")
    document = json.loads(result.stdout)
    assert result.returncode == 0
    assert document["virtual"]
    assert {check["name"]: check["ok"] for check in document["checks"]}["virtual kernel"]


def test_doctor_says_how_to_get_what_is_missing(warplab, tmp_path):
    empty = dict.fromkeys(["PATH", "CUDA_HOME", "ROCM_PATH"], tmp_path)
    result = warplab.without(Path(CLANG).parent, "doctor", env={**empty, "WARPLAB_CLANG": ""})
    assert result.returncode == 122
    assert "apt install clang" in result.stdout
    assert "apt install binutils" in result.stdout
