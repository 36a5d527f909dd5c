"""The class page's scores, pass rates and submissions that are alike."""

import html
import random
import re

import pytest

SCALE = "pack/1_labs/01_scale"
MARKUP = "</pre><img src=x onerror=alert(1)>"


def own_code(seed):
    """A function that nobody else would write."""
    draw = random.Random(seed)
    terms = ["alpha", "beta", "row[alpha]", "row[beta]", "3", "(alpha + 1)", "sizeof(int)"]
    lines = [
        f"  if ({draw.choice(terms)} {draw.choice(['<', '==', '&'])} {draw.randrange(99)}) "
        f"alpha {draw.choice('+-*^')}= {draw.choice(terms)};\n"
        for _ in range(12)
    ]
    return f"int helper(int *row, int alpha, int beta) {{\n{''.join(lines)}  return alpha;\n}}\n"


def disguised(text):
    text = re.sub(r"\b(alpha|beta|row|helper|i)\b", lambda name: name[1][::-1] + "_", text)
    return re.sub(
        r"(?m)^  (if \(.*?\d\)) (ahpla_ .*;)$", rf"\t\1 {{ // {MARKUP}\r\n\t\t\2\r\n\t}}", text
    )


def pairs(page):
    return [set(pair) for pair in re.findall(r"<summary><bdi>(.*?)</bdi> and <bdi>(.*?)<", page)]


def grade(warplab, folder, answers, *options):
    for name, text in answers.items():
        (warplab.folder / folder / name).mkdir(parents=True)
        (warplab.folder / folder / name / "scale.cu").write_text(text)
    done = warplab("grade", folder, "--pack", "pack", "--labs", "scale", "--out", "out", *options)
    assert done.returncode == 0, done.stderr
    return (warplab.folder / "out/index.html").read_text()


@pytest.fixture(scope="module")
def graded(module_warplab):
    assert module_warplab("pack", "new", "pack", "--lab", "scale").returncode == 0
    lab = module_warplab.folder / SCALE
    right = next(lab.glob("solutions/*")).read_text()
    answers = {
        "ann": right + own_code(1),
        "bob": disguised(right + own_code(1)),
        "cy": right + own_code(2),
        "di": right,
        "ed": right,
        "flo": (lab / "wrong/one_block.cu").read_text(),
        "gus": (lab / "scale.cu").read_text(),
        "hal": "#error\n" + (lab / "scale.cu").read_text(),
    }
    return grade(module_warplab, "class", answers), answers


def test_scores_and_pass_rates(graded):
    page, _ = graded
    assert re.findall(r"<li><b>(\d+)</b>", page) == list("20001000005")
    assert "Median <b>10</b>, mean <b>6.75</b>" in page
    assert re.findall(r"title='(\d of \d)'>(\d+)%", page) == [("6 of 8", "75"), ("5 of 8", "62")]


def test_a_disguised_copy_is_shown_as_text_and_the_natural_answer_is_not(graded):
    page, _ = graded
    assert pairs(page) == [{"ann", "bob"}]
    assert "<img" not in page and MARKUP in html.unescape(page)
    shaded = "".join(re.findall(r"class='same'>(.*)", page))
    assert "alpha" in shaded and "ahpla_" in shaded and "blockIdx" not in shaded


def test_late_work_is_compared_with_what_was_graded_before(module_warplab, graded):
    _, answers = graded
    page = grade(module_warplab, "late", {"ivy": disguised(answers["cy"])})
    assert sorted(map(sorted, pairs(page))) == [["ann", "bob"], ["cy", "ivy"]]


def test_what_much_of_the_class_has_is_set_aside(warplab):
    assert warplab("pack", "new", "pack", "--lab", "scale").returncode == 0
    # They do not compile, which is quick, and makes no difference to likeness.
    lecture = "#error\n" + own_code(0)
    answers = {f"s{n}": lecture + own_code(min(n, 5)) for n in range(1, 7)}
    assert pairs(grade(warplab, "class", answers)) == [{"s5", "s6"}]


def test_teammates_are_no_pair(warplab):
    assert warplab("pack", "new", "pack", "--lab", "scale").returncode == 0
    (warplab.folder / "groups.csv").write_text("Name,Group\nann,Red\nbob,Red\ncy,Blue\ndi,Tan\n")
    codes = {
        "ann": own_code(1),
        "bob": disguised(own_code(1)),
        "cy": own_code(2),
        "di": own_code(2),
    }
    answers = {name: "#error\n" + code for name, code in codes.items()}
    assert pairs(grade(warplab, "class", answers, "--groups", "groups.csv")) == [{"cy", "di"}]
