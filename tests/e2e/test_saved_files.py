"""Sources as people save and paste them give the clean file's result, or name the cause."""

import re

# An overrun to find, a launch that only nvcc's syntax allows, and a branch to skip.
HEADER = """// Größe
#ifdef ABSENT
  #error skipped
  #else
__global__ void NAME(int *x) {
  int i = threadIdx.x; x[i + 1] = i;
}
#endif
void run_NAME(int *x) { NAME << <1, 4 >> > (x); puts("é"); }
"""
FORMS = {
    "clean": lambda text: text.encode(),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "bom": lambda text: text.encode("utf-8-sig"),
    "latin1": lambda text: text.encode("latin-1"),
    "nbsp": lambda text: text.replace(" ", "\xa0").encode(),
    "nbsp_latin1": lambda text: text.replace(" ", "\xa0").encode("latin-1"),
}


def test_every_form_gives_the_clean_files_finding(warplab):
    folder = warplab.folder / "Übung 1"
    folder.mkdir()
    files = {f"{name} é.CUH": save(HEADER.replace("NAME", name)) for name, save in FORMS.items()}
    includes = "".join(f'#include "{name}"\r\n' for name in files)
    calls = "".join(f"run_{name}(x); cudaDeviceSynchronize();" for name in FORMS)
    main = f"int main() {{ int *x; cudaMalloc(&x, 16); {calls} cudaFree(x); }}"
    files["Mäin.CU"] = f"#include <stdio.h>\r\n{includes}{main}".encode("utf-8-sig")
    for name, content in files.items():
        (folder / name).write_bytes(content)

    result = warplab.run("Übung 1/Mäin.CU", "--html", "page.html")
    assert result.returncode == 120, result.stderr
    warned = [line for line in result.report["build_messages"].splitlines() if "warning" in line]
    assert [line.split()[1] for line in warned] == ["1/nbsp", "1/nbsp_latin1"]
    assert all("no-break spaces" in line for line in warned)
    assert result.stdout.split() == ["\udce9" if "latin1" in name else "é" for name in FORMS]
    places = [found["locations"][0] for found in result.findings()]
    assert [(place["file"], place["line"]) for place in places] == [
        (f"Übung 1/{name} é.CUH", 6) for name in FORMS
    ]
    assert all("`x`" in found["message"] for found in result.findings())
    shown = re.findall(r"^ *6 \| (.*)\n *\| ( *\^+)", result.stderr.replace("\xa0", " "), re.M)
    assert shown == len(FORMS) * [("  int i = threadIdx.x; x[i + 1] = i;", 23 * " " + 8 * "^")]
    assert "Größe" in (warplab.folder / "page.html").read_text()
    assert {name: (folder / name).read_bytes() for name in files} == files


def test_pasted_characters_are_named_at_their_lines(warplab):
    lines = [
        "// \u201cfine\u201d in a comment",
        "const char *a = \u201chello\u201d;",
        "\ufb02oat b;",
        "int c = 2 \u2013 1;",
        'const char *d = "\u2013 fine in a string" + absent;',
        "char e = \u2018e\u2019;",
        "int f = 1\uff1b",
    ]
    (warplab.folder / "pasted.h").write_text("\r\n".join(lines))
    (warplab.folder / "a.cu").write_text('#include "pasted.h"\n')
    result = warplab.run("a.cu")
    assert result.returncode == 121
    assert re.findall(r"pasted.h:(\d+):\d+: this line has (.*), as text", result.stderr) == [
        ("2", "curly quotes"),
        ("3", "two letters joined in a ligature"),
        ("4", "a long dash"),
        ("6", "curly quotes"),
        ("7", "a full-width character"),
    ]


def test_a_pasted_name_in_c_is_named_though_only_the_link_fails(warplab):
    (warplab.folder / "a.c").write_text("int main(void) { return f\ufb02ush(0); }\n")
    for command in (["run"], ["exec", "--", "gcc"]):
        result = warplab(*command, "a.c")
        assert result.returncode != 0
        assert "a.c:1:26: this line has two letters joined in a ligature" in result.stderr


def test_the_stand_ins_take_extensions_in_any_case(warplab):
    files = {"a.CXX": "int b();\nint main() { return b(); }", "b.Cc": "int b() { return 5; }"}
    for name, text in {**files, "b.HH": ""}.items():
        (warplab.folder / name).write_text(text)
    assert warplab("exec", "--", "nvcc", "-run", *files, "b.HH").returncode == 5


def test_utf16_is_named_by_every_compiler(warplab):
    (warplab.folder / "marked.h").write_text("int a;\n", "utf-16")
    (warplab.folder / "a.c").write_text('#include "marked.h"\n')
    (warplab.folder / "bare.CPP").write_text("int main() {}\n", "utf-16-be")
    for name, command in [
        ("marked.h", ["run", "a.c"]),
        ("bare.CPP", ["run", "bare.CPP"]),
        ("bare.CPP", ["exec", "--", "nvcc", "-c", "bare.CPP"]),
    ]:
        result = warplab(*command)
        assert result.returncode != 0
        assert any("UTF-16" in line and name in line for line in result.stderr.splitlines())


def test_a_make_rule_is_found_past_no_break_spaces(warplab):
    (warplab.folder / "a.h").write_text("")
    (warplab.folder / "a.cu").write_text('#include\xa0"a.h"\n')
    result = warplab("exec", "--", "nvcc", "-MM", "a.cu")
    assert result.stdout.replace("\\", "").replace(":", " ").split() == ["a.o", "a.cu", "a.h"]
