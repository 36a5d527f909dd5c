"""warplab run: what goes into the program, and what comes out when it ends."""

import json
import signal
import subprocess
import time
from pathlib import Path

import pytest

from harness import PROGRAMS, WARPLAB, marked_lines

HOST = PROGRAMS / "toolchain/host.cu"
FOREVER = PROGRAMS / "toolchain/forever.cu"


def is_gone(pid):
    for _ in range(100):
        try:
            if Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] == "Z":
                return True
        except OSError:
            return True
        time.sleep(0.1)
    return False


def test_arguments_and_streams_are_the_programs(warplab):
    arguments = ["echo", "two words", "", "--help", "$HOME;*"]
    result = warplab.run("--seed", 7, HOST, "--threads=1", args=arguments, input="typed\n")
    assert result.returncode == 0
    assert result.stdout == "[two words][][--help][$HOME;*]typed\n"
    assert result.stderr == "to stderr\n"
    expected = {"format": 1, "gpu": "virtual", "device": "h100", "exit_status": 0, "seed": 7}
    assert expected.items() <= result.report.items()


@pytest.mark.parametrize(
    ("options", "variable", "value"),
    [
        ([], "WARPLAB_CHECK", "1"),
        (["--no-check"], "WARPLAB_CHECK", "0"),
        (["--threads", 3], "WARPLAB_THREADS", "3"),
        (["--seed", 12], "WARPLAB_SEED", "12"),
        (["--clock", "host"], "WARPLAB_HOST_CLOCK", "1"),
    ],
)
def test_options_reach_the_runtime(warplab, options, variable, value):
    result = warplab.run(HOST, *options, args=["environment", variable], env={variable: "9"})
    assert result.stdout == value + "\n"


def test_exit_status_is_the_programs(warplab):
    result = warplab.run(HOST, args=["exit", 37])
    assert (result.returncode, result.report["exit_status"], result.stderr) == (37, 37, "")


@pytest.mark.parametrize(
    ("number", "advice"),
    [(signal.SIGSEGV, "bad address"), (signal.SIGABRT, "assert"), (signal.SIGKILL, "memory")],
)
def test_a_crash_is_explained_and_reported(warplab, number, advice):
    result = warplab.run(HOST, args=["raise", int(number)])
    assert result.returncode == result.report["exit_status"] == 128 + number
    assert result.report["signal"] == number
    assert advice in result.stderr


def test_timeout_names_the_kernel_and_line(warplab):
    result = warplab.run(FOREVER, "--timeout", 2)
    assert (result.returncode, result.report["stopped"]) == (124, "timeout")
    assert "spin" in result.stderr
    assert f"forever.cu:{marked_lines(FOREVER, 'HERE')[0]}" in result.stderr


def test_timeout_kills_what_ignores_it_and_its_children(warplab):
    result = warplab.run(HOST, "--timeout", 1, args=["stubborn"])
    assert result.returncode == 124
    # It had to be killed, so it could not say where it was.
    assert result.stderr == "warplab: the time limit of 1 s stopped the program\n"
    assert is_gone(int(result.stdout))


def test_a_crash_is_told_beside_the_findings(warplab):
    source = warplab.folder / "both.cu"
    source.write_text(
        """
        #include <csignal>
        __global__ void overrun(int *p) { p[1] = 1; }
        int main() {
          int *p;
          cudaMalloc(&p, sizeof *p);
          overrun<<<1, 1>>>(p);
          raise(SIGKILL);
        }
        """
    )
    result = warplab.run(source)
    assert (result.returncode, result.kinds()) == (120, ["out-of-bounds"])
    assert "the program ended with signal 9" in result.stderr


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupt_stops_the_program_and_leaves_only_the_report(warplab, tmp_path, number):
    temporary = tmp_path / "temporary"
    temporary.mkdir()
    with subprocess.Popen(
        [WARPLAB, "run", HOST, "--json", tmp_path / "report.json", "--", "wait"],
        env={**warplab.env, "TMPDIR": str(temporary)},
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as command:
        assert command.stdout.readline() == "waiting\n"
        command.send_signal(number)
        _, errors = command.communicate(timeout=60)
    assert command.returncode == 128 + number
    assert "interrupted in host code" in errors
    assert json.loads((tmp_path / "report.json").read_text())["stopped"] == "interrupt"
    assert not list(temporary.iterdir())
