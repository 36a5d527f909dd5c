"""Arrays, textures, surfaces and OpenGL. Each `.expected` file is what its program printed on an
H100 with driver 580.178.04, built by nvcc 13.0.88 with `-arch=sm_90`."""

import pytest

from harness import PROGRAMS, marked_lines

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


def test_hips_names(warplab):
    result = warplab.run(FOLDER / "names.hip")
    assert result.stdout == "0.145468 0.145468\n", result.stderr
    assert result.report["findings"] == []
