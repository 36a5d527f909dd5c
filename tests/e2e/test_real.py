"""--gpu real, against a mock driver and mock compilers."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from harness import BUILD, PROGRAMS, ROOT

# Logs its arguments, and makes a program that prints its own.
COMPILER = """#!{python}
import json, os, sys
arguments = sys.argv[1:]
print(json.dumps(arguments), file=open({log!r}, "a"))
if "-DBROKEN" in arguments:
    sys.exit("a.cu(1): error: broken")
if "-DSPLIT" in arguments and "-rdc=true" not in arguments:
    sys.exit("ptxas fatal   : Unresolved extern function '_Z1fv'")
with open(arguments[arguments.index("-o") + 1], "w") as product:
    product.write('#!/bin/sh\\necho "on the card: $1"\\nexit 3\\n')
"""

ROCMINFO = """#!/bin/sh
echo '*******
Agent 1
  Name:                    Some CPU
  Device Type:             CPU
*******
Agent 2
  Name:                    gfx90a
  Marketing Name:          Mock Instinct
  Vendor Name:             AMD
  Device Type:             GPU
  Compute Unit:            104
  Wavefront Size:          64(0x40)
    Pool 1
      Segment:                 GLOBAL; FLAGS: COARSE GRAINED
      Size:                    1024(0x400) KB'
"""


@pytest.fixture(scope="module")
def driver(tmp_path_factory):
    folder = tmp_path_factory.mktemp("driver")
    source = PROGRAMS / "toolchain/mock_driver.c"
    subprocess.run(["cc", "-shared", "-fPIC", source, "-o", folder / "libcuda.so.1"], check=True)
    return folder


class Machine:
    """Has no clang, and only the cards and tools that a test gives it."""

    def __init__(self, warplab, folder, driver):
        self.tools = folder / "toolkit/bin"
        self.tools.mkdir(parents=True)
        self.log = folder / "log"
        self.env = warplab.env
        roots = dict.fromkeys(["CUDA_HOME", "ROCM_PATH"], str(self.tools.parent))
        self.env.update(roots, PATH=str(folder), LD_LIBRARY_PATH=str(driver))
        self.env["XDG_CACHE_HOME"] = str(folder / "cache")
        (folder / "a.cu").write_text("")
        (folder / "a.hip").write_text("")

    def install(self, name, script=None):
        path = self.tools / name
        path.write_text(script or COMPILER.format(python=sys.executable, log=str(self.log)))
        path.chmod(0o755)

    def commands(self):
        return [json.loads(line) for line in self.log.read_text().splitlines()]


@pytest.fixture
def machine(warplab, tmp_path, driver):
    return Machine(warplab, tmp_path, driver)


def test_nvcc_builds_for_the_card_that_is_present(warplab, machine):
    machine.env["MOCK_CARDS"] = "1"
    machine.install("nvcc")
    for _ in range(2):
        result = warplab.run("a.hip", "--gpu", "real", "-DN=1,2", "-O3", "-lcublas", args=["x"])
        assert (result.returncode, result.stdout) == (3, "on the card: x\n")
    assert (result.report["gpu"], result.report["device"]) == ("real", "Mock 0")
    compiling, linking = machine.commands()
    assert {"-arch=sm_86", "cu", "-DN=1\\,2", "-O3", "-std=c++17", "a.hip"} <= set(compiling)
    assert "-O2" not in compiling
    assert {"-arch=sm_86", "-lcublas"} <= set(linking)
    assert not any("libwarplab" in argument for argument in linking)
    headers = Path(compiling[compiling.index("-I") + 1])
    assert (headers / "hip/hip_runtime.h").exists()
    assert not (headers / "cuda_runtime.h").exists()

    warplab.run("a.hip", "--gpu", "real", "-DN=1,2", "-O3", env={"WARPLAB_GPU_ARCH": "sm_75"})
    assert "-arch=sm_75" in machine.commands()[2]
    failed = warplab.run("a.cu", "--gpu", "real", "-DBROKEN")
    assert (failed.returncode, failed.stderr) == (121, "a.cu(1): error: broken\n")


def test_device_code_is_linked_between_files_when_it_must_be(warplab, machine):
    machine.env["MOCK_CARDS"] = "1"
    machine.install("nvcc")
    result = warplab.run("a.cu", "a.hip", "--gpu", "real", "-DSPLIT")
    assert (result.returncode, result.stderr) == (3, "")
    assert ["-rdc=true" in command for command in machine.commands()] == 2 * [False] + 3 * [True]


def test_exec_has_a_hipcc_that_drives_nvcc(warplab, machine):
    machine.env["MOCK_CARDS"] = "1"
    machine.install("nvcc")
    flags = ["--offload-arch=gfx90a", "-fgpu-rdc", "-Wall", "-DN=1,2", "-isystem", "x"]
    result = warplab("exec", "--gpu", "real", "--", "hipcc", *flags, "a.hip", "-lamdhip64", "-lm")
    assert result.returncode == 0, result.stderr
    compiling, linking = (" ".join(command) for command in machine.commands())
    for words in ("-arch=sm_86 -rdc=true -Xcompiler -Wall", "-x cu", "-DN=1\\,2 -isystem x -c"):
        assert words in compiling
    assert linking.startswith("-arch=sm_86 -rdc=true") and linking.endswith(".o -lm -o a.out")

    script = 'echo "$NVCC_APPEND_FLAGS"; test -f "$HIP_PATH/include/hip/hip_runtime.h"'
    command = ["exec", "--gpu", "real", "-Wall", "--", "/bin/sh", "-c", script]
    result = warplab(*command, env={"NVCC_APPEND_FLAGS": "-G"})
    assert (result.returncode, result.stdout) == (0, "-G -Xcompiler -Wall\n")


def test_nvccs_shell_gets_nothing_to_expand(warplab, machine, tmp_path):
    machine.env["MOCK_CARDS"] = "1"
    machine.install("nvcc")
    (tmp_path / "$x.cu").write_text("")
    result = warplab.run("$x.cu", "--gpu", "real")
    assert result.returncode == 2
    assert "$x.cu" in result.stderr
    assert not machine.log.exists()


def test_hipcc_builds_for_an_amd_card(warplab, machine):
    machine.install("rocminfo", ROCMINFO)
    machine.install("hipcc")
    assert warplab.run("a.cu", "--gpu", "real").returncode == 3
    compiling = machine.commands()[0]
    assert {"--offload-arch=gfx90a", "hip"} <= set(compiling)
    assert "hipMalloc" in Path(compiling[compiling.index("-include") + 1]).read_text()
    (card,) = json.loads(warplab("devices", "--gpu", "real", "--json", "-").stdout)["devices"]
    assert card == {
        "name": "Mock Instinct",
        "architecture": "gfx90a",
        "multiprocessors": 104,
        "warp_size": 64,
        "memory_bytes": 1 << 20,
    }


def test_devices_lists_every_card(warplab, machine):
    machine.env["MOCK_CARDS"] = "2"
    cards = json.loads(warplab("devices", "--gpu", "real", "--json", "-").stdout)["devices"]
    facts = [(card["name"], card["multiprocessors"], card["memory_bytes"]) for card in cards]
    assert facts == [("Mock 0", 40, 8 << 30), ("Mock 1", 41, 16 << 30)]
    assert "Device 1: Mock 1\n" in warplab("devices", "--gpu", "real").stdout


def test_it_says_which_is_missing(warplab, machine):
    def complaint(cards):
        result = warplab.run("a.cu", "--gpu", "real", env={"MOCK_CARDS": cards})
        assert result.returncode == result.report["exit_status"] == 122
        return "no GPU was found" in result.stderr, "nvcc" in result.stderr

    assert complaint(cards=0) == (True, True)
    assert complaint(cards=1) == (False, True)
    machine.install("nvcc")
    assert complaint(cards=0) == (True, False)
    assert warplab("devices", "--gpu", "real").returncode == 122


# Builds host code only, over warplab's runtime in place of a card's.
HOST_COMPILER = f"""#!{sys.executable}
import os, sys
kept = [word for word in sys.argv[1:] if not word.startswith(("-arch", "-lineinfo", "--extended"))]
kept = ["c++" if word == "cu" else word for word in kept]
library = [] if "-c" in kept else ["{BUILD}/lib/libwarplab.so", "-Wl,-rpath,{BUILD}/lib"]
os.execvpe("g++", ["g++", "-I{ROOT}/include", *kept, *library], {{"PATH": "/usr/bin:/bin"}})
"""

COPY_CHECK = """#include "lab.h"
void copy(int *to, const int *from, int n);
static void copies(lab::Case &c) {
  int n = c["n"];
  auto from = c.input<int>("from", n);
  auto to = c.output<int>("to", n);
  c.run([&] { copy(to.ptr, from.ptr, n); });
  c.expect(to, [&](size_t i) { return from.before[i]; });
}
void lab::plan() {
  check(copies, {{"n", 10}});
  if (on_card()) check(copies, {{"n", 5000}});
  bench(copies, {{"n", 5000}});
}
"""

COPY = """#include <cuda_runtime.h>
void copy(int *to, const int *from, int n) { cudaMemcpy(to, from, %s, cudaMemcpyDefault); }
"""


@pytest.fixture
def lab(tmp_path):
    lab = tmp_path / "pack/1_chapter/1_copy"
    (lab / "solutions").mkdir(parents=True)
    (tmp_path / "pack/pack.ini").write_text("[pack]\nformat = 1\ntitle = Pack\n")
    (lab / "lab.ini").write_text("[lab]\ntitle = Copy\n")
    (lab / "lesson.md").write_text("# Copy\n")
    (lab / "check.cpp").write_text(COPY_CHECK)
    (lab / "copy.cu").write_text(COPY % "n < 1024 ? 4 * n : 4096")
    (lab / "solutions/1_all.cu").write_text(COPY % "4 * n")
    return lab


BENCH = ["bench", "copy", "--solution", "--pack", "pack", "--gpu", "real"]


def test_bench_compares_with_the_vendors_library_if_it_is_installed(warplab, machine, lab):
    machine.env["MOCK_CARDS"] = "1"
    machine.install("nvcc", HOST_COMPILER)
    (lab / "vendor").mkdir()
    (lab / "vendor/library.cu").write_text("// LINK: -lm\n" + COPY % "4 * n")
    result = warplab(*BENCH, "--json", "times.json")
    assert result.returncode == 0, result.stderr
    assert "of vendor" in result.stdout
    ours, theirs = json.loads((warplab.folder / "times.json").read_text())["labs"][0]["rows"]
    assert (theirs["file"], theirs["of_vendor"]) == ("library", 1)
    assert ours["of_vendor"] == pytest.approx(theirs["kernel_ms"] / ours["kernel_ms"])

    (lab / "vendor/library.cu").write_text("// LINK: -labsent\n" + COPY % "4 * n")
    result = warplab(*BENCH)
    assert result.returncode == 0
    assert "library is skipped: it does not build with this toolkit" in result.stdout
    assert "-labsent" in result.stdout


def test_bench_on_an_amd_card_skips_a_step_for_nvidia(warplab, machine, lab):
    machine.env["MOCK_CARDS"] = "0"
    machine.install("rocminfo", ROCMINFO)
    (lab / "solutions/1_all.cu").write_text("// NEEDS: sm_50 for its assembly\n")
    result = warplab(*BENCH)
    assert result.returncode == 0, result.stderr
    assert "reference is skipped: it needs an NVIDIA GPU" in result.stdout


def test_check_without_clang_judges_outputs_at_full_size(warplab, machine, lab):
    machine.env["MOCK_CARDS"] = "1"
    machine.install("nvcc", HOST_COMPILER)
    command = ["check", "copy", "--pack", "pack", "--gpu", "real"]
    passed = warplab(*command, "--solution")
    assert passed.returncode == 0, passed.stderr
    assert "only the outputs were checked" in passed.stdout
    failed = warplab(*command, "--file", lab / "copy.cu")
    assert failed.returncode == 1
    assert "elements 1024 to 4999 of `to` were never written" in failed.stdout
    assert warplab(*command, "--solution", env={"MOCK_CARDS": 0}).returncode == 122
    (lab / "check.cpp").write_text(COPY_CHECK.replace('"to", n', '"to", {1 << 30, 1 << 30}'))
    too_large = warplab(*command, "--solution")
    assert too_large.returncode == 122
    assert "The lab cannot run: the host has no room" in too_large.stderr


def test_page_of_a_real_run_has_no_profile_and_claims_no_checks(warplab, machine, browser):
    machine.env["MOCK_CARDS"] = "1"
    machine.install("nvcc")
    (warplab.folder / "a.cu").write_text("int main() {}\n")
    assert warplab.run("a.cu", "--gpu", "real", "--html", "a.html").returncode == 3
    browser.open(warplab.folder / "a.html")
    assert browser.each("section", "e.id") == ["summary", "source"]
    assert browser.text(".verdict .headline") == "It ran on a real card"
    assert "Mock 0" in browser.text("#summary")
    assert warplab.run("a.cu", "--gpu", "real", "-DBROKEN", "--html", "a.html").returncode == 121
    browser.open(warplab.folder / "a.html")
    assert browser.text("#line-1 .label") == "broken"
