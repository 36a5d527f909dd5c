"""Arrays, textures, surfaces and OpenGL. Each `.expected` file is what its program printed on an
H100 with driver 580.178.04, built by nvcc 13.0.88 with `-arch=sm_90`."""

import subprocess

import pytest

from harness import BUILD, PROGRAMS, marked_lines

FOLDER = PROGRAMS / "textures"
TIERS = pytest.mark.parametrize("tier", ["never", "always"])


def expected(name):
    return (FOLDER / f"{name}.expected").read_text()


@TIERS
@pytest.mark.parametrize("name", ["sampling", "surfaces"])
def test_kernels_get_a_cards_bits(warplab, name, tier):
    env = {"WARPLAB_COMPILE": tier, "WARPLAB_DUMP": "passes"}
    result = warplab.run("--clock", "host", FOLDER / f"{name}.cu", env=env)
    assert result.stdout == expected(name)
    assert result.report["findings"] == []
    assert ("finished=8 abandoned=0" in result.stderr) == (tier == "always")


def test_calls_have_a_cards_statuses(warplab):
    result = warplab.run(FOLDER / "api.cu")
    assert result.stdout == expected("api")
    assert {finding["kind"] for finding in result.report["findings"]} == {"api-error"}


@TIERS
def test_references_work_with_a_warning(warplab, tier):
    result = warplab.run(FOLDER / "references.cu", env={"WARPLAB_COMPILE": tier})
    assert result.stdout == "2 0 0.2 20\n2 0 0.2 17.5\n4 0 0.2 17.5\n", result.stderr
    assert "CUDA 12 removed texture and surface references" in result.stderr
    assert result.report["findings"] == []


def test_an_unbound_reference_is_named(warplab):
    (warplab.folder / "a.cu").write_text(
        "texture<int> table;\n__device__ int x;\n"
        "__global__ void k() { x = tex1Dfetch(table, 0); }\nint main() { k<<<1, 1>>>(); }\n"
    )
    (finding,) = warplab.run("a.cu").findings()
    assert finding["message"] == "the texture `table` is not bound"


@TIERS
@pytest.mark.parametrize(
    ("mistake", "kind", "words"),
    [
        ("destroyed", "use-after-free", "object is used after it was destroyed"),
        ("freed", "use-after-free", "after its memory was freed"),
        ("null", "api-error", "not a texture object"),
        ("unwritten", "uninitialized-read", "nothing has been written"),
        ("long", "out-of-bounds", "larger than its memory"),
        ("race", "race", "written and read"),
        ("shape", "api-error", "cannot read a texture of"),
        ("outside", "out-of-bounds", "write outside a surface"),
        ("elements", "misaligned", "not a multiple of the 4 bytes"),
        ("gone", "use-after-free", "object is used after it was destroyed"),
        ("overlap", "race", "write different values"),
    ],
)
def test_a_mistake_is_found_at_its_line(warplab, mistake, kind, words, tier):
    source = FOLDER / "mistakes.cu"
    result = warplab.run(source, args=[mistake], env={"WARPLAB_COMPILE": tier})
    (finding,) = result.report["findings"]
    assert finding["kind"] == kind
    assert words in finding["message"]
    line = finding["locations"][0]["line"]
    assert line in marked_lines(source, "// BUG")
    assert mistake in source.read_text().splitlines()[line - 1].split()


def test_a_scattered_fetch_is_counted_and_draws_no_advice(warplab):
    (warplab.folder / "a.cu").write_text(
        "texture<int> table;\n__device__ int x[256];\n"
        "__global__ void k() { x[threadIdx.x] = tex1Dfetch(table, threadIdx.x * 64); }\n"
        "int main() { int *p; cudaMalloc(&p, 65536); cudaMemset(p, 0, 65536);\n"
        "  cudaBindTexture(0, table, p, 65536); k<<<1, 256>>>(); }\n"
    )
    profile = warplab.run("--profile", "a.cu").stderr
    assert "8 requests, 256 sectors" in profile
    assert "uncoalesced" not in profile


def test_hips_names(warplab):
    result = warplab.run(FOLDER / "names.hip")
    assert result.stdout == "0.145468 0.145468\n", result.stderr
    assert result.report["findings"] == []


def run_with_opengl(warplab, name, *libraries, prefix=()):
    built = warplab("exec", "--", "nvcc", FOLDER / f"{name}.cu", "-o", name, *libraries)
    assert built.returncode == 0, built.stderr
    return warplab("exec", "--", *prefix, f"./{name}")


def test_sharing_with_opengl_goes_as_on_a_card(warplab):
    result = run_with_opengl(warplab, "opengl", "-lEGL", "-lGL")
    assert result.stdout == expected("opengl"), result.stderr


def test_an_animation_shows_each_frame(warplab):
    screen = ["xvfb-run", "--auto-servernum", "--server-args=-screen 0 640x480x24"]
    result = run_with_opengl(warplab, "animation", "-lglut", "-lGL", prefix=screen)
    assert (result.returncode, result.stdout) == (0, "10 20 1\n10 20 2\n10 20 3\n"), result.stderr


def test_missing_headers_of_opengl_are_explained(warplab):
    (warplab.folder / "a.cu").write_text("#include <GL/absent.h>\n")
    assert "apt install freeglut3-dev" in warplab.run("a.cu").stderr


def test_the_library_itself_needs_no_opengl():
    assert b"libGL" not in subprocess.check_output(["ldd", BUILD / "lib" / "libwarplab.so"])
