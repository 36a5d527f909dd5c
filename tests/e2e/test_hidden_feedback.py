"""What grading tells a student gives away neither the seed nor a hidden case."""

import json

import pytest

SEED = "902417365"
SCALE = """#include <stdio.h>
__global__ void k(const float *in, float *out, float factor, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) BODY;
}
void scale(const float *in, float *out, float factor, int n) {
  printf("n is %d\\n", n);
  k<<<(n + 255) / 256, 256>>>(in, out, factor, n);
}
"""


@pytest.fixture(scope="module")
def graded(module_warplab):
    folder = module_warplab.folder
    for name, kind in [("scale", "function"), ("mean", "program")]:
        assert module_warplab("pack", "new", "pack", "--lab", name, "--kind", kind).returncode == 0
    check = folder / "pack/1_labs/01_scale/check.cpp"
    check.write_text(check.read_text().replace("random_size(2000, 50000)", "7717"))
    mean = (folder / "pack/1_labs/02_mean/solutions/1_atomic.cu").read_text()
    wrong_mean = mean.replace("  printf(", "  puts(argv[argc - 1]), printf(", 1)
    for student, body, program in [
        (
            "wrong",
            "out[i] = n == 7717 ? 0 : factor * in[i]",
            mean.replace("(float)n", "(n - (n == 1031))"),
        ),
        ("overrun", "out[i] = factor * in[i + (n == 7717)]", wrong_mean),
        ("open", "out[i] = n == 33 ? 0 : factor * in[i]", mean),
    ]:
        (folder / "class" / student).mkdir(parents=True)
        (folder / "class" / student / "scale.cu").write_text(SCALE.replace("BODY", body))
        (folder / "class" / student / "mean.cu").write_text(program)
    options = ("--pack", "pack", "--labs", "scale,mean", "--seed", SEED, "--out", "out")
    assert module_warplab("grade", "class", *options).returncode == 0
    students = json.loads((folder / "out/grades.json").read_text())["students"]
    return {
        student["student"]: (student["labs"], (folder / "out" / student["page"]).read_text())
        for student in students
    }


def test_a_hidden_case_gives_only_the_kind_of_mistake_and_its_line(graded):
    assert [lab["reason"] for lab in graded["wrong"][0]] == [
        "a hidden case: the output is wrong"
    ] * 2
    assert [lab["points"] for lab in graded["wrong"][0]] == [4, 6]
    assert graded["overrun"][0][0]["reason"] == (
        "a hidden case: an access is out of bounds, at scale.cu:4"
    )


def test_an_open_case_is_explained_in_full(graded):
    assert graded["open"][0][0]["reason"] == "n = 33: all 33 elements of `out` are wrong"
    assert "expected" in graded["open"][1]


def test_no_page_has_the_seed_or_a_hidden_size(graded):
    for _, page in graded.values():
        assert not any(secret in page for secret in (SEED, "7717", "count 1031"))
    assert "(the seed)" in graded["overrun"][0][1]["groups"][1]["reason"]
