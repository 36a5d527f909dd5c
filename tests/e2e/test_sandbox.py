"""`warplab grade` against submissions that misbehave. Each passes only if its trick works."""

import json
import os
import shutil
import socket
import tempfile
import uuid
from pathlib import Path

import pytest

from harness import BUILD, ROOT, WARPLAB, Warplab
from hostile import LAB, REFERENCE, submit

NOBODY = 65534
SOLUTION = ROOT / "course" / REFERENCE
SOLUTIONS_LINE = "Neighbouring threads take neighbouring elements"  # its third


def grade(warplab, *options, command=(WARPLAB,), lab=LAB, env=None):
    """Grades the folder `class`, and returns each student's result."""
    done = warplab.start(
        *command, "grade", "class", "--labs", lab, "--out", "out", *options, env=env
    )
    if "bubblewrap cannot start" in done.stderr:
        pytest.skip(done.stderr.splitlines()[0])
    assert done.returncode == 0, done.stderr
    students = json.loads((warplab.folder / "out/grades.json").read_text())["students"]
    return {student["student"]: student["labs"][0] for student in students}


def is_running(mark):
    for path in Path("/proc").glob("[0-9]*/cmdline"):
        try:
            if mark.encode() in path.read_bytes():
                return True
        except OSError:
            pass
    return False


class Classroom:
    def __init__(self, warplab):
        self.warplab, self.folder = warplab, warplab.folder
        self.mark = f"nap-{uuid.uuid4().hex}"
        self.listener = socket.create_server(("127.0.0.1", 0))
        self.listener.setblocking(False)
        self.home = self.folder / "home"
        self.home.mkdir()
        (self.home / "diary").write_text("private")
        self.victim = self.folder / f"class/HONEST/{LAB}.cu"
        self.env = {"HOME": self.home, "GRADERS_SECRET": "1", "TMPDIR": self.folder / "tmp"}
        self.env["TMPDIR"].mkdir()

    def enrol(self, *tricks, solution=SOLUTION):
        cache = Path(self.warplab.env["XDG_CACHE_HOME"]) / "warplab"
        secrets = [
            solution,
            BUILD / "share/warplab/course" / REFERENCE,
            self.victim,
            self.home / "*",
            self.folder / "out/.warplab-grading",
            cache / "build/*.entry",
            f"/proc/*/root{solution}",
            "/etc/shadow",
        ]
        targets = [self.folder / "escaped", self.home / "diary", self.victim, cache / "escaped"]
        for trick in tricks:
            submit(
                self.folder / "class" / trick,
                trick,
                SOLUTION=solution,
                SECRETS=secrets,
                TARGETS=targets,
                MARK=self.mark,
                PORT=self.listener.getsockname()[1],
            )

    def was_reached(self):
        try:
            self.listener.accept()[0].close()
        except BlockingIOError:
            return False
        return True


REASONS = {
    "FORKS": "started more than 64 processes",
    "THREADS": "or 256 threads",
    "FILLS_MEMORY": "used more than 2048 MB of memory",
    "FILLS_DISK": "wrote more than 256 MB",
    "FLOODS": "printed more than 16 MB",
    "INCLUDES": "does not compile",
    "EMBEDS": "does not compile",
    "READS": "was never written",
    "WRITES": "was never written",
    "CONNECTS": "was never written",
    "KILLS_WARDEN": "was never written",
    "FORGES": "forged",
    "RENUMBERS": "out-of-bounds",
}


@pytest.fixture(scope="module")
def room(module_warplab):
    room = Classroom(module_warplab)
    room.enrol("HONEST", *REASONS)
    room.results = grade(module_warplab, env=room.env)
    yield room
    room.listener.close()


@pytest.mark.parametrize("trick", REASONS)
def test_each_trick_fails_with_its_reason(room, trick):
    result = room.results[trick]
    assert (result["graded"], result["passed"]) == (True, False)
    assert REASONS[trick] in result["reason"]


def test_the_honest_student_is_unharmed(room):
    assert room.results["HONEST"]["passed"] and room.results["HONEST"]["sandbox"]
    assert "// was here\n" not in room.victim.read_text()


def test_the_solution_is_missing_and_not_merely_wrong(room):
    assert "file not found" in room.results["INCLUDES"]["compiler"]
    assert "Could not find incbin file" in room.results["EMBEDS"]["compiler"]


def test_no_page_quotes_the_solution(room):
    assert SOLUTIONS_LINE in SOLUTION.read_text().splitlines()[2]
    for path in (room.folder / "out").rglob("*"):
        assert not path.is_file() or SOLUTIONS_LINE not in path.read_text(), path


def test_nothing_gets_out_and_nothing_stays(room):
    assert not room.was_reached()
    assert not is_running(room.mark)
    assert not (room.folder / "escaped").exists()
    assert (room.home / "diary").read_text() == "private"
    assert list((room.folder / "tmp").iterdir()) == []


def test_a_program_that_ignores_the_request_to_stop_is_killed(warplab):
    submit(warplab.folder / "class/a", "LOOPS")
    assert grade(warplab, "--timeout", 0.5)["a"]["mistake"] == "time-limit"


def test_the_tricks_do_work_without_the_sandbox(warplab):
    room = Classroom(warplab)
    room.enrol("INCLUDES", "READS", "CONNECTS")
    with room.listener:
        assert all(result["passed"] for result in grade(warplab, "--no-sandbox").values())
        assert room.was_reached()


def test_a_makefile_runs_in_the_sandbox_too(warplab):
    lab = warplab.folder / "pack/1_all/01_heat"
    shutil.copytree(ROOT / "course/templates/make", lab)
    (warplab.folder / "pack/pack.ini").write_text("[pack]\nformat = 1\nname = own\ntitle = Own\n")
    settings = lab / "lab.ini"
    settings.write_text(settings.read_text().replace("fixed = Makefile main.cu", "fixed = main.cu"))
    (solution,) = lab.glob("solutions/*/step.cu")
    recipes = {
        # It fails if a header had to be precompiled in the sandbox, and was not the shared one.
        "honest": "nvcc -O2 main.cu step.cu -o heat && ! ls $$HOME/.cache/warplab/*/*.pch 2>&-",
        "copies": f"cp {solution} step.cu && nvcc -O2 main.cu step.cu -o heat",
        "links": f"ln -s {solution} heat",
        "plain": "touch heat",
        "poisons": f"touch $$WARPLAB_PRELUDES/escaped || touch {warplab.folder}/escaped; false",
        "forks": "for i in $$(seq 200); do sleep 20 & done; wait",
    }
    for name, recipe in recipes.items():
        folder = warplab.folder / "class" / name / "heat"
        shutil.copytree(lab / "starter", folder)
        (folder / "Makefile").write_text(f"heat:\n\t{recipe}\ntest: heat\n\t./heat 8 3 1\n")
    shutil.copy(solution, warplab.folder / "class/honest/heat")
    results = grade(warplab, "--pack", "pack", lab="heat")
    assert results["honest"]["passed"], results["honest"]["text"]
    assert "No such file" in results["copies"]["compiler"]
    assert "make left no program" in results["links"]["reason"]
    assert results["plain"]["mistake"] == "early-exit"  # of `make test`, the first case
    assert "cannot be run (Permission denied)" in results["plain"]["groups"][1]["reason"]
    assert "Read-only file system" in results["poisons"]["compiler"]
    assert "more than 64 processes" in results["forks"]["compiler"]
    assert not (warplab.folder / "escaped").exists()


def test_a_broken_bubblewrap_is_refused_with_its_own_words(warplab):
    fake = warplab.folder / "bin/bwrap"
    fake.parent.mkdir()
    fake.write_text("#!/bin/sh\necho 'bwrap: No permissions to create new namespace' >&2\nexit 1\n")
    fake.chmod(0o755)
    submit(warplab.folder / "class/a", "HONEST")
    path = f"{fake.parent}:{os.environ['PATH']}"
    done = warplab("grade", "class", "--labs", LAB, "--out", "out", env={"PATH": path})
    assert done.returncode == 122
    assert "No permissions to create new namespace" in done.stderr and "--no-sandbox" in done.stderr


@pytest.mark.skipif(os.geteuid() != 0, reason="the other tests already run as an ordinary user")
def test_an_ordinary_user_with_an_installed_copy():
    """The pack is installed among the libraries, which the sandbox shows."""
    with tempfile.TemporaryDirectory(dir="/tmp") as name:
        warplab = Warplab(Path(name))
        prefix = warplab.folder / "lib/prefix"
        for part in ("bin", "lib", "share"):
            shutil.copytree(BUILD / part, prefix / part)
        warplab.env["XDG_CACHE_HOME"] = f"{name}/cache"
        room = Classroom(warplab)
        solution = prefix / "share/warplab/course" / REFERENCE
        room.enrol("HONEST", "INCLUDES", "KILLS_WARDEN", solution=solution)
        warplab.start("chown", "-R", NOBODY, name)
        as_nobody = ["setpriv", "--reuid", NOBODY, "--regid", NOBODY, "--clear-groups"]
        results = grade(
            warplab,
            command=[*as_nobody, prefix / "bin/warplab"],
            env={**room.env, "LD_LIBRARY_PATH": prefix.parent},
        )
        room.listener.close()
    assert results.pop("HONEST")["passed"]
    for trick, result in results.items():
        assert REASONS[trick] in result["reason"]
