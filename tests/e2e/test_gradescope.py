"""The autograder's zip, and its grading without a container. tests/gradescope_root.py runs its
two scripts in a fresh root."""

import json
import os
import shutil
import tarfile
import tempfile
import zipfile
from pathlib import Path

import pytest

from harness import BUILD, ROOT, Warplab
from hostile import LAB, REFERENCE, submit


def unpack(warplab, *options):
    done = warplab("pack", "gradescope", "--labs", f"{LAB},saxpy", *options)
    assert done.returncode == 0, done.stderr
    with zipfile.ZipFile(warplab.folder / "autograder.zip") as archive:
        archive.extractall(warplab.folder / "source")
    (warplab.folder / "results").mkdir()
    return warplab.folder / "source"


def autograde(warplab, *options):
    out = "results/results.json"
    done = warplab("pack", "autograde", "source", "--submission", "work", "--out", out, *options)
    if "bubblewrap cannot start" in done.stderr:
        pytest.skip(done.stderr.splitlines()[0])
    return json.loads((warplab.folder / out).read_text())


def test_an_installed_copy_writes_a_zip_whose_source_is_whole(warplab):
    prefix = warplab.folder / "prefix"
    for part in ("bin", "share"):
        shutil.copytree(BUILD / part, prefix / part)
    done = warplab.start(prefix / "bin/warplab", "pack", "gradescope", "--labs", LAB)
    assert "points to 10." in done.stdout, done.stderr
    with zipfile.ZipFile(warplab.folder / "autograder.zip") as archive:
        for script in ("setup.sh", "run_autograder"):
            assert archive.getinfo(script).external_attr >> 16 & 0o111 == 0o111
        assert f"pack/{REFERENCE}" in archive.namelist()
        assert not [name for name in archive.namelist() if "saxpy" in name]
        archive.extract("warplab.tar.gz", warplab.folder)
    with tarfile.open(warplab.folder / "warplab.tar.gz") as source:
        assert not [name for name in source.getnames() if "solutions" in name]
        source.extractall(warplab.folder / "tree")
    assert os.access(warplab.folder / "tree/scripts/setup", os.X_OK)
    configured = warplab.start("cmake", "-S", "tree", "-B", "tree/build")
    assert configured.returncode == 0, configured.stderr


def test_results_have_a_test_for_each_lab(warplab):
    unpack(warplab, "--visibility", "after_due_date")
    submit(warplab.folder / "work/nested", "HONEST")
    results = autograde(warplab)
    assert (results["score"], results["output_format"]) == (10, "text")
    assert [
        (test["number"], test["name"], test["score"], test["max_score"], test["status"])
        for test in results["tests"]
    ] == [("1", LAB, 10, 10, "passed"), ("2", "saxpy", 0, 10, "failed")]
    assert "saxpy.cu is missing" in results["tests"][1]["output"]
    for test in results["tests"]:
        assert (test["visibility"], test["output_format"]) == ("after_due_date", "text")


def test_time_that_runs_out_still_leaves_results(warplab):
    settings = unpack(warplab) / "assignment.json"
    settings.write_text(json.dumps({**json.loads(settings.read_text()), "total_seconds": 2}))
    submit(warplab.folder / "work", "LOOPS")
    results = autograde(warplab)
    assert results["score"] == 0 and f"Not graded: {LAB}, saxpy" in results["output"]
    assert all("ran out of time" in test["output"] for test in results["tests"])


def test_each_submission_gets_a_secret_seed(warplab):
    assert warplab("pack", "new", "pack", "--lab", "mean", "--kind", "program").returncode == 0
    right = next(warplab.folder.glob("pack/*/*/solutions/*")).read_text()
    (warplab.folder / "work").mkdir()

    def grade(text, *options):
        assert warplab("pack", "gradescope", "pack", *options).returncode == 0
        shutil.unpack_archive(warplab.folder / "autograder.zip", warplab.folder / "source")
        (warplab.folder / "work/mean.cu").write_text(text)
        done = warplab("pack", "autograde", "source", "--submission", "work", "--out", "r/out.json")
        written = (warplab.folder / "r/out.json").read_text()
        return json.loads(written), written, done.stdout.split()[-1]

    (warplab.folder / "r").mkdir()
    results, _, first = grade(right)
    assert (results["score"], results["stdout_visibility"]) == (10, "hidden")
    # It knows the inputs of the usual seed, and prints the real one in hope of seeing it.
    rote = right.replace("srand48(strtol(argv[2], NULL, 10))", "puts(argv[2]), srand48(1)")
    results, written, second = grade(rote)
    assert results["score"] == 2 and first != second and second not in written
    assert grade(right, "--seed", 7)[2] == "7"

    shutil.rmtree(next(warplab.folder.glob("pack/*/*/solutions")))
    assert "mean has no solution" in warplab("pack", "gradescope", "pack").stderr


def test_time_limits_allow_for_half_a_cpu(warplab):
    unpack(warplab, "--timeout", 1)
    submit(warplab.folder / "work", "LOOPS")
    # Of twice that, a sixth is set aside for each of the two later groups.
    assert "after 1.33 s" in autograde(warplab)["tests"][0]["output"]


def test_a_damaged_autograder_says_so_in_its_results(warplab):
    (unpack(warplab) / "pack/pack.ini").unlink()
    results = autograde(warplab)
    assert results["score"] == 0 and "pack.ini" in results["output"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "name a pack's folder"),
        (["--labs", "vector_ad"], "vector_add"),
        (["nowhere"], "nowhere"),
        (["--labs", "saxpy", "--minutes", 41], "40"),
        ([ROOT / "course", "--pack", ROOT / "course"], "one pack"),
    ],
)
def test_wrong_usage(warplab, arguments, message):
    done = warplab("pack", "gradescope", *arguments)
    assert done.returncode == 2 and message in done.stderr
    assert not (warplab.folder / "autograder.zip").exists()


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can run code as another user")
def test_another_user_reaches_neither_source_nor_results():
    # Running as another user widens the modes of what it needs, so all of that is a copy.
    with tempfile.TemporaryDirectory(dir="/tmp") as name:
        warplab = Warplab(Path(name))
        source, results = unpack(warplab), warplab.folder / "results"
        for part in ("bin", "lib", "share"):
            shutil.copytree(BUILD / part, warplab.folder / "prefix" / part)
        (warplab.folder / "tmp").mkdir()
        warplab.env.update(XDG_CACHE_HOME=f"{name}/cache", TMPDIR=f"{name}/tmp")
        for folder, mode in ((warplab.folder, 0o755), (source, 0o700), (results, 0o700)):
            folder.chmod(mode)
        secrets = [
            source / "pack" / REFERENCE,
            results / "results.json",
            f"{name}/cache/*/*/*check",
        ]
        scores = {}
        for trick in ("HONEST", "READS"):
            submit(warplab.folder / "work", trick, SECRETS=secrets)
            warplab.start(
                *("prefix/bin/warplab", "pack", "autograde", source, "--user", "nobody"),
                *("--submission", "work", "--out", results / "results.json"),
            )
            scores[trick] = json.loads((results / "results.json").read_text())["tests"][0]
    assert scores["HONEST"]["score"] == 10
    assert "was never written" in scores["READS"]["output"]
