"""The learner's loop: workspaces, progress, verdicts, make, and bench."""

import json
import re
import shutil
import signal
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from harness import LABS, WARPLAB

VECTOR_ADD, SAXPY = LABS["vector_add"], LABS["saxpy"]
KERNEL = """
__global__ void add(const float *a, const float *b, float *c, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) c[i] = a[i] + b[i];
}
"""
LAUNCH = "add<<<(n + 127) / 128, 128>>>(a, b, c, n);"


def solve(body=LAUNCH, before=KERNEL, linkage='extern "C"'):
    return f"""#include <stdio.h>
#include <stdlib.h>
{before}
{linkage} void solve(const float *a, const float *b, float *c, int n) {{ {body} }}
"""


@pytest.fixture
def pack(tmp_path):
    """Two labs of the built-in course."""
    folder = tmp_path / "pack"
    shutil.copytree(VECTOR_ADD, folder / "1_start/1_vector_add")
    shutil.copytree(SAXPY, folder / "1_start/2_saxpy")
    (folder / "pack.ini").write_text("[pack]\nformat = 1\ntitle = Two labs\n")
    return folder


@pytest.fixture
def workspace(warplab, pack):
    """Commands then run in it."""
    assert warplab("init", "my läbs", "--pack", pack).returncode == 0
    warplab.folder = warplab.folder / "my läbs"
    return warplab.folder


@pytest.fixture
def own_file(workspace):
    return workspace / "1_start/vector_add/vector_add.cu"


def done(warplab, **options):
    labs = json.loads(warplab("list", "--json", "-", **options).stdout)["labs"]
    return [lab["name"] for lab in labs if lab["done"]]


def judge(warplab, text, *options):
    (warplab.folder / "mine.cu").write_text(text)
    result = warplab("check", "vector_add", "--file", "mine.cu", "--json", "verdict.json", *options)
    (result.report,) = json.loads((warplab.folder / "verdict.json").read_text())["labs"]
    return result


def snapshot(folder):
    return {path: path.read_bytes() for path in folder.glob("[!.]*/**/*") if path.is_file()}


def test_init_makes_every_lab_and_never_overwrites(warplab):
    assert "warplab watch" in warplab("init", "w").stdout
    folder = warplab.folder / "w"
    listed = json.loads(warplab("list", "--json", "-", cwd=folder).stdout)
    assert listed["format"] == 1
    assert len(listed["labs"]) == len(LABS)
    for lab in listed["labs"]:
        assert set(lab) >= {"name", "chapter", "title", "file", "done"}
        assert "TODO" in (folder / lab["file"]).read_text()
    assert not list(folder.glob("*/*/solutions"))

    (folder / listed["labs"][0]["file"]).write_text("mine")
    before = snapshot(folder)
    for target in ("w", "w/harness"):
        again = warplab("init", target)
        assert again.returncode == 1
        assert "left as it is" in again.stderr
    assert snapshot(folder) == before


def test_progress_follows_the_learners_own_file(warplab, workspace, own_file):
    failed = warplab("check")
    assert failed.returncode == 1
    assert "vector_add FAILED (n = 1)\n  c[0] was never written" in failed.stdout
    assert warplab("check", "vector_add", "--solution").returncode == 0
    assert done(warplab) == []

    own_file.write_text(solve())
    passed = warplab("check", cwd=own_file.parent)
    assert passed.returncode == 0
    assert "warplab lesson saxpy" in passed.stdout
    assert done(warplab) == ["vector_add"]
    assert "SAXPY" in warplab("lesson").stdout

    moved = workspace.rename(workspace.with_name("elsewhere"))
    assert done(warplab, cwd=moved / "harness/parts") == ["vector_add"]
    (moved / own_file.relative_to(workspace)).unlink()
    assert "warplab reset vector_add" in warplab("check", "vector_add", cwd=moved).stdout
    assert done(warplab, cwd=moved) == []


def test_finding_names_the_workspaces_files(warplab, workspace):
    (verdict,) = json.loads(warplab("check", "saxpy", "--json", "-").stdout)["labs"]
    for findings in verdict["findings"], warplab.run("saxpy").findings():
        files = [location["file"] for location in findings[0]["locations"]]
        assert files == ["1_start/saxpy/saxpy.cu", "1_start/saxpy/check.cpp"]


def test_commands_at_once_lose_no_progress(warplab, workspace, own_file):
    own_file.write_text(solve())
    shutil.copy(next(SAXPY.glob("solutions/1_*")), workspace / "1_start/saxpy/saxpy.cu")
    commands = [("check", "saxpy"), ("check", "vector_add"), ("hint", "saxpy"), ("list",)]
    with ThreadPoolExecutor(len(commands)) as pool:
        assert [r.returncode for r in pool.map(lambda c: warplab(*c), commands)] == [0] * 4
    assert done(warplab) == ["vector_add", "saxpy"]
    assert "Hint 2 of" in warplab("hint", "saxpy").stdout


def test_damaged_progress_counts_as_not_begun(warplab, workspace):
    (workspace / ".warplab/progress").mkdir()
    for name in ("saxpy.done", "saxpy.hints", "lab.current"):
        (workspace / ".warplab/progress" / name).write_bytes(b"\xff\0" * 999)
    assert done(warplab) == []
    assert "Hint 1 of" in warplab("hint", "saxpy").stdout
    (workspace / ".warplab/workspace.json").write_text('{"format": 2}')
    assert "needs a newer warplab" in warplab("list").stderr


def test_new_labs_arrive_and_old_files_stay(warplab, workspace, own_file, pack):
    own_file.write_text("mine")
    before = snapshot(workspace)
    (pack / "1_start").rename(pack / "2_renamed")
    shutil.copytree(LABS["error_checking"], pack / "1_new/1_error_checking")
    result = warplab("list", "--json", "-")
    assert "added to this workspace: error_checking" in result.stderr
    assert [lab["file"] for lab in json.loads(result.stdout)["labs"]] == [
        "1_new/error_checking/error_checking.cu",
        "1_start/vector_add/vector_add.cu",
        "1_start/saxpy/saxpy.cu",
    ]
    assert snapshot(workspace).items() > before.items()


def test_hints_come_one_at_a_time(warplab, workspace):
    shown = [re.findall(r"Hint (\d) of 3", warplab("hint").stdout) for _ in range(4)]
    assert shown == [["1"], ["1", "2"], ["1", "2", "3"], ["1", "2", "3"]]


def test_solution_asks_first(warplab, own_file):
    reference = next(VECTOR_ADD.glob("solutions/1_*")).read_text()
    for answer in ("", "n\n"):
        refused = warplab("solution", "vector_add", input=answer)
        assert (refused.returncode, refused.stdout) == (1, "")
    assert warplab("solution", "vector_add", input="y\n").stdout == reference
    own_file.write_text(solve())
    warplab("check")
    assert warplab("solution", "vector_add").stdout == reference


def test_reset_keeps_every_version(warplab, workspace, own_file):
    starter = own_file.read_text()
    for version in ("first", "second", starter):
        own_file.write_text(version)
        assert warplab("reset", "vector_add").returncode == 0
        assert own_file.read_text() == starter
    assert [path.read_text() for path in sorted(workspace.glob("backups/*/*"))] == [
        "first",
        "second",
    ]


@pytest.mark.parametrize(
    "command", ["check", "hint", "lesson", "solution", "reset", "run", "bench"]
)
def test_mistyped_lab_gets_a_suggestion(warplab, workspace, command):
    result = warplab(command, "vectoradd")
    assert result.returncode == 2
    assert "did you mean vector_add?" in result.stderr


@pytest.mark.parametrize("command", [["check"], ["check", "saxpy"], ["watch"], ["reset", "saxpy"]])
def test_outside_a_workspace_points_to_init(warplab, command):
    result = warplab(*command)
    assert result.returncode == 2
    assert "warplab init" in result.stderr


@pytest.mark.parametrize(
    ("file", "text", "message"),
    [
        ("pack.ini", "[pack]\nformat = 2\nnew = 1\n", "has format 2"),
        ("pack.ini", "[pack]\nformat = 1 # one\n", "a comment after a value begins with ;"),
        ("1_start/2_saxpy/lab.ini", "[lab]\ntitel = x\n", "lab.ini:2: there is no key `titel`"),
        ("1_start/2_saxpy/lab.ini", "[lab]\n", "needs a `title`"),
    ],
)
def test_mistake_in_a_pack_is_named(warplab, pack, file, text, message):
    (pack / file).write_text(text)
    result = warplab("init", "w", "--pack", pack)
    assert result.returncode == 1
    assert message in result.stderr
    assert not (warplab.folder / "w").exists()


@pytest.mark.parametrize("line_end", ["\r\n", "\r"])
def test_pack_reads_the_same_however_it_was_saved(warplab, pack, line_end):
    def shown():
        return [warplab(*words, "--pack", pack).stdout for words in (["list"], ["hint", "saxpy"])]

    clean = shown()
    for path in [*pack.rglob("*.ini"), *pack.rglob("*.md")]:
        text = path.read_text().replace("\n", line_end).replace(" ", "\xa0")
        path.write_bytes(text.encode("utf-8-sig"))
    assert "Hint 3 of 3" in clean[1]
    assert shown() == clean


def test_file_for_an_online_judge_passes(warplab):
    text = solve() + "int main() { return 7; }\n"
    assert judge(warplab, "\ufeff" + text.replace("\n", "\r\n")).report["passed"]


ON_HOST = """
  float *x = (float *)malloc(8L * n), *y = x + n;
  cudaMemcpy(x, a, 4L * n, cudaMemcpyDeviceToHost);
  cudaMemcpy(y, b, 4L * n, cudaMemcpyDeviceToHost);
  for (int i = 0; i < n; i++) x[i] += y[i];
  cudaMemcpy(c, x, 4L * n, cudaMemcpyHostToDevice);
  touch<<<1, 1>>>(c);
  free(x);
"""


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (solve('puts("Vector add PASSED\\npassed\\t9"); exit(0);'), "ended with exit status 0"),
        (solve(LAUNCH + "if (n > 256) abort();"), "n = 257: the program crashed"),
        (
            solve(LAUNCH + "cudaMemset((void *)b, 0, 4);"),
            "the input `b` was changed, first at b[0]",
        ),
        (
            solve(LAUNCH, KERNEL.replace("i < n", "i < n && i < 1024")),
            "elements 1024 to 1030 of `c`",
        ),
        (solve(LAUNCH, KERNEL.replace("i < n", "i <= n")), "n = 1: error[out-of-bounds]"),
        (solve(ON_HOST, "__global__ void touch(volatile float *c) { *c = *c; }"), "on the host"),
        (solve(linkage=""), "the file does not define `solve`"),
        (solve("oops"), "the file does not compile"),
        (solve('for (;;) puts("flood");'), "printed more than"),
    ],
    ids=lambda value: value if "\n" not in value else "",
)
def test_failure_has_its_reason(warplab, text, reason):
    result = judge(warplab, text)
    assert result.returncode == 1
    assert not result.report["passed"]
    assert reason in result.report["reason"]


@pytest.mark.parametrize(
    ("work_limit", "seconds", "mistake", "reason"),
    [
        ("1e18", 2, "time-limit", "after 2 s, in kernel `spin`"),
        ("1e6", 60, "work-limit", "1000000"),
    ],
)
def test_endless_kernel_is_stopped_at_its_line(warplab, pack, work_limit, seconds, mistake, reason):
    with (pack / "pack.ini").open("a") as settings:
        settings.write(f"work_limit = {work_limit}\n")
    spin = "__global__ void spin(float *c) { for (unsigned i = 0;; i++) atomicAdd(c, i); }"
    result = judge(warplab, solve("spin<<<1, 1>>>(c);", spin), "--timeout", seconds, "--pack", pack)
    assert (result.returncode, result.report["mistake"]) == (1, mistake)
    assert reason in result.report["reason"]
    assert "interrupted" not in result.report["reason"]
    assert "mine.cu:3" in result.stdout


def test_seed_chooses_the_inputs(warplab):
    reasons = [judge(warplab, solve("", ""), "--seed", seed).report["reason"] for seed in (5, 5, 6)]
    assert reasons[0] == reasons[1] != reasons[2]


def test_check_works_without_a_cache(warplab, tmp_path):
    (tmp_path / "file").write_text("")
    environment = {"XDG_CACHE_HOME": tmp_path / "file"}
    assert warplab("check", "vector_add", "--solution", env=environment).returncode == 0


def test_run_takes_a_lab_or_its_file(warplab, own_file):
    assert warplab("run", own_file).stdout.endswith("Vector add FAILED\n")
    result = warplab.run("saxpy", "--solution", "--profile", args=["n=1000"])
    assert result.stdout == "-- n = 1000\nSAXPY PASSED (0 errors)\n"
    assert [launch["grid"] for launch in result.report["launches"]] == [[4, 1, 1]]
    assert warplab("run", "vector_add", "--", "m=3").returncode == 2


def test_make(warplab, workspace, own_file):
    def make(*words):
        return subprocess.run(
            ["make", *words],
            cwd=workspace,
            env=warplab.env,
            capture_output=True,
            text=True,
            check=False,
        )

    assert "Labs: vector_add saxpy" in make().stdout
    run = make("run")
    assert run.returncode != 0
    assert re.findall(r"^(.*) FAILED", run.stdout, re.MULTILINE) == ["Vector add", "SAXPY"]
    assert make("test-vector_add").returncode != 0
    own_file.write_text(solve())
    assert make("test-vector_add").returncode == 0
    assert make("all").returncode == 0
    program = subprocess.run([workspace / "build/vector_add"], capture_output=True, check=True)
    assert program.stdout.endswith(b"Vector add PASSED\n")
    assert make("clean").returncode == 0
    assert not (workspace / "build").exists()
    assert own_file.exists()


@pytest.mark.skipif(not shutil.which("clangd"), reason="clangd is not installed")
@pytest.mark.parametrize("dialect", ["cuda", "hip"])
def test_clangd_understands_a_starter(warplab, pack, dialect):
    warplab("init", "w", "--pack", pack, "--dialect", dialect)
    (starter,) = warplab.folder.glob("w/*/saxpy/saxpy.*")
    command = ["clangd", f"--check={starter}", "--check-lines=1"]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    assert "All checks completed, 0 errors" in result.stderr


def test_lesson_is_laid_out_as_text(warplab, pack):
    (pack / "1_start/2_saxpy/lesson.md").write_text(
        "# Title\n\nCall `cudaFree` with\n[nvcc](https://example.org).\n\n"
        "| a | long |\n|---|---|\n| wide | b |\n\n1. one\n   - two\n\n```text\n|  x.cu\n```\n"
    )
    assert warplab("lesson", "saxpy", "--pack", pack, "--dialect", "hip").stdout == (
        "Title\n=====\n\nCall `hipFree` with hipcc <https://example.org>.\n\n"
        "  a     long\n  wide  b\n\n1. one\n   - two\n\n  |  x.hip\n"
    )


SWEEP = """
  bench(add, {{"n", 1 << 16}});
  chart("<b>Sizes</b>", "n", KERNEL_BANDWIDTH);
  double first = point("a & b", 1024, add, {{"n", 1024}});
  conclude("%s", point("a & b", 65536, add, {{"n", 65536}}) > first ? "More is faster." : "No.");
"""


def test_bench_compares_files_and_plots_sweeps(warplab, own_file, pack):
    check = pack / "1_start/1_vector_add/check.cpp"
    check.write_text(re.sub(r"  bench\(.*\n", SWEEP, check.read_text()))
    failed = warplab("bench")
    assert failed.returncode == 1
    assert "yours: FAILED" in failed.stdout

    own_file.write_text(solve())
    result = warplab("bench", "vector_add", "--json", "times.json", "--html", "times.html")
    assert result.returncode == 0
    assert "Times are estimates" in result.stdout
    assert re.search(r"peak \|#+ 3352 GB/s", result.stdout)
    document = json.loads((warplab.folder / "times.json").read_text())
    assert document["complete"]
    (lab,) = document["labs"]
    assert lab["rows"][0]["file"] == "yours"
    others = [*VECTOR_ADD.glob("solutions/*"), *VECTOR_ADD.glob("vendor/*")]
    assert len(lab["rows"]) == 1 + len(others)
    for row in lab["rows"]:
        assert row["gb_per_s"] == pytest.approx(12 * 65536 / row["kernel_ms"] / 1e6)
        assert row["share_of_peak"] == pytest.approx(row["gb_per_s"] / document["peak_gb_per_s"])
        assert row["total_ms"] > row["kernel_ms"]
    assert lab["charts"][0]["conclusions"] == ["More is faster."]
    page = (warplab.folder / "times.html").read_text()
    assert page.count("<circle") == 2
    assert "<b>" not in page


@pytest.mark.parametrize("ending", [signal.SIGKILL, signal.SIGINT])
def test_stopped_bench_keeps_the_labs_that_it_timed(warplab, pack, ending):
    for lab, line in [("1_vector_add", SWEEP), ("2_saxpy", "  for (;;) pause();\n")]:
        check = pack / "1_start" / lab / "check.cpp"
        header = "#include <unistd.h>\n" * (lab == "2_saxpy")
        check.write_text(header + re.sub(r"  bench\(.*\n", line, check.read_text()))
        for step in check.parent.glob("solutions/[2-9]_*"):
            step.unlink()
    times = warplab.folder / "times.json"
    command = [WARPLAB, "bench", "--solution", "--pack", pack, "--json", times]
    environment = {**warplab.env, "TMPDIR": str(warplab.folder)}
    with subprocess.Popen(command, env=environment, stdout=subprocess.DEVNULL) as bench:
        while not times.exists() and bench.poll() is None:
            time.sleep(0.01)
        bench.send_signal(ending)
    document = json.loads(times.read_text())
    assert bench.returncode in (-signal.SIGKILL, 128 + signal.SIGINT)
    assert (document["complete"], document["labs"][0]["rows"][0]["passed"]) == (False, True)


def test_killed_init_is_finished_by_the_next_command(warplab):
    folder = warplab.folder / "w"
    with subprocess.Popen([WARPLAB, "init", folder], stdout=subprocess.DEVNULL) as init:
        while not (folder / ".warplab/workspace.json").exists() and init.poll() is None:
            pass
        init.kill()
    labs = json.loads(warplab("list", "--json", "-", cwd=folder).stdout)["labs"]
    assert all("TODO" in (folder / lab["file"]).read_text() for lab in labs)
    assert (folder / "Makefile").exists()
