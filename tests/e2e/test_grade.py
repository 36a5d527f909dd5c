"""warplab grade, on downloads that are made here.

A file that only says `#error WORD` is quick to judge, and its reason tells which file was taken.
"""

import csv
import fcntl
import io
import json
import os
import resource
import shutil
import signal
import stat
import subprocess
import tarfile
import unicodedata
import zipfile
from xml.etree import ElementTree

import pytest

from harness import LABS, ROOT, WARPLAB

LAB = LABS["vector_add"]
SOLUTION = LAB / "solutions/1_thread_per_element.cu"
RIGHT, NO_GUARD = SOLUTION.read_text(), (LAB / "wrong/no_guard.cu").read_text()
HOSTILE = "=1+1 <img src=x onerror=alert(1)> \"&'"
OUTPUTS = ["grades.csv", "grades.json", "junit.xml", "index.html"]


def marked(word):
    return f"#error {word}\n"


class Unflagged(zipfile.ZipInfo):
    """An entry whose name is in `encoding`, with no flag to say so."""

    def __init__(self, name, encoding):
        super().__init__(name)
        self.encoding = encoding

    def _encodeFilenameFlags(self):
        return self.filename.encode(self.encoding), self.flag_bits


def zipped(entries, compression=zipfile.ZIP_DEFLATED):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", compression) as archive:
        for name, content in entries.items():
            archive.writestr(name, content, compression)
    return buffer.getvalue()


def write_tree(folder, entries):
    for name, content in entries.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder


class Graded:
    def __init__(self, warplab, submissions, *options, labs="vector_add", status=0, env=None):
        if isinstance(submissions, bytes):
            submissions = write_tree(warplab.folder, {"class.zip": submissions}) / "class.zip"
        self.out = warplab.folder / "out"
        arguments = ["grade", submissions, "--labs", labs, "--out", self.out, *options]
        self.result = warplab(*arguments, env=env)
        assert self.result.returncode == status, self.result.stderr
        with open(self.out / "grades.csv", encoding="utf-8-sig", newline="") as sheet:
            self.rows = list(csv.DictReader(sheet))
        self.json = json.loads((self.out / "grades.json").read_text())
        self.records = {record["student"]: record for record in self.json["students"]}

    def column(self, name):
        return {row["student"]: row[name] for row in self.rows}

    def lab(self, student):
        return self.records[student]["labs"][0]

    def page(self, student):
        return self.out / self.records[student]["page"]

    def taken(self):
        """For each student, the word of the file that was judged, or else the kind of mistake."""
        results = {student: self.lab(student) for student in self.records}
        return {
            student: lab["reason"].split()[-1] if lab["mistake"] == "no-build" else lab["mistake"]
            for student, lab in results.items()
        }


@pytest.fixture(scope="module")
def canvas(module_warplab):
    pointing = f'#line 1 "{SOLUTION}"\n' + NO_GUARD
    download = {
        "müllerzoë_101_9000_vector_add.cu": marked("first"),
        "müllerzoë_101_9001_Vector_Add-1.cu": RIGHT,
        "okaforchidi_LATE_102_9002_vector_add.cu": NO_GUARD,
        "pointer_103_9003_vector_add.cu": pointing,
        f"{HOSTILE}_104_9004_<b>\x01.pdf": "",
        "__MACOSX/._ghost_105_9005_vector_add.cu": "",
    }
    return Graded(module_warplab, zipped(download), "--seed", 424242)


def test_the_gradebook_has_a_row_for_each_student(canvas):
    assert list(canvas.rows[0]) == ["student", "id", "late", "vector_add", "total", "reason"]
    assert [(row["student"], row["id"], row["late"]) for row in canvas.rows] == [
        ("'" + HOSTILE, "104", "no"),
        ("müllerzoë", "101", "no"),
        ("okaforchidi", "102", "yes"),
        ("pointer", "103", "no"),
    ]
    assert canvas.column("total")["müllerzoë"] == canvas.column("vector_add")["müllerzoë"] == "10"
    assert float(canvas.column("total")["okaforchidi"]) < 10
    assert "out-of-bounds" in canvas.column("reason")["okaforchidi"]
    assert "vector_add.cu is missing" in canvas.rows[0]["reason"]
    assert (canvas.out / "grades.csv").read_bytes().startswith(b"\xef\xbb\xbf")
    assert "[4/4]" in canvas.result.stderr


def test_json_and_junit_agree(canvas, module_warplab):
    assert (canvas.json["format"], canvas.json["seed"]) == (1, 424242)
    assert module_warplab("--version").stdout.split()[1] == canvas.json["versions"]["warplab"]
    assert "clang" in canvas.json["versions"]["compiler"]
    ranked = [(mistake["mistake"], mistake["students"]) for mistake in canvas.json["mistakes"]]
    assert ranked == [("out-of-bounds", 2), ("missing-file", 1)]
    cases = ElementTree.parse(canvas.out / "junit.xml").iter("testcase")
    failures = {case.get("classname"): [child.get("type") for child in case] for case in cases}
    assert failures == {name: [kind] if kind else [] for name, kind in canvas.taken().items()}


def test_a_page_shows_the_students_lines_and_nobody_elses(canvas, browser):
    browser.open(canvas.page("okaforchidi"))
    assert browser.each(".finding mark")[0] == "c[i]"
    assert "c[i] = a[i] + b[i];" in browser.each(".finding .here")[0]
    assert browser.each("a") == []
    for secret in ["müller", "pointer", "424242", str(ROOT), "warplab-grade"]:
        assert secret not in canvas.page("okaforchidi").read_text()
    # results/*/*.txt is what the students themselves sent, and one of them sent the solution.
    written = [path for path in canvas.out.rglob("*.*") if path.is_file() and path.suffix != ".txt"]
    everything = "".join(path.read_text() for path in written)
    assert canvas.lab("pointer")["findings"][0]["locations"][0]["file"] == f"<{SOLUTION.name}>"
    assert "#include <stdio.h>" not in json.dumps(canvas.lab("pointer"))
    assert "Neighbouring threads" not in everything


def test_the_class_page_ranks_mistakes_and_keeps_names_as_text(canvas, browser):
    browser.open(canvas.out / "index.html")
    assert browser.each(".mistakes h3 > :last-child") == ["2 students", "1 student"]
    assert browser.each(".class bdi") == [HOSTILE, "müllerzoë", "okaforchidi", "pointer"]
    assert browser.each("img") == []
    for link in browser.each("a", "e.getAttribute('href')"):
        assert (canvas.out / link.split("#")[0]).is_file()
    browser.open(canvas.page(HOSTILE))
    assert browser.text("h1 bdi") == HOSTILE


def test_moodle_names_in_every_form_and_encoding(warplab):
    decomposed = unicodedata.normalize("NFD", "Ñuño Díaz")
    download = {
        "HW 1/Zoë Müller_1_assignsubmission_file/a.txt": "",
        "HW 1/Zoë Müller_1_assignsubmission_onlinetext/onlinetext.html": "",
        f"HW 1/{decomposed}_2_assignsubmission_file_/a.txt": "",
        Unflagged("HW 1/李 雷_3_assignsubmission_file_a.txt", "utf-8"): "",
        Unflagged("HW 1/José Peña_4_assignsubmission/a.txt", "cp437"): "",
        "HW 1\\Sam Lee_5_assignsubmission_file\\hw\\VECTOR_ADD.HIP": marked("nested"),
        "HW 1/Sam Lee_6_assignsubmission_file/": "",
    }
    graded = Graded(warplab, zipped(download), env={"LC_ALL": "C"})
    names = {int(row["id"]): row["student"] for row in graded.rows}
    expected = ["Zoë Müller", "Ñuño Díaz", "李 雷", "José Peña", "Sam Lee", "Sam Lee"]
    assert names == dict(enumerate(expected, 1))
    reasons = {int(row["id"]): row["reason"] for row in graded.rows}
    assert "holds a.txt, onlinetext.html" in reasons[1]
    assert reasons[5].endswith("nested")
    assert "is empty" in reasons[6]
    assert len(list((graded.out / "students").iterdir())) == 6


def test_the_right_file_of_a_folder_is_taken(warplab):
    folder = warplab.folder / "class"
    assert warplab("init", folder / "workspace").returncode == 0
    tar = io.BytesIO()
    with tarfile.open(fileobj=tar, mode="w:gz") as archive:
        entry = tarfile.TarInfo("./hw/vector_add.cu")
        entry.size = len(marked("tar"))
        archive.addfile(entry, io.BytesIO(marked("tar").encode()))
    files = {
        "workspace/backups/vector_add/vector_add.1.cu": marked("backup"),
        "workspace/vector_add.cu": marked("edited"),
        "two/a/vector_add.cu": marked("a"),
        "two/b/vector_add.cu": marked("b"),
        "dialects/vector_add.cu": marked("a"),
        "dialects/vector_add.hip": marked("b"),
        "again/vector_add.cu": marked("old"),
        "again/vector_add (1).cu": marked("new"),
        "again/__MACOSX/vector_add (2).cu": marked("litter"),
        "headers/hw/vector_add.cu": '#include "checked.h"\n#include "../common/mine.h"\n',
        "headers/hw/checked.h": marked("tampered"),
        "headers/common/mine.h": marked("mine"),
        "zipped.zip": zipped({"inner.zip": zipped({"vector_add.cu": marked("zip")})}),
        "tarred/hw.tar.gz": tar.getvalue(),
        "vector_add.cu": "",
        "notes.txt": "",
    }
    graded = Graded(warplab, write_tree(folder, files))
    assert graded.taken() == {
        "again": "new",
        "dialects": "a",
        "headers": "mine",
        "tarred": "tar",
        "two": "a",
        "vector_add.cu": "missing-function",
        "workspace": "edited",
        "zipped": "zip",
    }
    assert "notes.txt belongs to no student" in graded.result.stderr


def test_a_lab_with_a_makefile_is_a_folder(warplab):
    assert warplab("pack", "new", "pack", "--lab", "heat", "--kind", "make").returncode == 0
    (lab,) = warplab.folder.glob("pack/*/*_heat")
    right, wrong = (
        next(lab.glob(f"{kind}/*/step.cu")).read_text() for kind in ["solutions", "wrong"]
    )
    download = {
        "flat_1_10_step.cu": marked("old"),
        "flat_1_11_Step-1.cu": right,
        "again_2_12_hw.zip": zipped({"src/step.cu": marked("old"), "src/step.h": ""}),
        "again_2_13_hw-1.zip": zipped({"src/step.cu": wrong}),
        "two_3_14_hw.zip": zipped({"a/step.cu": "", "b/step.cu": right, "backups/step.cu": ""}),
        "none_4_15_other.cu": "",
        "clash_5_16_hw.zip": zipped({"step.cu": "", "a": "", "a/b": ""}),
        "long_6_17_hw.zip": zipped({"step.cu": "", "x" * 300: ""}),
        "folder_7_18_hw.zip": zipped({"step.cu": "", "step.h/a": ""}),
    }
    graded = Graded(warplab, zipped(download), "--pack", "pack", labs="heat")
    assert graded.taken() == {
        "again": "out-of-bounds",
        "clash": "unreadable-file",
        "flat": None,
        "folder": "compile",
        "long": "unreadable-file",
        "none": "missing-file",
        "two": None,
    }
    location = graded.lab("again")["findings"][0]["locations"][0]
    assert location["file"] == "step.cu" and location["excerpt"]


def test_links_and_pipes_lead_nowhere(warplab):
    folder = write_tree(warplab.folder / "class", {"honest/mine.txt": marked("own")})
    for name in ["solution", "neighbour", "folder", "pipe"]:
        (folder / name).mkdir()
    (folder / "honest/vector_add.cu").symlink_to("mine.txt")
    (folder / "solution/vector_add.cu").symlink_to(SOLUTION)
    (folder / "neighbour/vector_add.cu").symlink_to("../honest/mine.txt")
    (folder / "folder/hw").symlink_to("../honest")
    (folder / "alias").symlink_to("honest")
    os.mkfifo(folder / "pipe/vector_add.cu")
    graded = Graded(warplab, folder)
    refused = ["alias", "folder", "neighbour", "pipe", "solution"]
    assert graded.taken() == {"honest": "own", **dict.fromkeys(refused, "unreadable-file")}
    assert "is a link" in graded.column("reason")["solution"]
    assert "is not a regular file" in graded.column("reason")["pipe"]


def test_each_bad_zip_fails_alone(warplab):
    link = zipfile.ZipInfo("link/vector_add.cu")
    link.external_attr = (stat.S_IFLNK | 0o777) << 16
    zeros = zipped({"zeros": bytes(30 << 20)})
    huge = zipped({"vector_add.cu": bytes(33 << 20)})
    deep = zipped({"vector_add.cu": RIGHT})
    for _ in range(3):
        deep = zipped({"a.zip": deep})
    escape = warplab.folder / "escaped.cu"
    download = {
        "../escaped.cu": RIGHT,
        Unflagged(str(escape), "utf-8"): RIGHT,
        "climber/../../vector_add.cu": RIGHT,
        "absolute/hw.zip": zipped({"/vector_add.cu": RIGHT}),
        link: str(SOLUTION),
        "huge/hw.zip": huge,
        "liar/hw.zip": huge.replace((33 << 20).to_bytes(4, "little"), (99).to_bytes(4, "little")),
        "bomb/hw.zip": zipped({f"{i}.zip": zeros for i in range(1000)}),
        "crowd/hw.zip": zipped({f"{i}/": "" for i in range(10001)}),
        "deep/hw.zip": deep,
        "cut/hw.zip": zipped({"vector_add.cu": RIGHT})[:-30],
        "damaged/vector_add.cu": "to be damaged",
        "whole/vector_add.cu": marked("whole"),
    }
    damaged = zipped(download, zipfile.ZIP_STORED).replace(b"to be damaged", b"is now broken")
    (warplab.folder / "tmp").mkdir()
    graded = Graded(warplab, damaged, env={"TMPDIR": warplab.folder / "tmp"})
    causes = {
        "absolute": "leads out of its zip",
        "bomb": "expands to more than 128 MB",
        "climber": "leads out of its zip",
        "crowd": "more than 10000 files",
        "cut": "hw.zip cannot be read",
        "damaged": "vector_add.cu cannot be read",
        "deep": "too many other archives",
        "huge": "larger than 32 MB",
        "liar": "vector_add.cu",
        "link": "is a link",
    }
    assert graded.taken() == {**dict.fromkeys(causes, "unreadable-file"), "whole": "whole"}
    for student, cause in causes.items():
        assert cause in graded.column("reason")[student]
    assert sum("escaped.cu was refused" in warning for warning in graded.json["warnings"]) == 2
    assert not list(warplab.folder.rglob("escaped.cu"))
    assert not list((warplab.folder / "tmp").iterdir())


def graded_with_roster(warplab, names, roster):
    (warplab.folder / "roster.csv").write_bytes(roster)
    return Graded(warplab, zipped(dict.fromkeys(names, "")), "--roster", "roster.csv")


@pytest.mark.parametrize(
    "encoding, separator, newline",
    [
        ("utf-8", ",", "\n"),
        ("utf-8-sig", ";", "\r\n"),
        ("utf-16", "\t", "\r\n"),
        ("cp1252", ";", "\r"),
    ],
)
def test_a_canvas_roster_is_matched_by_id(warplab, encoding, separator, newline):
    table = [
        ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", "HW 0 (77)", "Current Score"],
        ["", "", "", "", "", "Manual Posting", ""],
        ["    Points Possible", "", "", "", "", "10.00", "(read only)"],
        ["Lee, Sam", "1", "007", "slee", "A", "9", "90"],
        ["Lee, Sam", "2.0", "008", "slee2", "A; B", "8", "80"],
        ['Peña, José "Pepe"', "3", "009", "@jp", "A", "", ""],
    ]
    text = io.StringIO()
    csv.writer(text, delimiter=separator, lineterminator=newline).writerows(table)
    names = ["leesam_2_50_a.pdf", "peñajosé_4_51_a.pdf"]
    graded = graded_with_roster(warplab, names, text.getvalue().encode(encoding))
    assert list(graded.rows[0])[:6] == [*table[0][:5], "student"]
    assert [list(row.values())[:7] for row in graded.rows] == [
        [*table[4][:5], "leesam", "2"],
        [*table[3][:5], "Lee, Sam", "1"],
        ["", "", "", "", "", "peñajosé", "4"],
        [*table[5][:3], "'@jp", "A", table[5][0], "3"],
    ]
    assert (graded.rows[1]["total"], graded.rows[3]["total"]) == ("9", "0")
    assert graded.rows[3]["reason"] == "no submission"
    assert graded.json["warnings"] == [
        "leesam: 0 replaces the roster's grade of 8",
        "peñajosé: not in the roster",
    ]


MOODLE = [f"{name}_assignsubmission_file/a.pdf" for name in ["Sam Lee_71", "Zoe Muller_72"]]


def test_a_moodle_gradebook_is_matched_by_name_and_namesakes_are_left_open(warplab):
    roster = """First name,Last name,ID number,Institution,Email address,Assignment: HW 0 (Real)
Sam,Lee,1,,sam@example.edu,-
Sam,Lee,2,,lee@example.edu,-
Zoë,Müller,3,,zoe@example.edu,-
Ann,Absent,72,,ann@example.edu,-
"""
    graded = graded_with_roster(warplab, MOODLE, roster.encode())
    assert list(graded.rows[0])[4:6] == ["Email address", "student"]
    rows = [
        (row["Email address"], row["id"], row["total"], row["reason"][:9]) for row in graded.rows
    ]
    assert rows == [
        ("ann@example.edu", "", "0", "no submis"),
        ("", "71", "0", "ambiguous"),
        ("sam@example.edu", "", "", "ambiguous"),
        ("lee@example.edu", "", "", "ambiguous"),
        ("zoe@example.edu", "72", "0", "vector_ad"),
    ]
    assert graded.result.stderr.count("Sam Lee: ambiguous") == 3


def test_a_moodle_worksheet_gets_its_grade(warplab):
    roster = """Identifier,Full name,Status,Grade,Maximum grade,Last modified (grade)
Participant 70,Sam Lee,No submission,,100.00,-
Participant 71,Sam Lee,Submitted,,100.00,-
Participant 72,Zoë Müller,Submitted,,100.00,-
"""
    graded = graded_with_roster(warplab, MOODLE, roster.encode())
    rows = [(row["Identifier"], row["id"], row["Grade"]) for row in graded.rows]
    assert rows == [(f"Participant {number}", str(number), "0") for number in [71, 70, 72]]
    assert {row["Last modified (grade)"] for row in graded.rows} == {"-"}


def test_folders_are_matched_by_login(warplab):
    roster = b"Name,Email\nSam Lee\0,slee@example.edu\nAnn Ito,ai@example.edu\n"
    graded = graded_with_roster(warplab, ["slee/a.pdf", "ito_ann/a.pdf"], roster)
    assert graded.column("Name") == {"ito_ann": "Ann Ito", "slee": "Sam Lee"}


def test_a_spreadsheets_own_rows_are_nobody(warplab):
    roster = b"ID number,Name\n-,-\n,Points Possible\n815.0,Ann Ito\n,Total\n"
    assert graded_with_roster(warplab, ["815/a.pdf"], roster).column("Name") == {"815": "Ann Ito"}


def outputs(folder):
    return {name: (folder / name).read_bytes() for name in OUTPUTS}


def test_only_what_changed_is_done_again(warplab):
    pack = write_tree(warplab.folder / "pack", {"pack.ini": "[pack]\nformat = 1\ntitle = T\n"})
    lab = shutil.copytree(LAB, pack / "1_start/01_vector_add")
    files = {"ann/vector_add.cu": marked("one"), "bob/a.pdf": "", "cy/a.pdf": ""}
    folder = write_tree(warplab.folder / "class", files)

    def judged(*options):
        graded = Graded(warplab, folder, "--pack", pack, *options)
        return int(graded.result.stdout.split()[1])

    assert judged() == 3
    first = outputs(warplab.folder / "out")
    write_tree(lab, {"lesson.md": "# Mended\n"})
    write_tree(folder, {"ann/notes.txt": ""})
    assert judged("--jobs", 1) == 0
    assert outputs(warplab.folder / "out") == first
    write_tree(folder, {"ann/vector_add.cu": marked("two")})
    assert judged() == 1
    stored = warplab.folder / "out/results/bob/vector_add.json"
    stored.write_text(stored.read_text().replace('"build": "', '"build": "older'))
    (warplab.folder / "out/results/cy/vector_add.json").write_text('{"format": 1, "na')
    assert judged() == 2
    shutil.rmtree(folder / "ann")
    assert judged("--seed", 2) == 2
    assert (warplab.folder / "out/students/ann.html").exists()
    write_tree(lab, {"check.cpp": (lab / "check.cpp").read_text() + "\n"})
    assert judged("--seed", 2) == 2


def start(warplab, *options, **settings):
    command = [WARPLAB, "grade", "class", "--labs", "vector_add", "--out", "out", *options]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    environment = {**warplab.env, "TMPDIR": str(warplab.folder)}
    return subprocess.Popen(command, cwd=warplab.folder, env=environment, **pipes, **settings)


@pytest.mark.parametrize("ending", [signal.SIGKILL, signal.SIGINT])
def test_grading_resumes_after_a_kill(warplab, ending):
    files = {"ann/a.pdf": "", "bob/vector_add.cu": RIGHT}
    folder = write_tree(warplab.folder / "class", files)
    with start(warplab, "--jobs", "1") as process:
        assert process.stderr.readline().startswith("[1/2] ann")
        process.send_signal(ending)
        assert process.wait() in (-signal.SIGKILL, 128 + signal.SIGINT)
    assert not (warplab.folder / "out/grades.csv").exists()
    graded = Graded(warplab, folder)
    assert "1 new, 1 kept" in graded.result.stdout
    assert graded.column("total") == {"ann": "0", "bob": "10"}


def test_shards_and_a_merge_equal_one_run(warplab):
    folder = write_tree(warplab.folder / "class", {f"s{i}/{i}.pdf": "" for i in range(5)})
    whole = outputs(Graded(warplab, folder, "--seed", 3).out)
    shutil.rmtree(warplab.folder / "out")
    assert "3 new" in start(warplab, "--shard", "1/2", "--seed", "3").communicate()[0]
    assert not (warplab.folder / "out/grades.csv").exists()
    half = Graded(warplab, folder, "--merge", status=1)
    assert list(half.column("total").values()) == ["0", "", "0", "", "0"]
    assert "not graded" in half.column("reason")["s1"]
    assert "2 new" in start(warplab, "--shard", "2/2").communicate()[0]
    assert outputs(Graded(warplab, folder, "--merge").out) == whole


def test_a_second_grading_waits_for_the_first(warplab):
    out = Graded(warplab, write_tree(warplab.folder / "class", {"ann/a.pdf": ""})).out
    before = outputs(out)
    with open(out / ".warplab-grading") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        process = start(warplab, "--seed", "2")
        assert "waiting for another grading" in process.stderr.readline()
        assert outputs(out) == before
    process.communicate()
    assert json.loads((out / "grades.json").read_text())["seed"] == 2


@pytest.mark.parametrize("room", [100, 20000])
def test_a_failed_write_loses_nothing(warplab, room):
    folder = write_tree(warplab.folder / "class", {f"s{i}/a.pdf": "" for i in range(50)})
    out = Graded(warplab, folder).out
    before = outputs(out)

    def limit():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))

    process = start(warplab, "--seed", "2", "--no-sandbox", preexec_fn=limit)
    assert "cannot write" in process.communicate()[1]
    assert process.returncode == 1
    assert outputs(out) == before
    assert all(json.loads(path.read_text()) for path in out.glob("results/*/*"))
    assert [path.name for path in out.rglob(".*")] == [".warplab-grading"]


def test_without_a_sandbox_it_refuses_unless_told(warplab):
    folder = write_tree(warplab.folder / "class", {"ann/a.pdf": ""})
    tools = write_tree(warplab.folder / "bin", {"bwrap": "#!/bin/sh\necho not here >&2\nexit 1\n"})
    (tools / "bwrap").chmod(0o755)
    env = {"PATH": f"{tools}:{os.environ['PATH']}"}
    result = warplab("grade", folder, "--labs", "vector_add", "--out", "out", env=env)
    assert result.returncode == 122
    assert "not here" in result.stderr and "--no-sandbox" in result.stderr
    assert not (warplab.folder / "out").exists()
    assert Graded(warplab, folder, "--no-sandbox", env=env).lab("ann")["sandbox"] is False


@pytest.mark.parametrize(
    "arguments, status, message",
    [
        ("class --out out", 2, "--labs is needed"),
        ("class --labs vectr_add --out out", 2, "vector_add"),
        ("class --labs saxpy,saxpy --out out", 2, "twice"),
        ("nowhere --labs saxpy --out out", 2, "no folder or zip nowhere"),
        ("cut.zip --labs saxpy --out out", 2, "cut short"),
        ("class/ann --labs saxpy --out out", 2, "holds no submission"),
        ("class --labs saxpy --out class", 2, "a folder of its own"),
        ("class --labs saxpy --out out --shard 3/2", 2, "K from 1 to N"),
        ("class --labs saxpy --out out --roster mine/grades.csv", 2, "no column that names"),
        ("class --labs saxpy --out out --roster quote.csv", 2, "quote.csv:3: a quote"),
        ("class --labs saxpy --out out --roster cut.zip", 2, "as CSV"),
        ("class --labs saxpy --out mine", 1, "left as it is"),
    ],
)
def test_wrong_usage_names_its_cause(warplab, arguments, status, message):
    files = {
        "class/ann/a.pdf": "",
        "cut.zip": zipped({"ann/saxpy.cu": "", "bob/saxpy.cu": ""})[:-40],
        "mine/grades.csv": "a,b\n1,2\n",
        "quote.csv": 'Name\nAnn\n"Bob\nCy\n',
    }
    write_tree(warplab.folder, files)
    result = warplab("grade", *arguments.split())
    assert result.returncode == status
    assert message in result.stderr
    assert not (warplab.folder / "out").exists()
    assert (warplab.folder / "mine/grades.csv").read_text() == files["mine/grades.csv"]
