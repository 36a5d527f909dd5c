"""Every lab of the course: its starter and wrong solutions fail, and its solutions pass."""

import json
import re
import shutil
import subprocess

import pytest

from harness import BUILD, FOR_GFX942, LABS, ROOT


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
def test_starter_and_wrong_solutions_fail_and_solutions_pass(warplab, name):
    assert "\nstarter_fails = " in (LABS[name] / "lab.ini").read_text()
    result = warplab("pack", "verify", LABS[name], "--timeout", 120, "--json", "-")
    report = json.loads(result.stdout)
    assert (result.returncode, report["problems"]) == (0, [])
    (lab,) = report["labs"]
    passed = {file["file"]: file["verdict"]["passed"] for file in lab["files"]}
    answers = [*LABS[name].glob("solutions/*.cu"), *LABS[name].glob("wrong/*.cu")]
    assert passed == {
        f"{name}.cu": False,
        **{f"{path.parent.name}/{path.name}": path.parent.name != "wrong" for path in answers},
    }
    assert not any(file["verdict"]["compiler"] for file in lab["files"] if passed[file["file"]])


@pytest.mark.parametrize("name", LABS)
def test_reference_passes_in_hip(warplab, name):
    options = ["--solution", "--dialect", "hip", "--seed", 3, "--timeout", 120]
    (verdict,) = json.loads(warplab("check", name, *options, "--json", "-").stdout)["labs"]
    assert (verdict["passed"], verdict["findings"], verdict["compiler"]) == (True, [], None)


@pytest.mark.parametrize("device", ["mi300x", "rx7900xtx"])
def test_a_lab_of_shuffles_holds_on_both_widths(warplab, device):
    result = warplab("pack", "verify", LABS["warp_reduce"], "--dialect", "hip", "--device", device)
    assert result.returncode == 0, result.stdout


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
    command = [*FOR_GFX942, *includes, source]
    done = subprocess.run(command, cwd=warplab.folder, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr


@needs_hipcc
def test_every_form_of_graph_instantiation_compiles_for_amd(warplab):
    (warplab.folder / "a.hip").write_text(
        """#include <cuda_runtime.h>
        int f(cudaGraphExec_t *e, cudaGraph_t g) {
          return cudaGraphInstantiate(e, g) + cudaGraphInstantiate(e, g, 0) +
                 cudaGraphInstantiate(e, g, NULL, NULL, 0);
        }"""
    )
    bridge = f"-I{BUILD}/share/warplab/cuda-over-hip"
    command = ["hipcc", "--offload-arch=gfx90a", "--cuda-host-only", bridge, "-c", "a.hip"]
    subprocess.run(command, cwd=warplab.folder, check=True)
    assert b"hipGraphInstantiateWithFlags" in (warplab.folder / "a.o").read_bytes()


@needs_hipcc
def test_make_links_a_whole_lab_for_amd(warplab, hip_workspace):
    command = ["make", "vector_add", "GPU=real", "GPU_ARCH=gfx90a"]
    subprocess.run(command, cwd=hip_workspace, env=warplab.env, check=True)
    assert b"amdgcn-amd-amdhsa--gfx90a" in (hip_workspace / "build/vector_add").read_bytes()
