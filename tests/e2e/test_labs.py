"""Every lab of the course: its starter and wrong solutions fail, and its solutions pass."""

import configparser
import json
import re
import shutil
import subprocess

import pytest

from harness import ROOT

LABS = {
    folder.name.split("_", 1)[1]: folder for folder in sorted(ROOT.glob("course/[0-9]*/[0-9]*"))
}


def files(pattern):
    return [
        pytest.param(name, path, id=f"{name}-{path.stem}")
        for name, folder in LABS.items()
        for path in sorted(folder.glob(pattern))
    ]


def check(warplab, name, *options):
    result = warplab("check", name, *options, "--timeout", 120, "--json", "-")
    assert result.returncode in (0, 1), result.stderr
    (verdict,) = json.loads(result.stdout)["labs"]
    assert verdict["passed"] == (result.returncode == 0)
    return verdict


def assert_fails(verdict, expected):
    assert not verdict["passed"]
    assert "does not compile" not in verdict["reason"], verdict["compiler"]
    assert expected in f"{verdict['reason']}\n{verdict['help']}"


def assert_passes_cleanly(verdict):
    assert verdict["passed"], verdict
    assert verdict["findings"] == []
    assert verdict["compiler"] is None


@pytest.mark.parametrize("name", LABS)
def test_lab_is_complete(name):
    folder = LABS[name]
    starter, lesson = (folder / f"{name}.cu").read_text(), (folder / "lesson.md").read_text()
    assert "TODO" in starter
    assert re.search(rf"nvcc -I\.\./\.\./harness .*{name}\.cu", starter)
    assert "## Your task" in lesson
    assert "## Done when" in lesson
    assert len(re.findall("^## ", (folder / "hints.md").read_text(), re.MULTILINE)) >= 2
    assert len(list(folder.glob("wrong/*.cu"))) >= 2
    assert list(folder.glob("solutions/1_*.cu"))


@pytest.mark.parametrize("name", LABS)
def test_check_needs_no_flag_from_an_old_hipcc(name):
    includes = [
        f"-I{path}" for path in (ROOT / "include", ROOT / "course/harness", LABS[name].parent)
    ]
    flags = ["-std=gnu++11", "-fsyntax-only", "-DLAB_HARNESS_LINKED"]
    subprocess.run(["g++", *flags, *includes, LABS[name] / "check.cpp"], check=True)


@pytest.mark.parametrize("name", LABS)
def test_starter_fails_for_its_reason(warplab, name):
    settings = configparser.ConfigParser(interpolation=None, strict=False)
    settings.read(LABS[name] / "lab.ini")
    verdict = check(warplab, name, "--file", LABS[name] / f"{name}.cu")
    assert_fails(verdict, settings["lab"]["starter_fails"])


@pytest.mark.parametrize(("name", "path"), files("wrong/*.cu"))
def test_wrong_solution_fails_for_its_reason(warplab, name, path):
    mark, _, expected = path.read_text().splitlines()[0].partition(": ")
    assert mark == "// WRONG"
    assert_fails(check(warplab, name, "--file", path), expected)


@pytest.mark.parametrize(("name", "path"), files("solutions/*.cu"))
def test_solution_passes(warplab, name, path):
    assert_passes_cleanly(check(warplab, name, "--file", path))


@pytest.mark.parametrize("name", LABS)
def test_reference_passes_in_hip(warplab, name):
    assert_passes_cleanly(check(warplab, name, "--solution", "--dialect", "hip", "--seed", 2))


@pytest.fixture(scope="module")
def hip_workspace(module_warplab):
    assert module_warplab("init", "hip", "--dialect", "hip").returncode == 0
    return module_warplab.folder / "hip"


def test_hip_workspace_has_no_cuda_name(hip_workspace):
    paths = [*hip_workspace.glob("[0-9]*/*/*"), *hip_workspace.glob("harness/**/*.*")]
    left = {
        f"{path.relative_to(hip_workspace)}: {word}"
        for path in paths
        for word in re.findall(r"\bcuda\w*|\bnvcc\b|docs\.nvidia", path.read_text())
    }
    assert len(paths) > len(LABS)
    assert left == set()


needs_hipcc = pytest.mark.skipif(not shutil.which("hipcc"), reason="hipcc is not installed")


@needs_hipcc
@pytest.mark.parametrize("name", LABS)
def test_hip_reference_compiles_for_amd(warplab, hip_workspace, name):
    (folder,) = hip_workspace.glob(f"[0-9]*/{name}")
    source = warplab.folder / "reference.hip"
    source.write_text(warplab("solution", name, "--dialect", "hip").stdout)
    includes = [f"-I{folder}", f"-I{hip_workspace / 'harness'}"]
    command = ["hipcc", "--offload-arch=gfx90a", "-std=c++17", *includes, "-c", source]
    done = subprocess.run(command, cwd=warplab.folder, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr


@needs_hipcc
def test_make_links_a_whole_lab_for_amd(warplab, hip_workspace):
    command = ["make", "vector_add", "GPU=real", "GPU_ARCH=gfx90a"]
    subprocess.run(command, cwd=hip_workspace, env=warplab.env, check=True)
    assert b"amdgcn-amd-amdhsa--gfx90a" in (hip_workspace / "build/vector_add").read_bytes()
