"""`warplab grade --slurm`, against a real Slurm that tests/slurm/with-slurm starts."""

import fcntl
import json
import shlex
import shutil
import subprocess
import tempfile
import time
from pathlib import Path

import pytest

from harness import BUILD, LABS, ROOT, WARPLAB

LAB = LABS["vector_add"]
GRADE = ["grade", "class", "--labs", "vector_add"]


class Cluster:
    """A shell beside the private Slurm, which no process outside can reach."""

    def __init__(self, folder):
        self.folder = folder
        self.shell = subprocess.Popen(
            [ROOT / "tests/slurm/with-slurm", folder, "bash"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        )
        self("export", f"XDG_CACHE_HOME={BUILD / 'test-cache'}")

    def send(self, line):
        print(f"{line}\necho END $?", file=self.shell.stdin, flush=True)
        lines = []
        for answer in self.shell.stdout:
            if answer.startswith("END "):
                return int(answer.split()[1]), "".join(lines)
            lines.append(answer)
        pytest.fail("the private Slurm has ended")

    def __call__(self, *command):
        status, output = self.send(f"{shlex.join(map(str, command))} </dev/null")
        assert status == 0, output
        return output

    def start_grading(self, *options):
        self.send(f"{shlex.join([str(WARPLAB), *GRADE, '--slurm', *options])} >said 2>&1 &")

    def finish_grading(self):
        return self.send("wait $!")[0], self("cat", "said")

    def queue(self, columns):
        return self("squeue", "--noheader", "--array", "--sort=i", "-o", columns).splitlines()

    def ended(self, partition):
        """The state of each job and task that ran there."""
        lines = (self.folder / "jobs.log").read_text().splitlines()
        fields = [line.split() for line in lines if f" Partition={partition} " in line]
        return [word[9:] for job in fields for word in job if word.startswith("JobState=")]


def until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.2)


@pytest.fixture(scope="module")
def slurm():
    # Not under pytest's folder, whose path is too long for Slurm's sockets.
    with tempfile.TemporaryDirectory() as folder:
        running = Cluster(Path(folder))
        yield running
        running.shell.communicate()


@pytest.fixture
def cluster(slurm, tmp_path):
    handins = {
        "ann": "solutions/1_thread_per_element.cu",
        "bo": "wrong/no_guard.cu",
        "cy": None,
        "Dee O'Neil $(id)": "solutions/1_thread_per_element.cu",
    }
    for student, source in handins.items():
        (tmp_path / "class" / student).mkdir(parents=True)
        if source:
            shutil.copy(LAB / source, tmp_path / "class" / student / "vector_add.cu")
    slurm("cd", tmp_path)
    return slurm


def grades(out):
    students = json.loads((out / "grades.json").read_text())["students"]
    verdicts = [(lab["points"], lab["reason"]) for each in students for lab in each["labs"]]
    return verdicts, (out / "grades.csv").read_bytes()


def test_a_task_that_dies_is_graded_again_as_a_local_run_would(warplab, cluster):
    out = warplab.folder / "100%j of $HOME's `marks`"
    out.mkdir()
    # The folder's lock holds the tasks up, so that one dies with its students ungraded.
    with (out / ".warplab-grading").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        cluster.start_grading("--out", out.name, "--slurm-option=--partition=teaching")
        until(lambda: len(list(out.glob("slurm/task-*.log"))) == 3)  # the cluster's limit
        victim = cluster.queue("%i")[1]
        cluster("scancel", "--signal=KILL", "--batch", victim)
        until(lambda: victim not in cluster.queue("%i"))
    local = warplab(*GRADE, "--out", "local", "--seed", int((out / "kept/seed").read_text()))
    status, said = cluster.finish_grading()

    assert (status, local.returncode) == (0, 0), said + local.stderr
    assert "4 students; 2 of 4 results passed" in said
    assert grades(out) == grades(warplab.folder / "local")
    redone = [log.read_text().splitlines()[-1] for log in sorted(out.glob("slurm/again-*.log"))]
    assert [line.split(",")[0] for line in redone] == [f"Results: {n} new" for n in (0, 1, 0)]
    [merge_log] = out.glob("slurm/merge-*.log")
    assert "2 of 4 results passed" in merge_log.read_text()
    assert cluster.ended("teaching").count("COMPLETED") == 6


def test_real_cards_are_asked_for_and_the_jobs_outlast_the_command(cluster):
    options = ["--out=out", "--gpu=real", "--jobs=2", "--slurm-tasks=2", "--slurm-option=--hold"]
    for words in "merges", "in the queue already":
        cluster("rm", "-f", "said")
        cluster.start_grading(*options)
        until(lambda: "scancel" in cluster.send("cat said")[1])
        cluster.send("kill $!")
        status, said = cluster.finish_grading()
        assert (status, words in said) == (143, True), said
    jobs = [("gpu:1" in job, job.split()[0]) for job in cluster.queue("%C %b")]
    assert jobs == [(True, "2")] * 4 + [(False, "1")]
    cluster(*said[said.index("scancel") :].splitlines()[0].split())
    until(lambda: not cluster.queue("%i"))


def test_tasks_that_fail_twice_leave_no_grade_and_say_why(cluster):
    broken = "--slurm-option=--export=ALL,WARPLAB_CLANG=/no/such/clang"
    cluster.start_grading("--out=out", "--slurm-tasks=1", broken)
    status, said = cluster.finish_grading()
    assert status == 1
    assert "4 of 4 results have no grade" in said
    assert "/no/such/clang" in said


def test_a_refusal_is_passed_on(cluster):
    cluster.start_grading("--out=out", "--slurm-option=--partition=nowhere")
    status, said = cluster.finish_grading()
    assert (status, cluster.queue("%i")) == (1, [])
    assert "invalid partition specified: nowhere" in said


@pytest.mark.parametrize(
    ("options", "status", "words"),
    [
        (["--slurm"], 122, "needs Slurm's sbatch"),
        (["--slurm", "--merge"], 2, "leave out --shard and --merge"),
        (["--slurm-tasks=2"], 2, "need --slurm"),
        (["--slurm", "--slurm-option=--array=1"], 2, "cannot pass --array"),
        (["--slurm", "--slurm-option=gpu"], 2, "joined to its value"),
    ],
)
def test_mistakes_are_named_before_anything_is_written(warplab, options, status, words):
    result = warplab(*GRADE, "--out=out", *options, env={"PATH": warplab.folder})
    assert (result.returncode, words in result.stderr) == (status, True), result.stderr
    assert not (warplab.folder / "out").exists()
