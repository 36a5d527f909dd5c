"""The build cache: never stale, never in the way."""

import os
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from harness import CLANG, WARPLAB

VALUE_OF_HEADER = '#include "value.h"\nint main() { return VALUE; }\n'


@pytest.fixture
def spy(warplab, tmp_path):
    """Puts a script in front of clang, and gives the number of compiles since the last call."""
    log = tmp_path / "log"
    script = tmp_path / "clang"
    script.write_text(
        f'#!/bin/sh\n"{CLANG}" "$@" || exit\n[ "$1" = -dumpversion ] && exit\n'
        f'echo >> "{log}"\neval "$AFTER"\n'
    )
    script.chmod(0o755)
    warplab.env.update(WARPLAB_CLANG=str(script), XDG_CACHE_HOME=str(tmp_path / "cache"))

    def runs():
        count = len(log.read_text()) if log.exists() else 0
        log.write_text("")
        return count

    return runs


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


def test_only_what_changed_is_built_again(warplab, tmp_path, spy):
    write(tmp_path / "a.cu", 'extern "C" int b();\nint main() { return b(); }\n')
    write(tmp_path / "b.c", "int b(void) { return 1; }\n")
    assert warplab.run("a.cu", "b.c").returncode == 1
    spy()
    os.utime(tmp_path / "a.cu")
    assert (warplab.run("a.cu", "b.c").returncode, spy()) == (1, 0)
    write(tmp_path / "b.c", "int b(void) { return 2; }\n")
    assert (warplab.run("a.cu", "b.c").returncode, spy()) == (2, 1)


def test_three_flipped_bits_are_another_program(warplab, tmp_path):
    """In a hash that multiplies and shifts 64-bit words, these three cancel for any seed."""
    text = bytearray(b'int main() { return */*..........*/"1" - 48; }\n')
    text[:0] = b" " * (-(text.index(b"1") - 12) % 8)
    digit = text.index(b"1")
    text[digit + 1 : digit + 1] = b"..."
    (tmp_path / "a.cu").write_bytes(text)
    assert warplab.run("a.cu").returncode == 1
    for offset, bit in (-5, 7), (0, 2), (3, 7):
        text[digit + offset] ^= 1 << bit
    (tmp_path / "a.cu").write_bytes(text)
    assert warplab.run("a.cu").returncode == 5


def test_headers_count_by_content_and_by_place(warplab, tmp_path):
    def run():
        return warplab.run("a.cu", "-Ifirst", "-Isecond").returncode

    header = tmp_path / "second/value.h"
    write(tmp_path / "a.cu", VALUE_OF_HEADER)
    write(header, "#define VALUE 1\n")
    assert run() == 1
    before = header.stat()
    write(header, "#define VALUE 2\n")
    os.utime(header, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert run() == 2
    write(tmp_path / "first/value.h", "#define VALUE 3\n")
    assert run() == 3
    write(
        tmp_path / "value.h",
        '#if __has_include("more.h")\n#define VALUE 5\n#else\n#define VALUE 4\n#endif\n',
    )
    assert run() == 4
    write(tmp_path / "first/more.h", "")
    assert run() == 5


def test_flags_folder_and_search_path_count(warplab, tmp_path):
    for value in (1, 2):
        write(tmp_path / f"{value}/a.c", VALUE_OF_HEADER)
        write(tmp_path / f"{value}/value.h", f"#define VALUE ({value} + MORE)\n")
        assert warplab.run("a.c", "-DMORE=0", cwd=tmp_path / str(value)).returncode == value
    assert warplab.run("a.c", "-DMORE=10", cwd=tmp_path / "2").returncode == 12
    write(tmp_path / "a.c", VALUE_OF_HEADER)
    for value in (1, 2):
        assert warplab.run("a.c", "-DMORE=0", env={"CPATH": value}).returncode == value


def test_a_header_saved_during_the_build_is_not_missed(warplab, tmp_path, spy):
    write(tmp_path / "a.c", VALUE_OF_HEADER)
    write(tmp_path / "value.h", "#define VALUE 1\n")
    assert warplab.run("a.c", env={"AFTER": "echo '#define VALUE 2' > value.h"}).returncode == 1
    assert warplab.run("a.c").returncode == 2


def test_damage_heals(warplab, tmp_path, spy):
    def flip_a_byte(path):
        content = bytearray(path.read_bytes() or b" ")
        content[len(content) // 2] ^= 1
        path.write_bytes(content)

    write(tmp_path / "a.c", "int main(void) { return 3; }\n")
    assert warplab.run("a.c").returncode == 3
    for pattern, harm in [
        ("*.entry", flip_a_byte),
        ("*-a*", flip_a_byte),
        ("*", lambda path: path.write_text("")),
        ("*-a*", lambda path: path.unlink()),
        ("*-a*", lambda path: path.chmod(0o600)),
    ]:
        for path in (tmp_path / "cache/warplab/build").glob(pattern):
            harm(path)
        spy()
        assert (warplab.run("a.c").returncode, spy()) == (3, 1)
        assert (warplab.run("a.c").returncode, spy()) == (3, 0)


def test_commands_at_once_and_after_a_kill(warplab, tmp_path, spy):
    write(tmp_path / "a.cu", "int main() { return 4; }\n")
    killed = {**warplab.env, "AFTER": "kill -9 $PPID"}
    assert subprocess.run([WARPLAB, "run", "a.cu"], cwd=tmp_path, env=killed).returncode == -9
    with ThreadPoolExecutor() as pool:
        results = list(pool.map(lambda _: warplab("run", "a.cu"), range(3)))
    assert [(result.returncode, result.stderr) for result in results] == 3 * [(4, "")]


def test_the_oldest_goes_when_the_cache_is_full(warplab, tmp_path, spy):
    cache = tmp_path / "cache/warplab/build"
    (cache / "scratch-abandoned").mkdir(parents=True)
    for days in range(1, 5):
        (cache / str(days)).write_bytes(bytes(200_000))
    for path in cache.iterdir():
        then = time.time() - 86400 * (int(path.name) if path.is_file() else 1)
        os.utime(path, (then, then))
    others = [cache.parent / "labs/old/check.cpp", cache.parent / "preludes/old"]
    for path in others:
        write(path, "x" * 200_000)
    for path in (others[0].parent, others[1]):
        os.utime(path, (0, 0))
    write(tmp_path / "a.c", "char big[200000] = {5};\nint main(void) { return *big; }\n")
    assert warplab.run("a.c", env={"WARPLAB_CACHE_MB": 1}).returncode == 5
    assert sum(path.stat().st_size for path in cache.iterdir()) < 1 << 20
    assert (cache / "1").exists()
    assert not any(path.exists() for path in [cache / "4", *others])
    assert not (cache / "scratch-abandoned").exists()


def test_no_cache_folder_is_needed(warplab, tmp_path):
    write(tmp_path / "a.cu", "int main() { return 6; }\n")
    (tmp_path / "temporary").mkdir()
    blocked = {"XDG_CACHE_HOME": tmp_path / "a.cu", "TMPDIR": tmp_path / "temporary"}
    result = warplab.run("a.cu", env=blocked)
    assert (result.returncode, result.stderr) == (6, "")
    assert not list((tmp_path / "temporary").iterdir())
