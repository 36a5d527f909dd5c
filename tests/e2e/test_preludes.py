"""A program that uses CCCL has its leading #includes precompiled, and means the same."""

import pytest

TOP = (
    "\ufeff/* #include <nothing>\r\n*/\r\n"
    '#include "cstdio" // not beside the source\r\n'
    "#define BASE 40\r\n"
    "  # include <cuda/std/array>\r\n"
)
MAIN = 'int main() { printf("%d %d", BASE + cuda::std::array<int, 1>{VALUE}[0], __LINE__); }\n'


@pytest.fixture
def run(warplab, tmp_path):
    warplab.env["XDG_CACHE_HOME"] = str(tmp_path / "cache")

    def run_text(text, *flags):
        (tmp_path / "a.cu").write_bytes(text.encode())
        result = warplab.run("a.cu", *flags)
        return result, sorted(path.name for path in tmp_path.glob("cache/*/build/*-leading.pch"))

    return run_text


def test_edits_below_the_includes_reuse_them(run, tmp_path):
    (tmp_path / "value.h").write_text("#define VALUE 2\n")
    first, made = run(TOP + '#include "value.h"\n' + MAIN)
    assert (first.stdout, first.stderr, len(made)) == ("42 7", "", 2)

    (tmp_path / "value.h").write_text("#define VALUE 3\n")
    second, kept = run(TOP + '#include "value.h"\n// \\\n#include <nothing>\n' + MAIN)
    assert (second.stdout, kept) == ("43 9", made)

    wrong, kept = run(TOP + "auto &x = cuda::std::get<1>(cuda::std::array<int, 1>{});\n")
    assert (wrong.returncode, kept) == (121, made)
    assert wrong.stderr.startswith("In file included from a.cu:5:\ncuda/std/array:")

    (tmp_path / "cstdio").write_text("#include <cstdio>\n#define VALUE 4\n")
    assert run(TOP + MAIN)[0].stdout == "44 6"


def test_a_missing_header_among_them_is_named_at_its_line(run):
    result, made = run("#include <cuda/std/cstdint>\n\n#include <nothing>\nint main() {}\n")
    assert (result.returncode, made) == (121, [])
    assert result.stderr.startswith("a.cu:3:10: fatal error: 'nothing' file not found")
