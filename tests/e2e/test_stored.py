"""The frozen samples of tests/stored open whole."""

import json
import shutil

import pytest

from harness import ROOT

FROZEN = ROOT / "tests/stored/format1"


@pytest.fixture(autouse=True)
def samples(warplab):
    shutil.copytree(FROZEN, warplab.folder, dirs_exist_ok=True)


def labs(warplab, *arguments, **options):
    result = warplab(*arguments, "--json", "-", **options)
    assert result.returncode == 0, result.stdout + result.stderr
    return json.loads(result.stdout)["labs"]


def test_a_workspace_keeps_its_files_and_progress(warplab):
    folder = warplab.folder / "workspace"
    assert [lab["name"] for lab in labs(warplab, "list", cwd=folder) if lab["done"]] == [
        "occupancy"
    ]
    hints = warplab("hint", cwd=folder).stdout
    assert hints.startswith("saxpy\n") and "Hint 3 of" in hints
    assert labs(warplab, "check", "occupancy", cwd=folder)[0]["passed"]
    for path in FROZEN.glob("workspace/*/*/*.cu"):
        assert (warplab.folder / path.relative_to(FROZEN)).read_bytes() == path.read_bytes()


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_progress_that_an_editor_saved_still_counts(warplab, encoding):
    folder = warplab.folder / "workspace"
    (folder / ".warplab/progress/occupancy.done").write_text("yes \r\n", encoding)
    assert sum(lab["done"] for lab in labs(warplab, "list", cwd=folder)) == 1


def test_a_workspace_finds_its_own_pack_and_dialect(warplab):
    folder = warplab.folder / "own_workspace"
    settings = folder / ".warplab/workspace.json"
    assert "workspace.json" in warplab("list", cwd=folder).stderr
    settings.write_text(settings.read_text().replace("PACK", str(warplab.folder / "pack")))
    assert [(lab["file"], lab["done"]) for lab in labs(warplab, "list", cwd=folder)] == [
        ("1_functions/twice/twice.hip", False),
        ("2_programs/half/half.hip", False),
        ("2_programs/greet", True),
    ]
    assert "on an AMD card, a wave at a time" in warplab("lesson", "twice", cwd=folder).stdout
    assert "Hint 1 of 2: First" in warplab("hint", "twice", cwd=folder).stdout


def test_a_pack_gives_the_same_points(warplab):
    verdicts = labs(warplab, "check", "--all", "--pack", "pack", "--solution", "--points")
    assert [{group["name"]: group["points"] for group in lab["groups"]} for lab in verdicts] == [
        {"one block": 2.5, "several": 5},
        {"reading": 3, "absent": 1},
        {"program": 1, "test": 1},
    ]


def test_stored_results_merge_into_the_same_gradebook(warplab):
    out = warplab.folder / "graded"
    (out / "grades.csv").unlink()
    options = ["--pack", "pack", "--labs", "twice,greet", "--seed", 7, "--merge"]
    result = warplab("grade", "class", "--out", out, *options)
    assert result.returncode == 0, result.stderr
    assert (out / "grades.csv").read_bytes() == (FROZEN / "graded/grades.csv").read_bytes()
    for student in json.loads((out / "grades.json").read_text())["students"]:
        for lab in student["labs"]:
            path = FROZEN / "graded/results" / student["student"] / f"{lab['name']}.json"
            assert lab.items() >= json.loads(path.read_text()).items()
    assert "<mark>out[i]</mark>" in (out / "students/bob.html").read_text()
