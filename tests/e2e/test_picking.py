"""Which of a student's files is judged, and that `check` and `grade` agree on it."""

import json
import os
import shutil
import zipfile

import pytest

from harness import LABS

SCALE = "pack/1_labs/01_scale"


@pytest.fixture(scope="module")
def made(module_warplab):
    for name, kind in [("scale", "function"), ("mean", "program"), ("heat", "make")]:
        assert module_warplab("pack", "new", "pack", "--lab", name, "--kind", kind).returncode == 0
    (module_warplab.folder / SCALE / "given.h").write_text("#pragma once\nenum { GIVEN };\n")
    return module_warplab.folder


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


def grade(warplab, made, lab, status=0):
    """Each student's points and judged file, and the warnings about each."""
    done = warplab("grade", "class", "--pack", made / "pack", "--labs", lab, "--out", "out")
    assert done.returncode == status, done.stderr
    report = json.loads((warplab.folder / "out/grades.json").read_text())
    results = {one["student"]: one["labs"][0] for one in report["students"]}
    told = {name: " ".join(w for w in report["warnings"] if w.startswith(name)) for name in results}
    return {name: (one["points"], one["file"]) for name, one in results.items()}, told


def test_versions_and_other_names(warplab, made):
    right = next((made / SCALE).glob("solutions/*")).read_text()
    starter, broken = (made / SCALE / "scale.cu").read_text(), "#error\n" + right
    files = {
        "plain/scale.cu": right,
        "plain/scale (1).cu": broken,
        "suffix/scale.cu": broken,
        "suffix/scale-1.cu": right,
        "older/scale-1.cu": right,
        "older/scale.cu": broken,
        "final/scale.cu": starter,
        "final/Scale_final.cu": right,
        "lone/hw3.cu": right,
        "text/scale.cu.txt": right,
        "other/mean.cu": right,
        "copies/scale.cu": right,
        "copies/sent/scale.cu": right,
        "copies/backups/scale/scale.1.cu": broken,
        "copies/scale.cu~": broken,
        "copies/try.cu": "int main() { scale(0, 0, 0, 0); }",
    }
    write(warplab.folder / "class", files)
    os.utime(warplab.folder / "class/older/scale-1.cu", (1e9, 1e9))
    with zipfile.ZipFile(warplab.folder / "class/zipped.zip", "w") as archive:
        archive.writestr(zipfile.ZipInfo("scale-1.cu", (2020, 1, 1, 0, 0, 0)), broken)
        archive.writestr(zipfile.ZipInfo("scale.cu", (2020, 1, 3, 0, 0, 0)), right)
    judged, told = grade(warplab, made, "scale")
    assert judged == {
        "plain": (10, "scale.cu"),
        "suffix": (10, "scale-1.cu"),
        "older": (0, "scale.cu"),
        "final": (10, "Scale_final.cu"),
        "lone": (10, "hw3.cu"),
        "text": (10, "scale.cu.txt"),
        "other": (0, None),
        "copies": (10, "scale.cu"),
        "zipped": (10, "zipped/scale.cu"),
    }
    assert "scale (1).cu" in told["plain"] and "scale-1.cu" in told["older"]
    assert {name for name in told if not told[name]} == {"copies"}


def test_another_labs_own_file_is_no_candidate(warplab):
    starters = [LABS[lab] / f"{lab}.cu" for lab in ("matmul_tiled", "vector_add")]
    both = "".join(path.read_text() for path in starters)  # so that it resembles either
    write(warplab.folder, {"class/ann/matmul_tiled.cu": both})
    done = warplab("grade", "class", "--labs", "vector_add", "--out", "out")
    assert (done.returncode, "may be meant" in done.stderr) == (0, False), done.stderr


def test_versions_of_a_folder(warplab, made):
    right = next(made.glob("pack/*/*heat/solutions/*/step.cu")).read_text()
    files = {
        "again/step.cu": "#error\n",
        "again/step (1).cu": right,
        "text/step.cu.txt": right,
        "lone/hw3.cu": right,
    }
    write(warplab.folder / "class", files)
    judged, told = grade(warplab, made, "heat")
    assert judged == {
        "again": (10, "step (1).cu"),
        "text": (10, "step.cu.txt"),
        "lone": (10, "hw3.cu"),
    }
    assert all(told.values())


def test_check_and_grade_agree_on_headers(warplab, made):
    assert warplab("init", "w", "--pack", made / "pack").returncode == 0
    workspace = warplab.folder / "w"
    right = next((made / SCALE).glob("solutions/*")).read_text()
    (workspace / "1_labs/scale/given.h").write_text("#pragma once\nenum { GIVEN, MINE };\n")
    heads = {
        "relative": '#include ".././../harness//checked.h"\n#include "../scale/given.h"\n'
        '#include "given.h"\nint use = GIVEN;\n',
        "absolute": f'#include "{workspace}/harness/checked.h"\n',
        "macro": '#define PATH "../../harness/checked.h"\n#include PATH\n',
        "changed": '#include "given.h"\nint use = MINE;\n',
    }
    checked = {}
    for name, head in heads.items():
        text = head + right.replace('#include "checked.h"', "")
        write(warplab.folder, {f"class/{name}/scale.cu": text, "w/1_labs/scale/scale.cu": text})
        done = warplab("check", "scale", cwd=workspace)
        checked[name] = 10 * (done.returncode == 0)
    assert "your given.h differs" in done.stdout
    assert checked == {"relative": 10, "absolute": 10, "macro": 10, "changed": 0}
    elsewhere = ("--pack", made / "pack", "--file", "class/relative/scale.cu")
    assert warplab("check", "scale", *elsewhere).returncode == 0
    shutil.move(workspace, warplab.folder / "gone")
    judged, _ = grade(warplab, made, "scale")
    assert {name: points for name, (points, _) in judged.items()} == checked


def test_an_override_names_the_file(warplab, made):
    right = next((made / SCALE).glob("solutions/*")).read_text()
    files = {"ann/scale.cu": "#error", "ann/hw/notes.txt": right, "bob/scale.cu": "#error"}
    write(warplab.folder / "class", files)
    grade(warplab, made, "scale")
    overrides = "student,lab,file\nann,scale,notes.txt\nbob,scale,mistyped.cu\n"
    (warplab.folder / "out/overrides.csv").write_text(overrides)
    judged, told = grade(warplab, made, "scale", status=1)
    assert judged == {"ann": (10, "hw/notes.txt"), "bob": (None, None)}
    assert "mistyped.cu is missing" in told["bob"]
