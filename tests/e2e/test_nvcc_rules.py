"""What builds here builds with nvcc, and the reverse.

The files of programs/nvcc hold small sources, each after a line `//// NAME FLAGS...`. A mark says
what a line gets: ERROR or WARN as from nvcc 13.0, or OLD, a warning here for what it refuses. With
REAL_NVCC=/path/to/nvcc, these tests hold the marks against that compiler instead.
"""

import os
import re

import pytest

from harness import BUILD, PROGRAMS, marked_lines

TOOLS = BUILD / "lib/warplab/toolkit/bin"
REAL_NVCC = os.environ.get("REAL_NVCC")
PROBES = {
    head.split()[0]: (head.split()[1:], text)
    for path in sorted((PROGRAMS / "nvcc").glob("*.txt"))
    for head, text in re.findall(r"^//// (.*)\n((?:(?!////).*\n)*)", path.read_text(), re.M)
}


def lines_with(severity, messages):
    return sorted(
        {int(n) for n in re.findall(rf"^a\.\w+:(\d+):(?:\d+:)? {severity}", messages, re.M)}
    )


def save(warplab, probe, name="a.cu", before=""):
    (warplab.folder / name).write_text(before + PROBES[probe][1])
    return warplab.folder / name


@pytest.mark.parametrize("probe", PROBES)
def test_the_verdict_is_nvccs(warplab, probe):
    source = save(warplab, probe)
    result = warplab.start(REAL_NVCC or TOOLS / "nvcc", "-c", "a.cu", *PROBES[probe][0])
    errors, old = marked_lines(source, "// ERROR"), marked_lines(source, "// OLD")
    if REAL_NVCC:
        assert bool(result.returncode) == bool(errors or old), result.stderr
        return
    assert (result.returncode, lines_with("error", result.stderr)) == (bool(errors), errors)
    if not errors:
        assert lines_with("warning", result.stderr) == old + marked_lines(source, "// WARN")


@pytest.mark.parametrize("name", ["a.hip", "a.cpp"])
def test_hip_follows_clangs_rules(warplab, name):
    before = "#include <hip/hip_runtime.h>\n"
    taken = ("std_max", "half_added_to_float", "warp_size_as_length")
    text = "".join(PROBES[probe][1].replace(" k(", f" {probe}(") for probe in taken)
    (warplab.folder / name).write_text(f"{before}{text}int main() {{}}\n")
    result = warplab.run(name)
    assert (result.returncode, result.stderr) == (0, "")
    assert warplab.run(save(warplab, "spaced_chevrons", name, before)).returncode == 121


def test_run_holds_a_source_to_its_device_and_takes_the_flag_for_constexpr(warplab):
    (warplab.folder / "main.c").write_text("int main(void) {}\n")
    result = warplab.run(save(warplab, "reduce_by_default"), "main.c", "--device", "t4")
    assert result.returncode == 121
    assert "needs compute capability 8.0 or later, and the t4 has 7.5" in result.stderr
    result = warplab.run(save(warplab, "std_max"), "main.c")
    assert (result.returncode, "calls `std::max<int>`" in result.stderr) == (121, True)
    result = warplab.run("a.cu", "main.c", "--expt-relaxed-constexpr")
    assert (result.returncode, result.stderr) == (0, "")


@pytest.mark.parametrize(
    ("flags", "status", "said", "macro"),
    [
        ("-arch=sm_60", 0, "today's nvcc refuses sm_60", 750),
        ("-arch=sm_99", 1, "no card has the architecture sm_99", None),
        ("-arch=sm_120", 0, "a real h100 could not run code for sm_120", 900),
        ("-arch=native", 0, "", 900),
        ("-arch=compute_80 -code=sm_86", 0, "", 800),
        ("-gencode arch=compute_80,code=sm_80 -gencode arch=compute_100,code=sm_100", 0, "", 800),
    ],
)
def test_the_architecture_is_the_newest_that_the_card_can_run(warplab, flags, status, said, macro):
    (warplab.folder / "a.cu").write_text("built for __CUDA_ARCH__\n")
    result = warplab.start(TOOLS / "nvcc", "-E", "a.cu", *flags.split())
    assert result.returncode == status
    assert said in result.stderr if said else not result.stderr
    assert not macro or f"built for {macro}" in result.stdout


def test_what_only_nvcc_spells_gives_nvccs_results(warplab):
    result = warplab.run(save(warplab, "spellings_together"))
    assert (result.returncode, result.stdout) == (0, "4 27 32 3 0 5\n"), result.stderr


def instructions_of(warplab, program):
    listing = warplab.start("objdump", "-d", "--no-show-raw-insn", program).stdout
    return set(re.findall(r"^ +[0-9a-f]+:\s+(\w+)", listing, re.M))


@pytest.mark.parametrize(
    ("command", "is_kept"), [("nvcc", True), ("hipcc", True), ("nvcc -O2", False)]
)
def test_a_timed_host_loop_stays_unless_an_optimizer_is_asked_for(warplab, command, is_kept):
    compiler, *flags = command.split()
    result = warplab.start(TOOLS / compiler, *flags, "-c", PROGRAMS / "nvcc/timed_loops.cu")
    assert (result.returncode, result.stderr) == (0, "")
    found = instructions_of(warplab, "timed_loops.o")
    for names in ({"mulss", "fmul"}, {"divsd", "fdiv"}):  # on x86-64, and on Arm
        assert bool(names & found) == is_kept


def test_host_arithmetic_is_not_fused(warplab):
    (warplab.folder / "a.cu").write_text(
        "static double square_plus(double a, double c) { return a * a + c; }\n"
        "int main() { return square_plus(1 + 0x1p-30, -(1 + 0x1p-29)) != 0; }\n"
    )
    assert warplab.run("a.cu").returncode == 0
