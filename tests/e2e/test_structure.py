"""The shape of src/, as docs/architecture.md draws it."""

import functools
import graphlib
import json
import re
import subprocess
from collections import defaultdict
from pathlib import Path

import pytest

from harness import BUILD, ROOT

SRC = ROOT / "src"
SOURCES = {
    path.relative_to(SRC): re.sub(r"//.*", "", path.read_text())
    for path in sorted(SRC.rglob("*"))
    if path.suffix in {".c", ".h", ".def"}
}

# Each may use only those before it.
SHARED = ["base", "device", "channel"]
LIBRARY = [f"gpu/{name}" for name in ["ptx", "ir", "memory", "engine", "observe", "context", "api"]]

# Every variable of libwarplab that is not in an object which is passed.
PROCESS_WIDE = {
    # CUDA's calls name no context, and signals come to the process.
    "gpu/api/cudart/state.c": {"runtime", "runtime_thread"},
    "gpu/observe/check/host/host_fault.c": {"fault_handlers", "fault_step"},
    "gpu/api/libraries/share_out.c": {"helpers"},
    "gpu/api/libraries/cublas/handle.c": {"blas"},
    "gpu/api/libraries/cublas/xt.c": {"xt_handles"},
    "gpu/api/libraries/cufft/plans.c": {"plans"},
    "gpu/api/libraries/cufft/several_cards.c": {"spread_arrays"},
    "gpu/api/libraries/cusparse/handle.c": {"objects"},
    "gpu/api/libraries/curand/generator.c": {"generators"},
    "gpu/api/cudart/array.c": {"arrays", "mipmaps"},
    "gpu/api/cudart/graphics.c": {"registered"},
    "gpu/api/cudart/texture_reference.c": {"bindings"},
    # The host's libraries, once they are loaded.
    "gpu/api/libraries/cublas/host_blas.c": {"openblas"},
    "gpu/api/libraries/cufft/transform.c": {"transform"},
    # Hooks in the program's own code, and its calls of the allocator, carry no context either.
    "gpu/observe/check/host/watch.c": {"watched_pages"},
    "gpu/observe/check/host/hooked_access.c": {"leeways"},
    "gpu/observe/check/host/host_buffer.c": {"call_notes"},
    "gpu/observe/check/host/host_variables.c": {"host_variables", "local_time"},
    "gpu/observe/check/host/heap_blocks.c": {"heap_blocks"},
    # The C library's clocks, whose calls are intercepted.
    "gpu/observe/profile/host_clock.c": {"host_clock", "thread_floor"},
    "gpu/observe/profile/clock_readings.c": {"readings"},
    "gpu/observe/profile/program_clocks.c": {"leads", "once"},
    # A process has one kind of device, one environment and one journal.
    "gpu/engine/lanes.c": {"chosen_warp_size"},
    "channel/settings.c": {"current", "once"},
    "channel/channel.c": {"state", "lock", "once", "translate"},
    # What a thread has asked of the computer's memory since that was last added up.
    "gpu/memory/room.c": {"own"},
    # Made once, and never changed.
    "channel/terminal.c": {"unicode", "once"},
    "gpu/api/libraries/curand/sobol.c": {"all_directions"},
    "gpu/ir/random/jump.c": {"jump_maps", "last_jumps"},  # the second is each thread's last answer
    "gpu/ir/ops.c": {"by_name", "indexed"},
    "gpu/ir/lower/lower.c": {"rules", "indexed"},
}


def folder_of(path):
    return "/".join(path.parts[: 2 if path.parts[0] in {"gpu", "tool"} else 1])


def includes():
    for path, text in SOURCES.items():
        for name in re.findall(r'^#include "(.+)"', text, flags=re.MULTILINE):
            if Path(name) in SOURCES:
                yield path, Path(name)


@functools.cache
def all_symbols():
    """The name, class and section of each symbol that a source of the library was built into."""
    wanted = {str(SRC / source): source for source in c_files(*SHARED, *LIBRARY)}
    sources = {
        str(Path(step["directory"], re.search(r" -o (\S+)", step["command"])[1])): source
        for step in json.loads((BUILD / "compile_commands.json").read_text())
        if (source := wanted.get(step["file"]))
    }
    symbols = defaultdict(list)
    for line in subprocess.check_output(["nm", "-A", "-fsysv", *sources], text=True).splitlines():
        row = [cell.strip() for cell in line.split("|")]
        if len(row) == 7:
            built, name = row[0].rsplit(":", 1)
            symbols[sources[built]].append((name, row[2], row[6]))
    return dict(symbols)


def c_files(*folders):
    """But for rows.c, which becomes bitcode, and stubs.c, which has the names of others."""
    found = [path for path in SOURCES if path.suffix == ".c" and folder_of(path) in folders]
    return [path for path in found if path.name not in {"rows.c", "stubs.c"}]


def assert_no_cycle(uses):
    assert len(uses) > 2
    try:
        graphlib.TopologicalSorter({user: used - {user} for user, used in uses.items()}).prepare()
    except graphlib.CycleError as error:
        pytest.fail("a cycle: " + " uses ".join(map(str, reversed(error.args[1]))))


def may_include(user, used):
    if user.startswith("tool/"):
        return used.startswith("tool/") or used in [*SHARED, "gpu/ptx", "gpu/ir"]
    order = SHARED + LIBRARY
    return used in order[: order.index(user) + 1]


def test_includes_point_one_way():
    assert len(list(includes())) > len(SOURCES)
    wrong = [
        f"{user} includes {used}"
        for user, used in includes()
        if not may_include(folder_of(user), folder_of(used))
    ]
    assert not wrong, "\n".join(wrong)


def test_the_commands_folders_form_no_cycle():
    uses = defaultdict(set)
    for user, used in includes():
        uses[folder_of(user)].add(folder_of(used))
    assert_no_cycle(uses)


def test_the_libraries_of_the_build_form_no_cycle():
    uses = defaultdict(set)
    call = r"(?:warplab_component\(|target_link_libraries\(warplab_)(\w+)([^)]*)"
    for path in SRC.rglob("CMakeLists.txt"):
        for name, rest in re.findall(call, path.read_text()):
            uses[name].update(re.findall(r"warplab_(\w+)", rest))
    assert_no_cycle(uses)


def test_the_runtimes_files_form_no_cycle():
    """A file and its header count as one. Calls count too, whichever header declares them."""
    folders = ["gpu/context", "gpu/api"]
    uses = defaultdict(set)
    for user, used in includes():
        if folder_of(user) in folders:
            uses[user.with_suffix("")].add(used.with_suffix(""))
    symbols = {path.with_suffix(""): all_symbols()[path] for path in c_files(*folders)}
    homes = {name: file for file, own in symbols.items() for name, kind, _ in own if kind in "TDB"}
    for file, own in symbols.items():
        uses[file].update(homes[name] for name, kind, _ in own if kind == "U" and name in homes)
    assert_no_cycle(uses)


def test_beneath_the_api_nothing_knows_it_or_ends_the_process():
    beneath = LIBRARY[:-1]
    knowing = [
        path
        for path, text in SOURCES.items()
        if folder_of(path) in beneath and re.search(r"#include <cuda|\bcuda\w+_t\b", text)
    ]
    ending = [
        path
        for path in c_files(*beneath)
        if any(name in {"exit", "_exit", "_Exit"} for name, _, _ in all_symbols()[path])
    ]
    assert (knowing, ending) == ([], [])


def test_the_librarys_state_is_passed():
    found = defaultdict(set)
    for path in c_files("device", "channel", *LIBRARY):
        for name, _, section in all_symbols()[path]:
            if re.match(r"\.t?(data|bss)(?!\.rel\.ro)", section) and not name.startswith("."):
                # For a function's own, GCC writes "name.0" and clang "function.name".
                found[str(path)].add(re.sub(r"\.\d+$", "", name).split(".")[-1])
    assert dict(found) == PROCESS_WIDE


def type_names(text):
    """Those that the text defines: `typedef struct Name Name;` only declares one."""
    names = set(re.findall(r"^(?:typedef )?(?:struct|union|enum) (\w+) \{", text, re.MULTILINE))
    while (flatter := re.sub(r"\{[^{}]*\}", " BODY ", text)) != text:
        text = flatter
    for declaration in re.findall(r"^typedef ([^;]+);", text, flags=re.MULTILINE):
        declaration = re.sub(r"\b(VEC|LIST)\([^()]*\)|__attribute__\(\(.*\)\)", "X ", declaration)
        if not re.fullmatch(r"struct (\w+) \1", declaration):
            names.add(
                re.search(r"\(\*(\w+)\)|(\w+)\s*(?:\([^*]|\[|$)", declaration).expand(r"\1\2")
            )
    return names


def test_type_names_are_found_in_every_form():
    text = (
        "typedef struct A A;\nstruct B {\n  struct { int x; } y;\n};\ntypedef enum { X } C;\n"
        "typedef VEC(A *) D;\ntypedef void (*E)(void);\ntypedef int F(A *a);\ntypedef int G[2];\n"
    )
    assert type_names(text) == set("BCDEFG")


def test_no_type_name_means_two_things():
    homes = defaultdict(list)
    for path, text in SOURCES.items():
        for name in type_names(text):
            homes[name].append(str(path))
    twice = [f"{name}: {' '.join(paths)}" for name, paths in homes.items() if len(paths) > 1]
    assert not twice, "\n".join(twice)
