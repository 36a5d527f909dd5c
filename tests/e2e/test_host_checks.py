"""The checks on the host's side: failed calls, device pointers, stream races and the warnings."""

import random
import re
import signal

import pytest

from harness import PROGRAMS, ROOT, marked_lines

FOLDER = PROGRAMS / "host_checks"


def cases(source):
    """Each case's name, with its numbered lines."""
    found = {}
    for number, line in enumerate(source.read_text().splitlines(), 1):
        if opening := re.match(r"CASE\((\w+)\)", line):
            lines = found[opening[1]] = []
        if found:
            lines.append((number, line))
    return found


def cases_in(*files):
    return {
        name: (FOLDER / file, lines)
        for file in files
        for name, lines in cases(FOLDER / file).items()
    }


BUGS = cases_in("bugs.cu", "quiet_bugs.cu")
CLEAN = cases_in("clean.cu", "idioms.cu")


def lines_of(finding):
    return [location["line"] for location in finding["locations"]]


def assert_marked_finding(warplab, name, *flags, **options):
    source, lines = BUGS[name]
    result = warplab.run(source, *flags, args=[name], **options)
    [(line, mark, kind)] = [
        (number, *match.groups())
        for number, text in lines
        if (match := re.search(r"// (BUG|WARNING) (\S+)", text))
    ]
    assert len(result.report["findings"]) == 1, result.stderr
    [finding] = result.report["findings"]
    assert finding["kind"] == kind, result.stderr
    assert lines_of(finding)[0] == line, result.stderr
    assert finding["severity"] == ("error" if mark == "BUG" else "warning")
    own_status = 128 + signal.SIGSEGV if kind == "host-crash" else 0
    assert result.returncode == (120 if mark == "BUG" else own_status)
    for number, text in lines:
        if "// SEE" in text:
            assert number in lines_of(finding), result.stderr
        for phrase in text.partition("// SAYS ")[2].split(" # "):
            assert phrase in result.stderr


def assert_no_finding(warplab, name, *flags, **options):
    result = warplab.run(CLEAN[name][0], *flags, args=[name], **options)
    assert (result.returncode, result.report["findings"]) == (0, []), result.stderr


@pytest.mark.parametrize("name", BUGS)
def test_one_mistake_gets_one_finding(warplab, name):
    assert_marked_finding(warplab, name)


@pytest.mark.parametrize("name", CLEAN)
def test_right_program_gets_no_finding(warplab, name):
    assert_no_finding(warplab, name)


@pytest.mark.parametrize("level", ["-O0", "-O3"])
def test_the_hosts_hooks_work_at_any_level(warplab, level):
    for name in cases(FOLDER / "quiet_bugs.cu"):
        assert_marked_finding(warplab, name, level)
    for name in cases(FOLDER / "idioms.cu"):
        assert_no_finding(warplab, name, level)


@pytest.mark.parametrize(
    "name",
    [
        "managed_total_never_zeroed",
        "large_managed_input_half_filled",
        "large_managed_output_rounded_down",
        "update_rounded_down_in_a_loop",
        "host_enters_a_kernels_rows",
        "host_meets_a_conditional_store",
    ],
)
def test_compiled_kernels_get_the_same_finding(warplab, name):
    assert_marked_finding(warplab, name, env={"WARPLAB_COMPILE": "always"})


def test_foreseen_touches_are_the_bytes_that_kernels_write(warplab):
    source = FOLDER / "foreseen.cu"
    result = warplab.run(source)
    [finding] = result.report["findings"]
    assert lines_of(finding)[0] == marked_lines(source, "// BUG")[0], result.stderr
    assert finding["count"] == int(result.stdout) > 500


def test_an_int_wraps_in_a_check_on_the_host(warplab):
    (warplab.folder / "squares.cu").write_text(
        "__global__ void square(unsigned *a) { a[blockIdx.x] = blockIdx.x * blockIdx.x; }\n"
        "int main(int count, char **) {\n"
        "  int n = 70000 * count, *a;\n"
        "  cudaMallocHost(&a, n * sizeof(int));\n"
        "  square<<<n, 1>>>((unsigned *)a), cudaDeviceSynchronize();\n"
        "  for (int i = 0; i < n; i++)\n"
        "    if (a[i] != i * i) return 1;\n"
        "  cudaFreeHost(a);\n"
        "}\n"
    )
    assert warplab.run("squares.cu").returncode == 0


def test_zeros_from_a_file_without_hooks_count_as_written(warplab):
    (warplab.folder / "clear.cpp").write_text(
        "extern int *data;\nvoid clear() { for (int i = 1; i < 32; i++) data[i] = 0; }\n"
    )
    (warplab.folder / "main.cu").write_text(
        "int *data;\nvoid clear();\n"
        "__global__ void raise(int *a) { a[threadIdx.x]++; }\n"
        "int main() {\n"
        "  cudaMallocManaged(&data, 128), data[0] = 1, clear();\n"
        "  raise<<<1, 32>>>(data), cudaFree(data);\n"
        "}\n"
    )
    result = warplab.run("main.cu", "clear.cpp")
    assert (result.returncode, result.report["findings"]) == (0, []), result.stderr


@pytest.mark.parametrize("name", ["managed_result_read_early", "block_too_large", "never_freed"])
def test_no_check_finds_nothing(warplab, name):
    result = warplab.run(FOLDER / "bugs.cu", "--no-check", args=[name])
    assert (result.returncode, result.report["findings"]) == (0, [])


def test_text_of_the_commonest_mistake(warplab):
    (warplab.folder / "early.cu").write_text(
        "#include <cstdio>\n"
        "__global__ void twice(int *a) { a[threadIdx.x] = 2 * threadIdx.x; }\n"
        "int main() {\n"
        "  int *a;\n"
        "  cudaMallocManaged(&a, 32 * sizeof(int));\n"
        "  twice<<<1, 32>>>(a);\n"
        '  printf("%d\\n", a[3]);\n'
        "}\n"
    )
    assert warplab.run("early.cu").stderr == (FOLDER / "early.stderr").read_text()


class Model:
    """Happens-before with whole sets of earlier work, and footprints as sets of bytes."""

    BLOCKING = (1, 2)

    def __init__(self):
        self.streams = [set() for _ in range(5)]
        self.events = [set(), set()]
        self.host = set()
        self.work = []

    def advance(self, stream):
        others = self.BLOCKING if stream == 0 else (0,) if stream in self.BLOCKING else ()
        self.streams[stream] = self.streams[stream].union(*(self.streams[o] for o in others))
        return self.streams[stream]

    def races(self, word, stream, at, stride, count):
        touched = set(range(at, at + stride * count, stride))
        writes = word in ("write", "fill", "host-write")
        if word.startswith("host") or word == "sync-event":
            known = set()
        else:
            only_waits = word == "sync-stream" and stream != 0
            known = self.streams[stream] if only_waits else self.advance(stream)
        if word == "record":
            self.events[at] = set(known)
        elif word == "wait":
            known |= self.events[at]
        elif word.startswith("sync"):
            self.host |= known if word == "sync-stream" else self.events[at]
        else:
            found = any(
                (writes or wrote) and touched & others and index not in known | self.host
                for index, (others, wrote) in enumerate(self.work)
            )
            if not word.startswith("host"):
                known.add(len(self.work))
                self.work.append((touched, writes))
            return found
        return False


def random_step(rng):
    word = rng.choice(
        ["read", "write", "fill", "host-read", "host-write"] * 2
        + ["record", "wait", "sync-stream", "sync-event"] * 2
    )
    if word in ("record", "wait", "sync-stream", "sync-event"):
        return word, rng.randrange(5), rng.randrange(2), 1, 0
    return (
        word,
        rng.randrange(5),
        4000 + rng.randrange(200),
        rng.choice([1, 4, 6]),
        rng.randint(9, 20),
    )


@pytest.mark.parametrize("seed", range(20))
def test_verdict_matches_a_plain_model(warplab, seed):
    """A long script with no race must pass, and must fail once a racing step is added."""
    rng = random.Random(seed)
    script, racing = [], None
    while len(script) < 80 or not racing:
        model, step = Model(), random_step(rng)
        if not any(model.races(*each) for each in [*script, step]):
            script.append(step)
        elif len(script) >= 80:
            racing = step
    for steps, kinds in (script, []), ([*script, racing], ["stream-race"]):
        text = "".join(" ".join(map(str, step)) + "\n" for step in steps)
        assert warplab.run(FOLDER / "scripted.cu", input=text).kinds() == kinds, text


def documented_examples():
    """Each example in the manual, with the kind whose section it is in."""
    sections = re.split(r"^## ", (ROOT / "docs/checks.md").read_text(), flags=re.MULTILINE)
    return [
        pytest.param(section.split()[0], code, id=section.split()[0])
        for section in sections
        for code in re.findall(r"```cuda\n(.*?)```", section, flags=re.DOTALL)
    ]


@pytest.mark.parametrize(("kind", "code"), documented_examples())
def test_documented_example_gets_its_kind(warplab, kind, code):
    (warplab.folder / "example.cu").write_text(code)
    result = warplab.run(
        "example.cu", *" ".join(re.findall(r"--(?:gpus|device) \w+", code)).split()
    )
    assert (result.kinds() or result.kinds("warning")) == [kind], result.stderr


def test_the_manual_lists_every_kind_with_its_severity():
    table = (ROOT / "src/channel/findings.def").read_text()
    kinds = dict(re.findall(r'^FINDING\(\w+, "([\w-]+)", (\w+)', table, flags=re.MULTILINE))
    del kinds["unsupported"], kinds["interrupted"]  # no check finds these
    manual = (ROOT / "docs/checks.md").read_text()
    rows = re.findall(r"^\| \[`([\w-]+)`\]\S+ \| (error|warning)", manual, flags=re.MULTILINE)
    assert kinds["leak"] == "WARNING"
    assert {name: severity.upper() for name, severity in rows} == kinds


def test_a_kernel_called_through_a_pointer_is_told_of_its_chevrons(warplab):
    source = "__global__ void k() {}\nint main() { void (*volatile call)() = k; call(); }\n"
    (warplab.folder / "a.cu").write_text(source)
    assert "still needs its `<<<blocks, threads>>>`" in warplab.run("a.cu").stderr
