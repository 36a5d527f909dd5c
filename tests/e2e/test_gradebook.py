"""Grading again, overrides, groups, lateness and the platforms' imports.

A submission of a PDF earns 0 with no compiler, so the tests that can do so use one.
"""

import csv
import html
import io
import json
import shutil
import zipfile

import pytest

from harness import ROOT
from test_grade import RIGHT, Graded, start, write_tree, zipped

CANVAS = """Student,ID,SIS User ID,SIS Login ID,Section,HW 2 (54),HW 3 (55),Current Score
,,,,,,Manual Posting,
    Points Possible,,,,,10.00,50.00,(read only)
"Lee, Ann",1,001,ann,A,9,{ann},90
"Ray, Bob",2,002,bob,A,8,{bob},80
"Dunn, Cy",3,003,cy,A,7,{cy},70
"""
WORKSHEET = (
    "Identifier,Full name,Status,Group,Grade,Maximum Grade,Last modified (submission),"
    "Last modified (grade),Feedback comments\n"
)
HW3 = ("--roster", "roster.csv", "--assignment", "HW 3")


def canvas(warplab, ann="", bob="", cy=""):
    write_tree(warplab.folder, {"roster.csv": CANVAS.format(ann=ann, bob=bob, cy=cy)})


def read(path):
    with open(path, encoding="utf-8-sig", newline="") as sheet:
        return list(csv.DictReader(sheet))


def imported(graded, column="HW 3 (55)"):
    return {next(iter(row.values())): row[column] for row in read(graded.out / "import.csv")}


def edit(path, changes, encoding="utf-8", separator=","):
    """Saves the file as a spreadsheet would, with new cells in the rows that hold each key."""
    rows = read(path)
    for key, cells in changes.items():
        next(row for row in rows if key in row.values()).update(cells)
    text = io.StringIO()
    writer = csv.DictWriter(text, list(rows[0]), delimiter=separator)
    writer.writeheader()
    writer.writerows(reversed(rows))
    path.write_bytes(text.getvalue().encode(encoding, "replace"))


def override(warplab, text):
    write_tree(warplab.folder, {"out/overrides.csv": text})


def pdfs(*names):
    return zipped({f"{name}a.pdf": "" for name in names})


def warned(graded, words):
    return any(words in warning for warning in graded.json["warnings"])


def test_a_folder_draws_a_secret_seed_and_keeps_it(warplab):
    first = Graded(warplab, zipped({"ann/vector_add.cu": RIGHT}))
    seed = first.json["seed"]
    assert seed > 10**6 and str(seed) not in first.page("ann").read_text()
    again = Graded(warplab, warplab.folder / "class.zip")
    assert again.json["seed"] == seed and "0 new, 1 kept" in again.result.stdout
    shutil.rmtree(first.out)
    assert Graded(warplab, pdfs("ann/")).json["seed"] != seed
    assert Graded(warplab, pdfs("ann/"), "--seed", 5).json["seed"] == 5
    assert Graded(warplab, pdfs("ann/")).json["seed"] == 5


def test_shards_that_start_together_agree_on_the_seed(warplab):
    folder = write_tree(warplab.folder / "class", {f"s{i}/a.pdf": "" for i in range(6)})
    for shard in [start(warplab, "--shard", f"{i + 1}/6", "--no-sandbox") for i in range(6)]:
        assert "1 new" in shard.communicate()[0]
    merged = Graded(warplab, folder, "--merge")
    assert {merged.lab(student)["seed"] for student in merged.records} == {merged.json["seed"]}


def test_late_work_joins_the_grades_that_are_there(warplab):
    canvas(warplab, cy="42.50")
    early = zipped({"leeann_1_10_vector_add.cu": RIGHT})
    first = Graded(warplab, early, *HW3, "--late-penalty", "10%/day")
    assert (first.out / "import.csv").read_text().splitlines() == [
        "Student,ID,SIS User ID,SIS Login ID,Section,HW 3 (55)",
        "Points Possible,,,,,50.00",
        '"Dunn, Cy",3,003,cy,A,42.50',
        '"Lee, Ann",1,001,ann,A,50',
        '"Ray, Bob",2,002,bob,A,0',
    ]
    assert first.column("total")["Dunn, Cy"] == "8.5"
    page = first.page("leeann").read_bytes()
    late = Graded(warplab, zipped({"raybob_LATE_2_11_vector_add.cu": RIGHT}))
    assert list(imported(late).values()) == ["50.00", "42.50", "50", "45"]
    assert late.page("leeann").read_bytes() == page and warned(late, "does not say how late")
    assert "late: 1 off the total" in late.page("raybob").read_text()

    override(warplab, "student,submitted,extension\nBob Ray,2027-01-08 10:00,1 day\n")
    newer = Graded(warplab, pdfs("leeann_1_12_"), "--due", "2027-01-04")
    assert newer.column("total") == {"Dunn, Cy": "8.5", "leeann": "10", "raybob": "7"}
    assert warned(newer, "the earlier vector_add.cu stands")
    older = Graded(warplab, zipped({"leeann_1_9_vector_add.cu": "#error old"}))
    assert older.column("total")["leeann"] == "10" and warned(older, "a later upload")


def test_other_labs_join_the_columns(warplab):
    Graded(warplab, pdfs("ann/", "bob/"))
    override(warplab, "student,lab,points\nann,vector_add,4\nann,saxpy,3\n")
    graded = Graded(warplab, pdfs("ann/"), labs="saxpy")
    assert [list(row.values())[3:6] for row in graded.rows] == [["4", "3", "7"], ["0", "", ""]]
    assert "vector_add" in graded.page("bob").read_text() and warned(graded, "count vector_add too")
    shutil.rmtree(graded.out / "results/bob")
    assert list(Graded(warplab, pdfs("ann/"), labs="saxpy").records) == ["ann"]
    assert not graded.page("bob").exists()


@pytest.mark.parametrize("encoding, separator", [("utf-8", ","), ("cp1252", ";"), ("utf-16", "\t")])
def test_edits_in_the_gradebook_survive(warplab, encoding, separator):
    download = pdfs("ann/", "Łukasz Żak/", "cy/", "di/", "ed/")
    out = Graded(warplab, download).out
    changes = {
        "ann": {"vector_add": "7,5", "reason": "regraded in office hours"},
        "Łukasz Żak": {"total": "6.00"},
        "cy": {"total": "EX"},
        "di": {"vector_add": "2", "total": "2"},
        "ed": {"total": "0.00"},
    }
    edit(out / "grades.csv", changes, encoding, separator)
    edited = (out / "grades.csv").read_bytes()
    for seed in (2, 3):
        graded = Graded(warplab, download, "--seed", seed)
        assert list(graded.column("total").values()) == ["7.5", "EX", "2", "0", "6"]
        assert len(read(out / "overrides.csv")) == 5
    assert "office hours" in graded.column("reason")["ann"]
    assert "office hours" not in graded.page("ann").read_text()
    assert [path.read_bytes() for path in out.glob("earlier/*")] == [edited]
    (out / "overrides.csv").unlink()
    assert set(Graded(warplab, download).column("total").values()) == {"0"}


def test_a_spreadsheet_that_stayed_open_undoes_nothing(warplab):
    canvas(warplab)
    out = Graded(warplab, pdfs("leeann_1_10_"), *HW3).out
    before = (out / "grades.csv").read_bytes()
    override(warplab, "id,points\n2,9\n")
    Graded(warplab, pdfs("raybob_2_11_"))
    (out / "grades.csv").write_bytes(before)
    edit(out / "grades.csv", {"leeann": {"total": "3"}})
    assert list(Graded(warplab, pdfs("raybob_2_11_")).column("total").values()) == ["0", "3", "9"]


def test_edits_in_the_import_the_results_and_the_platform_survive(warplab):
    canvas(warplab, cy="5")
    download = pdfs("leeann_1_10_", "raybob_2_11_", "dunncy_3_12_")
    first = Graded(warplab, download, *HW3)
    assert warned(first, "0 replaces the roster's grade of 5")
    edit(first.out / "import.csv", {"ann": {"HW 3 (55)": "33.33"}})
    stored = first.out / "results/raybob.2/vector_add.json"
    stored.write_text(json.dumps({**json.loads(stored.read_text()), "points": 4}))
    canvas(warplab, ann="0", bob="0", cy="25")
    for seed in (2, 3):
        graded = Graded(warplab, download, *HW3, "--seed", seed)
        assert list(imported(graded).values()) == ["50.00", "25", "33.33", "20"]


def test_an_unreadable_edit_stops_the_grading(warplab):
    out = Graded(warplab, pdfs("ann/")).out
    edit(out / "grades.csv", {"ann": {"total": "07. Mai"}})
    graded = Graded(warplab, pdfs("ann/"), status=2)
    assert "grades.csv:2: '07. Mai'" in graded.result.stderr
    assert graded.column("total") == {"ann": "07. Mai"}


@pytest.mark.parametrize("has_json", [False, True])
def test_a_released_folder_keeps_its_seed_grades_and_edits(warplab, has_json):
    frozen, out = ROOT / "tests/stored/format1", warplab.folder / "out"
    shutil.copytree(frozen / "graded", out)
    options = ["--pack", frozen / "pack"]
    if has_json:
        Graded(warplab, frozen / "class", *options, "--merge", labs="twice,greet")
        shutil.rmtree(out / "kept")
    edit(out / "grades.csv", {"bob": {"twice": "5"}}, separator=";")
    stored = out / "results/cy/greet.json"
    stored.write_text(json.dumps({**json.loads(stored.read_text()), "points": 1}))
    graded = Graded(warplab, pdfs("cy/", "di/"), *options, labs="twice,greet")
    assert graded.column("total") == {"ann": "9.5", "bob": "5", "cy": "1", "di": "0"}
    assert graded.json["seed"] == 7 and "out[i]" in graded.page("bob").read_text()


def test_overrides_of_every_kind(warplab):
    canvas(warplab, cy="20")
    files = {"leeann_1_10_vector_add.cu": "#error named", "leeann_1_11_try.cu": "#error chosen"}
    override(
        warplab,
        "student,id,lab,points,file,comment\n"
        "ann,,,80%,try.cu,<b>Well</b> argued\n"
        ",2,,excused,,\n"
        '"Dunn, Cy",3,vector_add,9,,\n'
        "Bob Ray,3,,1,,\n"
        "Nobody,,,,,Hello\n",
    )
    graded = Graded(warplab, zipped(files), *HW3)
    assert list(imported(graded).values()) == ["50.00", "45", "40", "EX"]
    assert graded.taken()["leeann"] == "chosen"
    assert "<b>Well" not in graded.page("leeann").read_text()
    assert "<b>Well</b> argued" in html.unescape(graded.page("leeann").read_text())
    assert warned(graded, "Bob Ray: only in overrides.csv") and warned(
        graded, "Nobody is not applied"
    )


@pytest.mark.parametrize(
    "text, message",
    [
        ("student,points\nann,many\n", "overrides.csv:2: points are as"),
        ("student,points\nann,7,5\n", "'5' is under no heading"),
        ("student,pionts\nann,7\n", "nothing reads the column 'pionts'"),
        ("student,lab,points\nann,scan,7\n", "no lab 'scan'"),
        ("student,extension\nann,1/4/2027\n", "an extension is as"),
        ("ann,7\n", "has no header"),
    ],
)
def test_a_faulty_override_is_named(warplab, text, message):
    override(warplab, text)
    write_tree(warplab.folder, {"class/ann/a.pdf": ""})
    result = warplab("grade", "class", "--labs", "vector_add", "--out", "out")
    assert result.returncode == 2 and message in result.stderr


def test_canvas_needs_to_know_the_assignment(warplab):
    canvas(warplab)
    graded = Graded(warplab, pdfs("leeann_1_10_"), "--roster", "roster.csv")
    assert warned(graded, "HW 2 (54); HW 3 (55)") and not (graded.out / "import.csv").exists()
    wrong = Graded(warplab, pdfs("leeann_1_10_"), "--assignment", "HW", status=2)
    assert "HW 2 (54); HW 3 (55)" in wrong.result.stderr
    assert imported(Graded(warplab, pdfs("leeann_1_10_"), "--assignment", "55"))["Lee, Ann"] == "0"


def test_a_canvas_group_needs_its_list(warplab):
    canvas(warplab)
    download = zipped({"teamred_1_10_vector_add.cu": RIGHT})
    assert imported(Graded(warplab, download, *HW3)) == {
        "Points Possible": "50.00",
        "Lee, Ann": "50",
    }
    groups = 'name,canvas_user_id,group_name\n"Lee, Ann",1,Team Red\nBob Ray,2,Team Red\n'
    write_tree(warplab.folder, {"groups.csv": groups})
    override(warplab, "student,comment\nTeam Red,For all\nBob Ray,For Bob\n")
    graded = Graded(warplab, download, "--groups", "groups.csv")
    assert graded.column("total") == {"Dunn, Cy": "0", "Lee, Ann": "10", "Ray, Bob": "10"}
    ann = graded.page("Lee, Ann").read_text()
    assert "For all" in ann and "For Bob" not in ann
    assert "For Bob" in graded.page("Ray, Bob").read_text() and graded.json["submissions"] == 1


def test_one_members_folder_counts_for_the_group(warplab):
    write_tree(warplab.folder, {"groups.csv": "Username,Group\nann,A\nbob,A\ncy,B\n"})
    graded = Graded(warplab, pdfs("ann/"), "--groups", "groups.csv")
    assert [record["submission"] for record in graded.json["students"]] == ["ann", "ann", None]


def test_an_id_with_another_name_is_not_matched(warplab):
    canvas(warplab)
    graded = Graded(warplab, pdfs("raybob_1_10_"), *HW3)
    assert imported(graded) == {"Points Possible": "50.00"} and warned(graded, "id 1 is Lee, Ann")


def test_a_moodle_team_gets_grades_comments_and_one_page(warplab):
    rows = (
        "Participant 47,Ann Lee,Submitted for grading,Team Red,,100.00,-,-,See me\n"
        "Participant 48,Bob Ray,Submitted for grading,Team Red,,100.00,-,-,\n"
        "Participant 49,Cy Dunn,No submission,Team Blue,,100.00,-,-,\n"
        "Participant 50,Di Oral,No submission,Team Blue,85.00,100.00,-,-,oral exam\n"
        "Participant 51,Ed Else,Submitted for grading,Team Green,,100.00,-,-,\n"
    )
    write_tree(warplab.folder, {"roster.csv": WORKSHEET + rows})
    override(warplab, "student,comment\nBob Ray,<i>For Bob</i>\n")
    download = zipped({"Team Red_49_assignsubmission_file/vector_add.cu": RIGHT})
    graded = Graded(warplab, download, "--roster", "roster.csv")
    assert list(imported(graded, "Grade").values()) == ["100", "100", "0", "85.00", ""]
    comments = [
        "See me [warplab: vector_add: 10 of 10]",
        "[warplab: vector_add: 10 of 10 | &lt;i&gt;For Bob&lt;/i&gt;]",
        "[warplab: no submission]",
        "oral exam",
        "",
    ]
    assert list(imported(graded, "Feedback comments").values()) == comments
    with zipfile.ZipFile(graded.out / "feedback.zip") as archive:
        (name,) = archive.namelist()
        assert name == "Team Red_49_assignsubmission_file_/feedback.html"
        assert b"Passed" in archive.read(name) and b"Bob" not in archive.read(name)
    shutil.copy(graded.out / "import.csv", warplab.folder / "roster.csv")
    again = Graded(warplab, download, "--roster", "roster.csv")
    assert list(imported(again, "Feedback comments").values()) == comments


@pytest.mark.parametrize(
    "header, row",
    [
        (
            "Identifier,Full name,Status,Grade,Maximum Grade,Last modified (submission)",
            "Participant 2,Zoë Kim,Submitted for grading - 2 days 3 hours late,,20.00,"
            '"Thursday, 7 January 2027, 3:00 PM"',
        ),
        (
            "ID,Vollständiger Name,Status,Bewertung,Bestwertung,Zuletzt geändert (Abgabe)",
            'Teilnehmer/in2,Zoë Kim,Zur Bewertung abgegeben - 2 Tage 3 Stunden zu spät,,"20,00",'
            '"Donnerstag, 7. Januar 2027, 15:00"',
        ),
        (
            "Identifiant,Nom complet,Statut,Note,Note maximale,"
            "Dernière modification (travail remis)",
            'Participant2,Zoë Kim,Remis pour évaluation - En retard de 2 jours 3 heures,,"20,00",'
            '"jeudi 7 janvier 2027, 15:00"',
        ),
        (
            "Identificador,Nombre completo,Estado,Calificación,Calificación máxima,"
            "Última modificación (entrega)",
            'Participante2,Zoë Kim,Enviado para calificar - 2 días 3 horas después,,"20,00",'
            '"jueves, 7 de enero de 2027, 15:00"',
        ),
    ],
)
def test_lateness_in_each_language(warplab, header, row):
    write_tree(warplab.folder, {"roster.csv": f"{header}\n{row}\n"})
    download = pdfs("Zoë Kim_2_assignsubmission_file/")

    def grade(extension, *options):
        override(warplab, f"id,lab,points,extension\n2,vector_add,10,{extension}\n")
        graded = Graded(warplab, download, *options, env={"LC_ALL": "C"})
        return graded.rows[0]["late"], *imported(graded, header.split(",")[3]).values()

    assert grade("", "--roster", "roster.csv") == ("yes", "20")
    assert grade("", "--late-penalty", "10%/day") == ("yes", "14")
    assert grade("2 days") == ("yes", "18")
    assert grade("8 January 2027") == ("no", "20")
    assert grade("", "--due", "2027-01-07 14:00", "--late-penalty", "2/hour") == ("yes", "16")
    assert grade("", "--due", "2027-01-07 15:00") == ("no", "20")
    with zipfile.ZipFile(warplab.folder / "out/feedback.zip") as archive:
        assert archive.namelist() == ["Zoë Kim_2_assignsubmission_file_/feedback.html"]


def test_a_worksheet_in_another_language_is_refused(warplab):
    roster = (
        'ID,Volledige naam,Status,Cijfer,Maximumcijfer\nDeelnemer2,Bo Kim,Ingestuurd,,"20,00"\n'
    )
    write_tree(warplab.folder, {"roster.csv": roster, "class/ann/a.pdf": ""})
    result = warplab("grade", "class", "--labs", "saxpy", "--out", "out", "--roster", "roster.csv")
    assert result.returncode == 2 and "Moodle grading worksheet in a language" in result.stderr


def test_exact_names_match_before_reversed_ones(warplab):
    roster = "First name,Last name,Email\nWei,Li,w@x\nLi,Wei,l@x\nJoerg,Mueller,j@x\nAnn,Lee,a@x\n"
    write_tree(warplab.folder, {"roster.csv": roster})
    names = ["Wei Li_3", "Li Wei_4", "Jörg Müller_5", "Ann Marie Lee_6"]
    download = pdfs(*(f"{name}_assignsubmission_file/" for name in names))
    graded = Graded(warplab, download, "--roster", "roster.csv")
    assert {row["Email"]: (row["id"], row["total"]) for row in graded.rows if row["Email"]} == {
        "w@x": ("3", "0"),
        "l@x": ("4", "0"),
        "j@x": ("5", "0"),
        "a@x": ("", ""),
    }


def test_a_grading_that_was_cut_short_makes_nobody_absent(warplab):
    canvas(warplab)
    write_tree(warplab.folder, {"class/leeann_1_10_a.pdf": "", "class/raybob_2_11_a.pdf": ""})
    assert "1 new" in start(warplab, "--shard", "1/2").communicate()[0]
    graded = Graded(warplab, pdfs("dunncy_3_12_"), *HW3)
    assert graded.column("total") == {"dunncy": "0", "leeann": "0", "raybob": ""}
    assert "Ray, Bob" not in imported(graded) and warned(graded, "results/raybob.2")


def test_the_excused_and_those_with_more_time_get_no_zero(warplab):
    canvas(warplab, ann="EX")
    override(warplab, "student,extension\nbob,3 days\n")
    graded = Graded(warplab, pdfs("leeann_1_10_"), *HW3)
    assert imported(graded) == {"Points Possible": "50.00", "Dunn, Cy": "0", "Lee, Ann": "EX"}


def test_an_edit_goes_to_its_own_row_or_stops_the_grading(warplab):
    roster = "Name,ID number,Quiz: HW (Real)\nAnn Lee,2,-\nBob Ray,1,-\n李 雷,,-\n王 芳,,-\n"
    write_tree(warplab.folder, {"roster.csv": roster})
    download = pdfs("Ann Lee_1_assignsubmission_file/", "Bob Ray_2_assignsubmission_file/")
    out = Graded(warplab, download, "--roster", "roster.csv").out
    edit(out / "import.csv", {"Ann Lee": {"Quiz: HW (Real)": "6"}})
    edit(out / "grades.csv", {}, "cp1252")
    assert list(Graded(warplab, download).column("total").values()) == ["6", "0", "0", "0"]
    edit(out / "grades.csv", {"Ann Lee": {"vector_add": "1", "total": "7"}})
    assert Graded(warplab, download).column("total")["Ann Lee"] == "7"
    edit(out / "grades.csv", {"李 雷": {"total": "5"}}, "cp1252")
    result = warplab("grade", "class.zip", "--labs", "vector_add", "--out", out)
    assert result.returncode == 2 and "'? ?' is not just one student" in result.stderr


def test_a_groups_later_upload_counts_whoever_sent_it(warplab):
    canvas(warplab)
    write_tree(warplab.folder, {"groups.csv": "Name,Group\nAnn Lee,Owls\nBob Ray,Owls\n"})
    Graded(warplab, pdfs("owls_1_10_"), *HW3, "--groups", "groups.csv")
    graded = Graded(warplab, pdfs("owls_2_11_"))
    assert {graded.records[name]["submission"] for name in ["Lee, Ann", "Ray, Bob"]} == {"owls.2"}


@pytest.mark.parametrize(
    "roster",
    [
        "Student,ID,Section,HW 3 (55)\nPoints\u00a0Possible,,,5.0E+01\nBob Ray,2,A,25\n",
        'Export\nHW 3 (55);ID;Student;Section\n50,00;;Points Possible;\n25,00;2;"Ray, Bob";A\n',
    ],
)
def test_a_rosters_grade_is_found_however_it_was_saved(warplab, roster):
    write_tree(warplab.folder, {"roster.csv": roster})
    graded = Graded(warplab, pdfs("leeann_1_10_"), "--roster", "roster.csv")
    assert graded.rows[0 if "Bob Ray" in roster else 1]["total"] == "5"
