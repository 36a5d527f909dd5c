"""Past a limit, warplab stops at once and says why."""

import re
import subprocess

import pytest

from harness import PROGRAMS, WARPLAB, marked_lines

FOLDER = PROGRAMS / "limits"
EXCESS = FOLDER / "excess.cu"


def test_work_is_counted_alike_on_any_schedule(warplab):
    source = FOLDER / "work.cu"
    assert warplab("exec", "--", "nvcc", source, "-o", "work").returncode == 0

    def run(trips, limit, threads=2, seed=1):
        settings = {"WORK_LIMIT": limit, "THREADS": threads, "SEED": seed}
        return warplab.start("./work", trips, env={f"WARPLAB_{k}": v for k, v in settings.items()})

    # Two launches of 16 warps, and 3 to 6 instructions a trip.
    low, high = 2 * 16 * 1000 * 3, 2 * 16 * 1000 * 6
    assert (run(1000, low).returncode, run(1000, high).returncode) == (120, 0)
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (middle, high) if run(1000, middle).returncode else (low, middle)
    for threads, seed in [(2, 2), (3, 3), (4, 4)]:
        assert run(1000, high, threads, seed).returncode == 0
        assert run(1000, low, threads, seed).stdout == "launch 0\n"

    assert "error[work-limit]" in run(0, 100_000, threads=1).stderr
    endless = run(2**62, 100_000)
    assert "error[work-limit]: the program reached its limit of 100000" in endless.stderr
    assert f"work.cu:{marked_lines(source, 'LONG')[0]}" in endless.stderr


@pytest.fixture(scope="module")
def excess(module_warplab):
    assert module_warplab("exec", "--", "nvcc", EXCESS, "-o", "excess").returncode == 0
    return module_warplab.folder / "excess"


def limited(warplab, limit, *command, **options):
    return warplab.start("bash", "-c", f'ulimit {limit}; exec "$@"', "-", *command, **options)


@pytest.mark.parametrize("flag", ["-v", "-d"])
def test_allocations_stop_short_of_the_hosts_limit(warplab, excess, flag):
    result = limited(warplab, f"{flag} {200 << 10}", excess, "exhaust", 8)
    lines = [line.split() for line in result.stdout.splitlines()]
    assert [line[0] for line in lines] == ["pinned", "managed", "async", "device"], result.stderr
    # `ulimit -d` does not count shared pages.
    for _, count, error in lines[2 if flag == "-d" else 0 :]:
        assert 2 <= int(count) < 200 // 16
        assert error == "cudaErrorMemoryAllocation"
    assert f"do not fit in this computer's memory, where `ulimit {flag}` leaves" in result.stderr


def test_race_checking_gives_way_before_memory_runs_out(warplab, excess):
    for tier in ("always", "never"):  # compiled code needs too little to run short
        env = {"WARPLAB_THREADS": 128, "WARPLAB_COMPILE": tier}
        result = limited(warplab, f"-d {240 << 10}", excess, "fill", 60, env=env)
        assert result.returncode == 0, result.stderr
    assert "warning[check-limit]: this computer's memory ran short" in result.stderr


def test_runaway_recursion_is_a_finding_even_in_little_memory(warplab, excess):
    result = limited(warplab, f"-v {150 << 10}", excess, "recurse", 4)
    assert "error[out-of-bounds]" in result.stderr
    assert "stack" in result.stderr
    assert f"excess.cu:{marked_lines(EXCESS, 'DESCEND')[0]}" in result.stderr


@pytest.mark.parametrize("launches", [1, 80])
def test_a_flood_of_printf_is_cut_off_with_a_count(warplab, excess, launches):
    result = warplab.start("bash", "-c", '"$0" shout "$1" | wc -l', excess, launches)
    dropped = int(re.findall(r"(\d+) calls printed nothing", result.stderr)[-1])
    assert 0.95 * (64 << 20) < 1000 * int(result.stdout) <= (64 << 20) + 1000
    assert int(result.stdout) + dropped == 80_000


def first_line_with(words, warplab, excess, case, number):
    environment = {**warplab.env, "WARPLAB_THREADS": "1"}
    command = ["timeout", "60", excess, case, str(number)]
    with subprocess.Popen(command, env=environment, stderr=subprocess.PIPE, text=True) as program:
        said = next((line for line in program.stderr if words in line), "")
        program.terminate()
    return said


def test_a_last_block_that_never_ends_is_not_silent(warplab, excess):
    said = first_line_with("warplab:", warplab, excess, "straggle", 1000)
    assert "no block of `wander` has finished in 5 s" in said


@pytest.mark.parametrize(
    ("case", "number", "mark"),
    [("churn", 10**15, "CHURN"), ("nest", 5 * 10**6, "NEST"), ("wander", 10**6, None)],
)
def test_hours_are_foreseen_before_a_block_ends(warplab, excess, case, number, mark):
    said = first_line_with("at this rate", warplab, excess, case, number)
    assert re.search(rf"`{case}` needs (about|over) [\d.]+ hours", said)
    assert not mark or f"loop at excess.cu:{marked_lines(EXCESS, mark)[0]} " in said


ENDLESS = """#include <unistd.h>
__global__ void overrun(int *x) { x[threadIdx.x] = 1; }
__global__ void search(unsigned *x, long trips) {
  float value = threadIdx.x + 1;
  for (long i = 0; i < trips && value > 0; i++) value = value * 0.5f + 1;
  *x = value;
}
int main(int count, char **) {
  int *x;
  cudaMalloc(&x, 4);
  if (count > 1) search<<<1, 32>>>((unsigned *)x, 1L << 60);
  overrun<<<1, 2>>>(x);
  cudaDeviceSynchronize();
  pause();
}
"""


@pytest.fixture
def endless(warplab):
    (warplab.folder / "endless.cu").write_text(ENDLESS)
    assert warplab("exec", "--", "nvcc", "endless.cu", "-o", "endless").returncode == 0
    return warplab.folder / "endless"


def test_a_finding_appears_once_and_before_the_end(warplab, endless):
    command = [WARPLAB, "exec", "--timeout", "60", "--", "sh", "-c", f"{endless} 2>/dev/null"]
    with subprocess.Popen(command, env=warplab.env, stderr=subprocess.PIPE, text=True) as program:
        assert "error[out-of-bounds]" in program.stderr.readline()
        program.terminate()
        rest = program.stderr.read()
    assert "error[" not in rest
    assert "warplab: 1 error\n" in rest
    assert "interrupted in host code" in rest


def test_the_time_limit_names_the_kernel_under_a_shell(warplab, endless):
    result = warplab("exec", "--timeout", "2", "--", "sh", "-c", f"{endless} search; true")
    assert "stopped the program in kernel search, at " in result.stderr


def test_a_loop_that_may_end_early_gets_no_forecast(warplab, endless):
    said = first_line_with("warplab:", warplab, endless, "search", 0)
    assert "no block of `search` has finished" in said
    assert "hours" not in said


def test_findings_that_cannot_be_written_pass_nothing(warplab, excess):
    result = limited(warplab, "-f 8", WARPLAB, "exec", "--", excess, "overrun")
    assert result.returncode not in (0, 120)
    assert "error[out-of-bounds]" in result.stderr
    assert "findings could not be written" in result.stderr


@pytest.mark.parametrize(
    ("limit", "cause"), [("-v 100000", "`ulimit -v` allows only 97 MB"), ("-f 1", "`ulimit -f`")]
)
def test_a_compiler_without_room_does_not_blame_the_source(warplab, limit, cause):
    (warplab.folder / "a.c").write_text("int main(void) { return 0; }\n")
    result = limited(warplab, limit, WARPLAB, "run", "a.c")
    assert (result.returncode, cause in result.stderr) == (1, True), result.stderr


def test_reset_keeps_the_file_if_its_backup_cannot_be_written(warplab):
    assert warplab("init", "w").returncode == 0
    own = next((warplab.folder / "w").glob("*/*saxpy/saxpy.cu"))
    own.write_text("// mine\n" * 1000)
    result = limited(warplab, "-f 4", WARPLAB, "reset", "saxpy", cwd=own.parent)
    assert (result.returncode, "File too large" in result.stderr) == (1, True)
    assert own.read_text() == "// mine\n" * 1000
    assert not [path for path in (warplab.folder / "w/backups").rglob("*") if path.is_file()]


def test_a_flood_of_findings_is_cut_off_with_a_count(warplab):
    calls = "".join("cudaFree(&place);\n" for _ in range(150))
    (warplab.folder / "a.cu").write_text(f"int main() {{ int place;\n{calls}}}\n")
    result = warplab.run("a.cu")
    assert len(result.report["findings"]) == 100
    assert "150 errors (50 not shown)" in result.stderr
