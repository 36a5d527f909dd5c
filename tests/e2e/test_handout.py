"""What `pack handout` and a workspace keep from students."""

import re
import shutil

import pytest

SCALE, MEAN, HEAT = "1_labs/01_scale", "1_labs/02_mean", "1_labs/03_heat"


@pytest.fixture(scope="module")
def made(module_warplab):
    for name, kind in [("scale", "function"), ("mean", "program"), ("heat", "make")]:
        assert module_warplab("pack", "new", "pack", "--lab", name, "--kind", kind).returncode == 0
    return module_warplab.folder / "pack"


@pytest.fixture
def pack(made, tmp_path):
    return shutil.copytree(made, tmp_path / "pack")


def solution(pack, lab):
    return next((pack / lab).glob("solutions/**/*.cu")).read_text()


def disguised(text):
    text = re.sub(r"//.*", "", text)
    return re.sub(r"\b(i|n|in|out)\b", r"my_\1", text).replace("256", "128").replace("  ", "\t")


def put(name, content):
    def change(pack):
        path = pack / name
        path.parent.mkdir(parents=True, exist_ok=True)
        text = content(pack) if callable(content) else content
        path.write_text(text, "utf-16" if "wide" in name else "utf-8")

    return change


def swap(name, *pairs):
    def change(pack):
        text = (pack / name).read_text()
        for old, new in zip(pairs[::2], pairs[1::2], strict=True):
            assert old in text
            text = text.replace(old, new)
        (pack / name).write_text(text)

    return change


def marks(begin, end):
    return swap(f"{SCALE}/check.cpp", "BEGIN HIDDEN", begin, "END HIDDEN", end)


def commented_out(pack):
    return (pack / SCALE / "scale.cu").read_text() + re.sub("(?m)^", "// ", solution(pack, SCALE))


LEAKS = {
    "starter passes": (put(f"{SCALE}/scale.cu", lambda p: solution(p, SCALE)), "passes"),
    "commented out": (put(f"{SCALE}/scale.cu", commented_out), "holds the code of"),
    "header": (put(f"{SCALE}/util.cuh", lambda p: disguised(solution(p, SCALE))), "the code of"),
    "chapter": (put("1_labs/notes.h", lambda p: solution(p, SCALE)), "the code of"),
    "lesson": (put(f"{SCALE}/lesson.md", lambda p: f"```\n{solution(p, SCALE)}```"), "code of"),
    "data": (put(f"{MEAN}/data/wide.txt", lambda p: solution(p, MEAN)), "the code of"),
    "other lab": (put(f"{HEAT}/data/a.txt", lambda p: solution(p, SCALE)), "the code of"),
    "starter/": (put(f"{HEAT}/starter/x/y.cu", lambda p: disguised(solution(p, HEAT))), "code of"),
    "tilde": (put(f"{HEAT}/starter/step.cu~", ""), "backup"),
    "emacs": (put(f"{MEAN}/data/#a.txt#", ""), "backup"),
    "finder": (put(f"{SCALE}/util copy.h", ""), "backup"),
    "typo": (marks("BEGIN HIDEN", "END HIDEN"), "looks like a mark"),
    "lower": (marks("begin hidden", "end hidden"), "looks like a mark"),
    "joined": (marks("BEGINHIDDEN", "ENDHIDDEN"), "looks like a mark"),
    "turned": (marks("HIDDEN_START", "HIDDEN_STOP"), "looks like a mark"),
    "no end": (marks("BEGIN HIDDEN", "END HIDDN"), "has no END HIDDEN"),
    "in starter": (put(f"{HEAT}/starter/a.h", "// BEGIN HIDDEN\n// END HIDDEN"), "starter whole"),
    "key": (swap(f"{MEAN}/lab.ini", "hidden = yes", "hiden = yes"), "did you mean `hidden`"),
    "indented": (
        swap(f"{MEAN}/lab.ini", "weight = 2\nhidden = yes", "  Hidden: yes"),
        "meant to be hidden",
    ),
    "marked case": (
        swap(
            f"{MEAN}/lab.ini", "hidden = yes", "", "[case ragged]", "; BEGIN HIDDEN\n[case ragged]"
        ),
        "meant to be hidden",
    ),
    "folder": (put(f"{MEAN}/data/Hiden_tests/1.txt", "1"), "despite its name"),
}


@pytest.mark.parametrize("name", LEAKS)
def test_a_leak_is_refused_and_nothing_is_written(warplab, pack, name):
    change, cause = LEAKS[name]
    change(pack)
    for command in (
        ["pack", "handout", pack, "--out", "new/out"],
        ["init", "new/w", "--pack", pack],
    ):
        done = warplab(*command)
        assert done.returncode != 0 and cause in done.stdout + done.stderr
        assert [path.name for path in warplab.folder.iterdir()] == ["pack"]


def everything(folder):
    files = [path for path in folder.rglob("*") if path.is_file() and ".warplab" not in path.parts]
    return "".join(f"{path.relative_to(folder)}\n{path.read_text()}" for path in files)


def test_hidden_parts_reach_no_handout_or_workspace(warplab, pack):
    put(f"{SCALE}/sizes.h", "enum { SECRET = 4099 };\n")(pack)
    swap(f"{SCALE}/check.cpp", "  // END HIDDEN", '#include "sizes.h"\n  // END HIDDEN')(pack)
    put(f"{MEAN}/data/big.txt", "SECRET")(pack)
    swap(f"{MEAN}/lab.ini", "hidden = yes", "hidden = yes\nstdin = data/big.txt")(pack)

    put(f"{MEAN}/data/hidden_layer.txt", "weights")(pack)
    put(f"{SCALE}/net.h", "// hidden start index of a layer\nextern int hidden_end; // hidden\n")(
        pack
    )
    assert warplab("pack", "handout", pack, "--out", "out").returncode == 0
    assert warplab("init", "w", "--pack", pack, "--dialect", "hip").returncode == 0
    workspace = warplab.folder / "w"
    shutil.rmtree(workspace / "1_labs/mean")
    (workspace / "1_labs/scale/check.cpp").unlink()
    assert warplab("reset", "scale", cwd=workspace).returncode == 0
    for folder in (warplab.folder / "out", workspace):
        text = everything(folder)
        assert "hidden_layer.txt" in text and "hidden_end" in text and "check.cpp" in text
        assert not [word for word in ("SECRET", "2000, 50000", "ragged", "HIDDEN") if word in text]

    LEAKS["header"][0](pack)
    assert "holds the code of" in warplab("reset", "scale", cwd=workspace).stderr
    assert not (workspace / "1_labs/scale/util.cuh").exists()


def test_a_lab_must_compile_without_its_hidden_lines(warplab, pack):
    swap(f"{SCALE}/check.cpp", "  // END HIDDEN", "  int k = 1;\n  // END HIDDEN\n  (void)k;")(pack)
    assert "without its hidden lines" in warplab("pack", "verify", pack, "scale").stdout


def test_a_submission_cannot_include_the_hidden_lines(warplab, pack):
    put(f"{SCALE}/sizes.h", "// BEGIN HIDDEN\n#define SECRET\n// END HIDDEN\n")(pack)
    probe = '#include "sizes.h"\n#if defined SECRET || __has_include("check.cpp")\n#error\n#endif\n'
    put("../class/ann/scale.cu", probe + solution(pack, SCALE))(pack)
    done = warplab("grade", "class", "--pack", pack, "--labs", "scale", "--out", "out")
    assert "ann: 10 of 10" in done.stderr
