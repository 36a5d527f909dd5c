"""An instructor's own labs: pack new, verify and handout, points, and whole programs."""

import json
import shutil

import pytest

from harness import LABS, marked_lines

SCALE, MEAN, HEAT = "1_labs/01_scale", "1_labs/02_mean", "1_labs/03_heat"
REFERENCE = f"{SCALE}/solutions/1_thread_per_element.cu"


@pytest.fixture(scope="module")
def made(module_warplab):
    for name, kind in [("scale", "function"), ("mean", "program"), ("heat", "make")]:
        result = module_warplab("pack", "new", "my päck", "--lab", name, "--kind", kind)
        assert result.returncode == 0, result.stderr
    return module_warplab.folder / "my päck"


@pytest.fixture
def pack(made, tmp_path):
    """A copy that the test may change."""
    return shutil.copytree(made, tmp_path / "my päck")


def edit(path, old, new):
    text = path.read_text()
    assert old in text
    path.write_text(text.replace(old, new))


def verify(warplab, *arguments):
    result = warplab("pack", "verify", *arguments, "--json", "-")
    report = json.loads(result.stdout)
    assert result.returncode == (0 if report["verified"] else 1)
    return report


def check(warplab, pack, lab, file, *options, **settings):
    result = warplab(
        "check", lab, "--pack", pack, "--file", file, "--json", "-", *options, **settings
    )
    assert result.returncode in (0, 1), result.stderr
    return json.loads(result.stdout)["labs"][0]


def test_new_labs_verify_and_earn_their_points(warplab, made):
    report = verify(warplab, made, "--points")
    assert report["problems"] == []
    points = {
        file["file"]: file["verdict"]["points"] for lab in report["labs"] for file in lab["files"]
    }
    assert points == {
        "solutions/1_thread_per_element.cu": 10,
        "scale.cu": 0,
        "wrong/no_guard.cu": 0,
        "wrong/one_block.cu": 4,
        "solutions/1_atomic.cu": 10,
        "mean.cu": 0,
        "wrong/no_atomic.cu": 0,
        "solutions/1_thread_per_cell": 10,
        "starter": 0,
        "wrong/no_ends": 0,
    }
    (location, *_) = report["labs"][2]["files"][-1]["verdict"]["findings"][0]["locations"]
    assert location["file"] == str(made / HEAT / "wrong/no_ends/step.cu")


def test_new_overwrites_nothing(warplab, pack):
    assert "already" in warplab("pack", "new", pack, "--lab", "mean").stderr
    assert "left as it is" in warplab("pack", "new", pack / SCALE).stderr
    assert "only a-z" in warplab("pack", "new", "other", "--lab", "../up").stderr
    assert not (warplab.folder / "other").exists()


@pytest.mark.parametrize(
    ("lab", "old", "new", "cause"),
    [
        (SCALE, "points = 10", "pionts = 10", "did you mean `points`?"),
        (SCALE, "points = 10", "points = 2,5", "takes a number"),
        (SCALE, "points = 10", "points 10", "expected `key = value`"),
        (SCALE, "points = 10", "tolerance = 1", "is for a lab with `kind = program`"),
        (SCALE, "points = 10", "[case one]", "they are in check.cpp"),
        (SCALE, "points = 10", "quiet_warnings = " + "x" * 200, "at most 199 characters"),
        (MEAN, "kind = program", "kind = programme", "function, program or make"),
        (MEAN, "ignore = ^time", "ignore = time (ms", "no regular expression"),
        (MEAN, "ignore = ^time", "ignore = time|", "would ignore every line"),
        (MEAN, "ignore = ^time", "ignore = (x{999}[)]){999}{999}", "repeats too much"),
        (MEAN, "stdin = cases/few.in", "stdin = few.in", "there is no file few.in"),
        (MEAN, "args = 5000 {seed}", "args = 5000 < few.in", "use `stdin`"),
        (MEAN, "args = 5000 {seed}", 'args = "5000', "never closed"),
        (MEAN, "[case ragged]", "[case MANY]", "has a case of this name"),
        (HEAT, "fixed = Makefile main.cu", "fixed = main.c", "no file starter/main.c"),
    ],
    ids=lambda value: value[:24],
)
def test_mistake_in_lab_ini_has_its_line(warplab, pack, lab, old, new, cause):
    path = pack / lab / "lab.ini"
    edit(path, old, new)
    (problem,) = verify(warplab, pack)["problems"]
    assert (problem["file"], [problem["line"]]) == (str(path), marked_lines(path, new))
    assert cause in problem["message"]


def test_verify_names_each_mistake(warplab, pack):
    lab = pack / SCALE
    edit(lab / "lab.ini", "was never written", "error[race]")
    edit(lab / "wrong/one_block.cu", "// WRONG:", "//")
    edit(lab / "wrong/no_guard.cu", "factor * in", "factr * in")
    shutil.copy(pack / REFERENCE, lab / "wrong/right.cu")
    shutil.copy(pack / REFERENCE, lab / "solutions/faster.cu")
    shutil.copytree(lab, pack / "1_labs/forgotten")
    found = {
        (problem["file"].removeprefix(f"{pack}/1_labs/"), problem["line"]): problem["message"]
        for problem in verify(warplab, pack, "scale")["problems"]
    }
    causes = {
        ("forgotten", 0): "its folder needs a number",
        ("01_scale/solutions/faster.cu", 0): "its name needs a number",
        ("01_scale/lab.ini", *marked_lines(lab / "lab.ini", "error[race]")): "never written",
        ("01_scale/wrong/no_guard.cu", *marked_lines(lab / "wrong/no_guard.cu", "factr")): "factr",
        ("01_scale/wrong/one_block.cu", 1): "the first line must be `// WRONG: text`",
        ("01_scale/wrong/right.cu", 0): "should fail, but it passes",
    }
    assert found.keys() == causes.keys()
    assert all(causes[place] in found[place] for place in causes), found


def test_mistake_in_check_cpp_is_in_the_packs_own_file(warplab, pack):
    path = pack / SCALE / "check.cpp"
    edit(path, "c.expect(", "c.expekt(")
    (problem,) = verify(warplab, pack / SCALE)["problems"]
    assert (problem["file"], [problem["line"]]) == (str(path), marked_lines(path, "expekt"))


SABOTAGE = """
#include <stdlib.h>
#include <unistd.h>
__global__ void spin(float *out) { for (unsigned i = 0;; i++) atomicAdd(out, i); }
__global__ void race(float *out) { *out = threadIdx.x; }
static bool sabotage(float *out, int n) {
  char how = *getenv("HOW");
  if (n != 31) return how == 'w' && n == 256 && (abort(), true);
  if (how == 'c') abort();
  if (how == 'e') exit(0);
  if (how == 't') pause();
  if (how == 'k') spin<<<1, 1>>>(out);
  if (how == 'r') race<<<1, 64>>>(out);
  return how == 'w';
}
"""


@pytest.fixture(scope="module")
def sabotaged(module_warplab, made):
    """The reference, but for one case of the first group."""
    path = module_warplab.folder / "sabotaged.cu"
    path.write_text(SABOTAGE + (made / REFERENCE).read_text())
    edit(path, "  int threads", "  if (sabotage(out, n)) return;\n  int threads")
    return path


@pytest.mark.parametrize(
    ("how", "mistake"),
    [
        ("crash", "crash"),
        ("exit", "early-exit"),
        ("time", "time-limit"),
        ("kernel", "work-limit"),
        ("race", "race"),
        ("wrong, and then a crash", "unwritten-output"),
    ],
)
def test_failure_costs_its_own_group(warplab, pack, sabotaged, how, mistake):
    edit(pack / SCALE / "lab.ini", "points = 10", "points = 7.5\nwork_limit = 1e6")
    options = ["--points", "--timeout", 6 if how == "time" else 60]
    verdict = check(warplab, pack, "scale", sabotaged, *options, env={"HOW": how})
    assert (verdict["case"], verdict["mistake"], verdict["points"]) == ("n = 31", mistake, 4.5)
    assert [(group["points"], group["possible"]) for group in verdict["groups"]] == [
        (0, 3),
        (4.5, 4.5),
    ]


RACY = """
#include <stdio.h>
#include <time.h>
__global__ void count(int *total) { ++*total; }
int main() {
  int *total;
  cudaMallocManaged(&total, sizeof *total);
  *total = 0;
  timespec start, end;
  clock_gettime(CLOCK_MONOTONIC, &start);
  count<<<2000, 64>>>(total);
  for (volatile int i = 0; i < 1000000; i = i + 1) continue;
  cudaDeviceSynchronize();
  clock_gettime(CLOCK_MONOTONIC, &end);
  long ns = (end.tv_sec - start.tv_sec) * 1000000000 + end.tv_nsec - start.tv_nsec;
  printf("%d in %ld ns", *total, ns);
}
"""


def test_races_and_clocks_repeat_exactly(warplab, made):
    (warplab.folder / "racy.cu").write_text(RACY)
    results = {
        warplab("check", "mean", "--pack", made, "--file", "racy.cu").stdout for _ in range(4)
    }
    (shown,) = results
    assert " ns\n" in shown
    assert "error[race]" in shown


ECHO = """
#include <stdio.h>
#include <stdlib.h>
__global__ void decode(int *x, int code) { *x = code / 1000; }
int main(int argc, char **argv) {
  int *x;
  cudaMalloc(&x, sizeof *x);
  FILE *in = argc > 1 ? fopen(argv[1], "r") : stdin, *out = argc > 2 ? fopen(argv[2], "w") : stdout;
  if (!in) return 3;
  for (int c; (c = getc(in)) != EOF; putc(c, out)) {
    if (getenv("IDLE")) continue;
    decode<<<1, 1>>>(x, 1000 * c + 7);
    cudaMemcpy(&c, x, sizeof c, cudaMemcpyDeviceToHost);
  }
  cudaFree(x);
}
"""

# What the program prints, what is expected, the case's keys, and whether that passes.
COMPARISONS = [
    ("x =  1.50\n\n\ty=2 \n", "x = 1.5\ny= 2", "", True),
    ("sum 100.009, 0.00009", "sum 100.0, 0.0", "tolerance = 1e-4", True),
    ("sum 100.011", "sum 100.0", "tolerance = 1e-4", False),
    ("2e-9", "1e-9", "relative_tolerance = 0.1", False),
    ("count 100001", "count 100000", "tolerance = 0.1", False),
    ("9007199254740993", "9007199254740992", "", False),
    ("nan", "1.0", "tolerance = 1", False),
    ("-1.0", "1.0", "tolerance = 0.1", False),
    ("1 5", "15", "", False),
    ("not ok", "notok", "", False),
    ("a\nTook 3 ms\nb", "took 9 ms\na\nb", "ignore = ^took .* ms$", True),
    ("a\nb", "a", "", False),
    ("a", "a\nb", "", False),
    ('café "ok" -1', "\ufeffcafé\xa0\u201cok\u201d \u22121\r\n".encode(), "", True),
    ("café\nb", "café\r\nb\r\n".encode("utf-16"), "", True),
    ("café", "café".encode("latin-1"), "", True),
    ("", "from data", "args = \u201ca b.txt\u201d", True),
    ("", "from data", "args = 'a b.txt' result\noutput_file = result", True),
    ("", "from data", "args = 'a b.txt'\noutput_file = result", False),
    ("", "", "args = absent", False),
    ("", "", "args = absent\nstatus = 3\nneeds_kernel = no", True),
]


def test_outputs_are_compared_as_documented(warplab, pack):
    lab, settings = pack / MEAN, "[lab]\ntitle = Echo\nkind = program\n"
    for index, (printed, expected, keys, _) in enumerate(COMPARISONS):
        (lab / f"cases/{index}.in").write_text(printed)
        (lab / f"cases/{index}.out").write_bytes(
            expected.encode() if isinstance(expected, str) else expected
        )
        settings += f"[case {index}]\nstdin = cases/{index}.in\n{keys}\n"
    (lab / "lab.ini").write_text(settings)
    (lab / "data").mkdir()
    (lab / "data/a b.txt").write_text("from data")
    (warplab.folder / "echo.cu").write_text(ECHO)
    groups = check(warplab, pack, "mean", "echo.cu", "--points")["groups"]
    assert [group["passed"] for group in groups] == [row[-1] for row in COMPARISONS]
    assert groups[2]["reason"] == '2: line 1 of the output is "sum 100.011"; expected "sum 100.0"'
    assert sum(round(100 * group["possible"]) for group in groups) == 1000
    assert check(warplab, pack, "mean", "echo.cu", env={"IDLE": 1})["mistake"] == "host-work"


def test_expected_outputs_come_from_the_reference(warplab, pack):
    lab = pack / MEAN
    reference = lab / "solutions/1_atomic.cu"
    shutil.rmtree(lab / "wrong")
    (lab / "cases/few.out").unlink()
    assert "--record" in verify(warplab, lab)["problems"][0]["message"]
    assert verify(warplab, lab, "--record")["verified"]
    assert (lab / "cases/few.out").read_text().startswith("count 4\nmean 3.937500\n")

    # A program that knows only the inputs that students have seen.
    (warplab.folder / "rote.cu").write_text(
        reference.read_text().replace("strtol(argv[2], NULL, 10)", "1")
    )
    assert check(warplab, pack, "mean", "rote.cu")["passed"]
    assert check(warplab, pack, "mean", "rote.cu", "--seed", 7, "--points")["points"] == 2


def test_pack_with_upper_case_extensions_gives_the_same_result(warplab, pack):
    for name in ("lab.ini", "check.cpp", "scale.cu", "lesson.md", "wrong/no_guard.cu"):
        path = pack / SCALE / name
        path.rename(path.with_suffix(path.suffix.upper()))
    report = verify(warplab, pack / SCALE)
    assert report["problems"] == []
    assert len(report["labs"][0]["files"]) == 5


@pytest.mark.parametrize(
    ("encoding", "cause"), [("utf-8", "curly"), ("cp1252", "curly"), ("utf-16-le", "UTF-16")]
)
def test_pasted_characters_are_named(warplab, made, encoding, cause):
    (warplab.folder / "pasted.cu").write_text("#include \u201cstdio.h\u201d\n", encoding)
    assert cause in check(warplab, made, "mean", "pasted.cu")["help"]


@pytest.mark.parametrize(
    ("recipe", "cause"),
    [
        ("touch heat", "Permission denied"),
        ("echo text >heat; chmod +x heat", "Exec format error"),
        ("echo '#!/absent' >heat; chmod +x heat", "No such file or directory"),
    ],
)
def test_program_that_cannot_run_fails_the_lab(warplab, pack, recipe, cause):
    edit(pack / HEAT / "lab.ini", "[case test]\ntarget = test\n", "")
    (pack / HEAT / "starter/Makefile").write_text(f"heat:\n\t{recipe}\n")
    verdict = check(warplab, pack, "heat", pack / HEAT / "starter")
    assert verdict["mistake"] == "no-build"
    assert verdict["reason"].endswith(f"make left a file `heat` that cannot be run ({cause})")


def test_handout_works_and_holds_no_secret(warplab, made):
    assert warplab("pack", "handout", made, "--out", "handout").returncode == 0
    files = [path for path in (warplab.folder / "handout").rglob("*") if path.is_file()]
    everything = "".join(f"{path.relative_to(warplab.folder)}{path.read_text()}" for path in files)
    for secret in ("solutions", "wrong/", "WRONG", "ragged", "random_size", "atomicAdd"):
        assert secret not in everything
    assert warplab("pack", "handout", made, "--out", "handout").returncode == 1

    assert warplab("init", "w", "--pack", "handout").returncode == 0
    heat = warplab.folder / "w/1_labs/heat"
    assert "without a solution" in warplab("solution", "heat", "--yes", cwd=heat).stderr
    (heat / "main.cu").write_text("fixed, so this is not used")
    shutil.copy(made / HEAT / "solutions/1_thread_per_cell/step.cu", heat)
    assert "heat PASSED (all 2 cases)" in warplab("check", cwd=heat).stdout


def test_run_does_not_pass_what_check_fails(warplab):
    (reference,) = LABS["saxpy"].glob("solutions/1_*")
    path = warplab.folder / "unchecked.cu"
    shutil.copy(reference, path)
    edit(path, "CHECK(cudaGetLastError());", "")
    result = warplab("run", "saxpy", "--file", path, "--", "n=100")
    assert result.returncode == 1
    assert "never asks whether the launch was accepted" in result.stdout
    assert "PASSED" not in result.stdout
    assert result.stdout.splitlines()[-1].startswith("SAXPY FAILED")
