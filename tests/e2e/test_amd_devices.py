"""AMD's devices: which one a build gets, what it says of itself, and CUDA programs on it."""

import json
import shutil
import subprocess

import pytest

from harness import BUILD, FOR_GFX942, ROOT

FOLDER = ROOT / "tests/programs/amd"
BRIDGE = f"-I{BUILD}/share/warplab/cuda-over-hip"
FACTS = {
    "gfx90a": "amd gfx90a:sramecc+:xnack- 64 65536 110 gfx90a 64\n",
    "gfx942": "amd gfx942:sramecc+:xnack- 64 65536 304 gfx942 64\n",
    "gfx950": "amd gfx950:sramecc+:xnack- 64 163840 256 gfx950 64\n",
    "gfx1100": "amd gfx1100 32 65536 48 gfx1100 32\n",
    "sm_90": "nvidia sm_90 32 49152 132 sm_90 32\n",
}
HIP = "#include <hip/hip_runtime.h>\n"
PRINTS_NAME = "int main() { hipDeviceProp_t p; (void)hipGetDeviceProperties(&p, 0); puts(p.name); }"


def sh(warplab, script, *options):
    return warplab("exec", *options, "--", "sh", "-ec", script)


def write(warplab, files):
    for name, text in files.items():
        (warplab.folder / name).write_text(text)


@pytest.mark.parametrize("target", FACTS)
def test_a_program_runs_as_what_it_was_built_for(warplab, target):
    script = f"hipcc --offload-arch={target} {FOLDER}/facts.hip; ./a.out"
    result = sh(warplab, script, "--json", "report.json")
    assert (result.returncode, result.stdout, result.stderr) == (0, FACTS[target], "")
    assert subprocess.check_output([warplab.folder / "a.out"], text=True) == FACTS[target]
    device = json.loads((warplab.folder / "report.json").read_text())["device"]
    described = json.loads(warplab("devices", "--device", device, "--json", "-").stdout)
    assert described["devices"][0]["architecture"] == target


def test_hip_gets_the_mi300x_unless_told_otherwise(warplab):
    assert warplab.run(FOLDER / "facts.hip").stdout == FACTS["gfx942"]
    assert warplab.run(FOLDER / "facts.hip", "--device", "h100").stdout == FACTS["sm_90"]
    assert sh(warplab, f"hipcc {FOLDER}/facts.hip; ./a.out").stdout == FACTS["gfx942"]
    elsewhere = sh(warplab, "./a.out", "--device", "h100")
    assert elsewhere.stdout == FACTS["gfx942"]
    assert "built for the mi300x, so it runs on that and not on the h100" in elsewhere.stderr


def test_the_headers_that_a_source_reads_show_its_dialect(warplab):
    portable = f"#ifdef USE_HIP\n{HIP}#endif\n" + PRINTS_NAME.replace("hip", "cuda").replace(
        "_t", ""
    )
    write(warplab, {"a.h": HIP, "a.cu": '#include "a.h"\n' + PRINTS_NAME})
    write(warplab, {"b.cpp": "#include <stdio.h>\n" + portable, "c.cpp": HIP + PRINTS_NAME})
    assert warplab.run("a.cu").stdout == "AMD Instinct MI300X\n"
    assert "H100" in warplab.run("b.cpp").stdout
    assert sh(warplab, "g++ c.cpp -lamdhip64; ./a.out").stdout == "AMD Instinct MI300X\n"


def test_other_targets_get_the_nearest_device_or_an_error(warplab):
    write(warplab, {"a.c": "int a;\n"})
    for flags, said in [
        ("gfx906", "code for gfx906 runs on the virtual mi250x, which has 64 lanes"),
        ("gfx1030", "code for gfx1030 runs on the virtual rx7900xtx, which has 32 lanes"),
        ("gfx9420", "no card has the architecture gfx9420"),
        ("gfx1100 -mwavefrontsize64", "does not support wavefronts of 64 lanes on a Radeon"),
    ]:
        assert said in sh(warplab, f"hipcc -c a.c --offload-arch={flags}").stderr


def test_kernels_for_two_widths_are_refused_in_one_program(warplab):
    write(warplab, {"b.hip": HIP + "__global__ void other() {}\n"})
    script = f"hipcc -c --offload-arch=gfx1100 b.hip; hipcc {FOLDER}/facts.hip b.o; ./a.out"
    result = sh(warplab, script)
    assert (result.returncode, result.stdout) == (122, "")
    assert (
        "runs on the mi300x, but some of its kernels were built for the rx7900xtx" in result.stderr
    )


def test_the_tools_agree_on_the_device(warplab):
    script = "offload-arch; hipconfig --platform -n; rocminfo | grep -e 'Wavefront' -e ' gfx'"
    assert sh(warplab, script).stdout.split() == (
        ["gfx942", "amd", "Name:", "gfx942", "Wavefront", "Size:", "64(0x40)"]
    )
    assert sh(warplab, script, "--device", "gfx1100").stdout.split() == (
        ["gfx1100", "amd", "Name:", "gfx1100", "Wavefront", "Size:", "32(0x20)"]
    )
    assert sh(warplab, script, "--device", "h100").stdout == "sm_90\nnvidia\n"


@pytest.mark.parametrize(
    ("options", "printed"),
    [([], "LANES=64"), (["--device", "h100"], "header says NVIDIA, LANES=32")],
)
def test_cmake_agrees_with_the_header(warplab, options, printed):
    result = sh(warplab, f"cmake -S {FOLDER}/platform -B b >&2; make -C b >&2; b/sum", *options)
    assert result.stdout == f"{printed}, sum 2080 (right: 2080)\n", result.stderr


@pytest.mark.parametrize("device", ["mi300x", "rx7900xtx"])
def test_cudas_warps_keep_their_meaning_as_built_for_an_amd_card(warplab, device):
    for header in (BUILD / "share/warplab/cuda-over-hip").glob("cuda_warp*.h"):
        shutil.copy(header, warplab.folder)
    result = warplab.run(FOLDER / "cuda_warps.hip", "-I.", "--device", device)
    assert (result.returncode, result.stdout, result.stderr) == (0, "0 wrong\n", "")


def test_a_cuda_source_has_warps_of_32_on_64_lanes(warplab):
    source = """#include <stdio.h>
    __global__ void sum() {
      int v = threadIdx.x;
      for (int i = warpSize / 2; i; i /= 2) v += __shfl_down_sync(0xffffffff, v, i);
      if (threadIdx.x == 32) printf("%d\\n", v);
    }
    int main() {
      cudaDeviceProp p;
      cudaGetDeviceProperties(&p, 0);
      sum<<<1, 2 * p.warpSize>>>();
      cudaDeviceSynchronize();
      printf("%d\\n", p.warpSize);
    }"""
    write(warplab, {"a.cu": source})
    assert warplab.run("a.cu", "--device", "mi300x").stdout == f"{sum(range(32, 64))}\n32\n"
    if shutil.which("hipcc"):
        write(
            warplab, {"a.cu": "#include <cooperative_groups.h>\n#include <cuda_fp16.h>\n" + source}
        )
        subprocess.run([*FOR_GFX942, BRIDGE, "a.cu"], cwd=warplab.folder, check=True)


@pytest.mark.skipif(not shutil.which("hipcc"), reason="HIP's own headers are not installed")
@pytest.mark.parametrize(
    "source",
    [
        ROOT / "examples/saxpy.hip",
        FOLDER / "../driver/rtc.hip",
        FOLDER / "../runtime/hip_names.hip",
        *sorted(FOLDER.rglob("*.hip")),
    ],
    ids=lambda path: path.name,
)
def test_our_programs_compile_for_gfx942(warplab, source):
    command = [*FOR_GFX942, BRIDGE, "-DLANES=64", source, "-o", "-"]
    assert b"amdhsa--gfx942" in subprocess.check_output(command, cwd=warplab.folder)


def device_of_lab(warplab, folder, *lab):
    assert warplab("build", *lab, "--solution", "-o", "lab", cwd=folder).returncode == 0
    return "mi300x" if b"mi300x\0" in (folder / "lab").read_bytes() else "h100"


def test_a_new_hip_workspace_has_the_mi300x_and_a_stored_one_keeps_its_device(warplab):
    assert warplab("init", "new", "--dialect", "hip").returncode == 0
    folder = warplab.folder / "new"
    assert device_of_lab(warplab, folder, "saxpy") == "mi300x"
    (folder / ".warplab/workspace.json").write_text('{"format": 1, "dialect": "hip"}')
    assert device_of_lab(warplab, folder, "saxpy") == "h100"
    stored = ["twice", "--pack", ROOT / "tests/stored/format1/pack", "--dialect", "hip"]
    assert device_of_lab(warplab, warplab.folder, *stored) == "h100"
