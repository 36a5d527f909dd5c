"""warplab watch, on a pseudo-terminal."""

import os
import pty
import select
import signal
import subprocess
import termios
import time

import pytest

from harness import LABS, WARPLAB

REFERENCE = next(LABS["vector_add"].glob("solutions/1_*")).read_text()
NEXT_LAB = list(LABS)[list(LABS).index("vector_add") + 1]
ENDLESS = 'extern "C" void solve() { for (volatile int x;;) x = 0; }'


class Watch:
    def __init__(self, warplab):
        assert warplab("init", "w").returncode == 0
        (self.file,) = warplab.folder.glob("w/*/vector_add/vector_add.cu")
        self.keyboard, self.terminal = pty.openpty()
        self.found = termios.tcgetattr(self.terminal)
        self.process = subprocess.Popen(
            [WARPLAB, "watch", "vector_add", "--timeout", "600"],
            cwd=warplab.folder / "w",
            env={**warplab.env, "TERM": "xterm", "NO_COLOR": "1"},
            stdin=self.terminal,
            stdout=self.terminal,
            stderr=self.terminal,
        )
        self.unread = b""

    def expect(self, text):
        deadline = time.monotonic() + 120
        while text.encode() not in self.unread:
            assert time.monotonic() < deadline, f"no {text!r} in {self.unread[-2000:]!r}"
            if select.select([self.keyboard], [], [], 1)[0]:
                self.unread += os.read(self.keyboard, 65536)
        self.unread = self.unread.partition(text.encode())[2]

    def press(self, keys, then):
        os.write(self.keyboard, keys.encode())
        self.expect(then)

    def assert_terminal_is_restored(self):
        self.expect("\033[?25h\033[?1049l")
        assert termios.tcgetattr(self.terminal) == self.found


@pytest.fixture
def watch(warplab):
    session = Watch(warplab)
    yield session
    session.process.kill()
    session.process.wait()
    os.close(session.keyboard)
    os.close(session.terminal)


def test_a_lab_from_start_to_end(watch):
    watch.expect("vector_add FAILED")
    watch.expect("] 0/")
    watch.press("h", then="Hint 1 of")
    watch.press("e", then="On a CPU you would write")
    watch.press("l", then="Enter choose a lab")

    # A new save cuts short a check that would never end, though the file's time does not change.
    times = watch.file.stat()
    watch.file.write_text(ENDLESS)
    watch.expect("Checking...")
    watch.file.write_text(REFERENCE)
    os.utime(watch.file, ns=(times.st_atime_ns, times.st_mtime_ns))
    watch.expect("vector_add PASSED")
    watch.expect("] 1/")

    watch.press("n", then=f"/{NEXT_LAB}/")
    watch.press("l\033[A\n", then="vector_add.cu")
    os.write(watch.keyboard, b"q")
    watch.assert_terminal_is_restored()
    assert watch.process.wait() == 0


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_signal_restores_the_terminal(watch, number):
    watch.expect("q:quit")
    watch.process.send_signal(number)
    watch.assert_terminal_is_restored()
    assert watch.process.wait() == 128 + number


def test_suspending_lends_the_terminal_back(watch):
    watch.expect("q:quit")
    watch.process.send_signal(signal.SIGTSTP)
    watch.assert_terminal_is_restored()
    os.waitpid(watch.process.pid, os.WUNTRACED)
    watch.process.send_signal(signal.SIGCONT)
    watch.expect("q:quit")
    assert termios.tcgetattr(watch.terminal) != watch.found
