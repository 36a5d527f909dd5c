"""Installations of the build at hand, its packages, the man page and completion."""

import os
import re
import shutil
import stat
import tarfile
import zipfile
from pathlib import Path

import pytest

from harness import BUILD, ROOT, WARPLAB


def tree(folder, follow=False):
    return {
        Path(parent, name).relative_to(folder)
        for parent, folders, files in os.walk(folder, followlinks=follow)
        for name in folders + files
    }


def install(warplab):
    """Staged under a strict umask, and then moved."""
    script = 'umask 077 && DESTDIR="$PWD/stage" cmake --install "$0" --prefix /opt/lab'
    result = warplab.start("sh", "-c", script, BUILD)
    assert result.returncode == 0, result.stderr
    return (warplab.folder / "stage/opt/lab").rename(warplab.folder / "moved")


def assert_whole(prefix):
    for part in ("lib", "share"):
        assert tree(BUILD / part, follow=True) <= tree(prefix / part, follow=True)
    for name in tree(prefix):
        path = prefix / name
        assert path.resolve().is_relative_to(prefix.resolve()), name
        if "warplab" not in str(name):  # a folder that other software shares
            continue
        mode = path.stat().st_mode
        assert mode & stat.S_IROTH and not mode & (stat.S_IWGRP | stat.S_IWOTH), name
        if (BUILD / name).exists() and ".so" not in name.suffixes:
            assert bool(mode & stat.S_IXOTH) == os.access(BUILD / name, os.X_OK), name


def test_moved_read_only_installation(warplab):
    prefix = install(warplab)
    assert_whole(prefix)
    warplab.start("chmod", "-R", "a-w", prefix)
    before = {name: (prefix / name).lstat().st_ctime_ns for name in tree(prefix)}
    (warplab.folder / "link").symlink_to(prefix / "bin/warplab")
    warplab.env["XDG_CACHE_HOME"] = str(warplab.folder / "cache")

    def installed(*arguments):
        result = warplab.start("./link", *arguments)
        assert result.returncode == 0, result.stderr
        return result.stdout

    try:
        shutil.copy(prefix / "share/doc/warplab/examples/saxpy.hip", warplab.folder)
        (warplab.folder / "Makefile").write_text("all:\n\thipcc saxpy.hip -o saxpy\n\t./saxpy\n")
        assert "0 wrong" in installed("exec", "--", "make")
        assert str(BUILD) not in warplab.start("ldd", "saxpy").stdout
        installed("init", "labs")
        installed("pack", "new", "mine")
        for made in (warplab.folder / "labs", warplab.folder / "mine"):
            assert all((made / name).lstat().st_mode & stat.S_IWUSR for name in tree(made))
        installed("pack", "gradescope", "mine", "--out", "mine.zip")
        with zipfile.ZipFile(warplab.folder / "mine.zip") as bundle:
            assert {"warplab.tar.gz", "harness/lab.h"} <= set(bundle.namelist())
        assert before == {name: (prefix / name).lstat().st_ctime_ns for name in tree(prefix)}
    finally:
        warplab.start("chmod", "-R", "u+w", prefix)


@pytest.mark.skipif(not shutil.which("dpkg-shlibdeps"), reason="a .deb needs dpkg-dev")
def test_packages(warplab):
    result = warplab.start("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", warplab.folder)
    assert result.returncode == 0, result.stdout + result.stderr
    (tarball,), (deb,) = warplab.folder.glob("*.tar.gz"), warplab.folder.glob("*.deb")
    with tarfile.open(tarball) as archive:
        (top,) = {name.split("/")[0] for name in archive.getnames()}
    warplab.start("tar", "-xpf", tarball)
    warplab.start("dpkg-deb", "--extract", deb, "root")
    for prefix in (warplab.folder / top, warplab.folder / "root/usr"):
        assert_whole(prefix)
        assert "saxpy" in warplab.start(prefix / "bin/warplab", "list", "--names").stdout
    depends = warplab.start("dpkg-deb", "--field", deb, "Depends").stdout
    for name in ("clang", "g++", "binutils", "bubblewrap", "libjansson", "libarchive", "libcmark"):
        assert name in depends


def test_a_gcc_whose_headers_do_not_serve_is_passed_over(warplab):
    real = Path(warplab.start("g++", "-print-libgcc-file-name").stdout.strip()).parent
    bare = warplab.folder / "lib/gcc" / real.parent.name / "99"
    bare.mkdir(parents=True)
    shutil.copy(real / "crtbegin.o", bare)
    (bare.parent / real.name).symlink_to(real)
    gxx, script = warplab.folder / "g++", warplab.folder / "ask.cmake"
    gxx.write_text(f'#!/bin/sh\ncase $1 in *libgcc*) echo "{bare}/libgcc.a";; *) g++ "$1";; esac\n')
    gxx.chmod(0o755)
    script.write_text(
        "cmake_minimum_required(VERSION 3.22)\n"
        f'include("{ROOT}/src/tool/toolchain/find_tools.cmake")\nmessage(${{gcc_folder}})\n'
    )
    result = warplab.start(
        "cmake", f"-DWARPLAB_GXX={gxx}", f"-DPROJECT_SOURCE_DIR={ROOT}", "-P", script
    )
    assert result.stderr == f"{bare.parent / real.name}\n"


def helps(warplab, *words):
    """Each command's name and --help."""
    text = warplab(*words, "--help").stdout
    if words:
        yield " ".join(words), text
    for name in re.findall(r"^  (\w+(?: \w+)?) +[A-Z]", text.partition("Commands:")[2], re.M):
        yield from helps(warplab, *name.split())


def complete(warplab, *words):
    """What bash offers for the last of the words."""
    script = """source "$0"; COMP_WORDS=("$@") COMP_CWORD=$(($# - 1)); _warplab "$1"
                printf '%s\\n' "${COMPREPLY[@]}" """
    source = BUILD / "share/bash-completion/completions/warplab"
    result = warplab.start("bash", "-c", script, source, WARPLAB, *words)
    assert result.stderr == ""
    return sorted(filter(None, result.stdout.splitlines()))


def test_man_page_and_completion_have_every_command_and_option(warplab):
    page = (BUILD / "share/man/man1/warplab.1").read_text()
    sections = dict(re.findall(r"^\.SS (.*?)\n(.*?)(?=^\.S[SH])", page, re.M | re.S))
    commands = dict(helps(warplab))
    assert commands.keys() == sections.keys() and "pack new" in commands
    for name, text in commands.items():
        options = re.findall(r"^  (-\S+)", text.partition("Options:")[2], re.M)
        assert re.findall(r"\.TP\n\\fB(\S+)\\fR", sections[name].replace("\\-", "-")) == options
        assert complete(warplab, *name.split(), "-") == sorted([*options, "--help"])
    statuses = re.findall(r"= (\d+),", (ROOT / "src/base/status.h").read_text())
    assert all(re.search(rf"\b{status}\b", page.partition("EXIT STATUS")[2]) for status in statuses)


def test_completion_of_values(warplab):
    (warplab.folder / "my file.cu").touch()
    warplab("pack", "new", "mypack", "--lab", "zigzag")
    for words, expected in [
        (["gr"], ["grade"]),
        (["pack", "h"], ["handout"]),
        (["run", "--gpu", ""], ["real", "virtual"]),
        (["run", "--gpu", "="], ["real", "virtual"]),
        (["run", "--device", "=", "h1"], ["h100"]),
        (["run", "--threads", ""], []),
        (["run", "my"], ["my file.cu", "mypack"]),
        (["check", "--pack", "my"], ["mypack"]),
        (["check", "--pack", "mypack", ""], ["zigzag"]),
        (["pack", "verify", "mypack", "z"], ["zigzag"]),
        (["lesson", "saxpy", ""], []),
        (["grade", "class.zip", "--labs", "a,saxp"], ["a,saxpy"]),
        (["nonsense", ""], []),
    ]:
        assert complete(warplab, *words) == expected, words
    assert "cmake" in complete(warplab, "exec", "--", "cmak")
