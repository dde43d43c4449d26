import csv
import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hingelab.errors import UserError
from hingelab.export import fill, sheets, summary
from hingelab.export.fill import FinalGrade
from hingelab.platforms.common import table
from hingelab.platforms.common.platform import PLAIN, Account

# `@` marks the cell that should take the grade. The second student has the same name.
SHEETS = {
    "Canvas": (
        "Student,ID,SIS User ID,SIS Login ID,Section,Quiz (5511),04 SVM loss (5512),Current Score\n"
        ",,,,,,Manual Posting,\n"
        "    Points Possible,,,,,5.00,10.00,(read only)\n"
        '"Sample, Zoë ""Z""",4821,00123,zoe,A,4.00,@,80.00\n'
        '"Sample, Zoë ""Z""",4822,00124,zoe2,A,,3.00,\n'
    ),
    "Moodle": (
        'Identifier,"Full name","Email address",Status,Grade,"Maximum Grade","Grade can be changed",Comments\n'
        '"Participant 4821","Zoë Sample",zoe,Submitted,@,10.00,Yes,"two\nlines"\n'
        '"Participant 4822","Zoë Sample",zoe2,"No submission",3.00,10.00,Yes,\n'
    ),
    "Moodle in German": (
        'ID,"Vollständiger Name",Matrikelnummer,Status,Bewertung,Bestwertung,"Bewertung kann geändert werden"\n'
        'Teilnehmer/in4821,"Zoë Sample",17,Abgegeben,@,"10,00",Ja\n'
        'Teilnehmer/in4822,"Zoë Sample",18,"Keine Abgabe","3,00","10,00",Ja\n'
    ),
    "Blackboard": (
        '"Last Name","First Name","Username","Student ID",'
        '"Total [Total Pts: up to 10 Score] |1","HW [Total Pts: 10 Score] |2"\n'
        '"Sample","Zoë","4821","00123","","@"\n'
        '"Sample","Zoë","4822","00124","3.00","3.00"\n'
    ),
}


def resaved(text, delimiter, **options):
    out = io.StringIO()
    csv.writer(out, delimiter=delimiter, **options).writerows(csv.reader(io.StringIO(text)))
    return out.getvalue()


FORMS = {
    "as downloaded": lambda text: text.encode(),
    "byte-order mark": lambda text: text.encode("utf-8-sig"),
    "Excel": lambda text: resaved(text, ",").encode("cp1252"),
    "Excel in Europe": lambda text: ("sep=;\r\n" + resaved(text, ";")).encode("cp1252"),
    "Excel on an old Mac": lambda text: text.replace("\n", "\r").encode("mac_roman"),
    "tabs in UTF-16": lambda text: resaved(text, "\t", quoting=csv.QUOTE_ALL).encode("utf-16"),
    "title and blank rows": lambda text: f"Grades, week 1\n,,\n{text},,\n\n".encode(),
    "no last newline": lambda text: text.rstrip().encode(),
}


def filled(tmp_path, data, marks, wanted=None, out_of=10, scale=None):
    (tmp_path / "sheet.csv").write_bytes(data if isinstance(data, bytes) else data.replace("@", "").encode())
    whole, sheet = sheets.read(tmp_path / "sheet.csv")
    column = sheets.grade_column(sheet, wanted, ["04_svm_loss"])
    result = fill.fill(sheet, column, marks, fill.factor(column, out_of, scale))
    return whole.to_bytes(), result


def mark(platform, id, total, **details):
    return FinalGrade(f"student-{id}", [Account(platform, id, **details)], total)


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("name", SHEETS)
def test_only_the_grade_changes(tmp_path, name, form):
    platform, save = name.split()[0], FORMS[form]
    marks = [mark(platform, "4821", 8.5), mark(platform, "4822", None), mark(platform, "9", 1)]
    data, result = filled(tmp_path, save(SHEETS[name].replace("@", "")), marks)
    assert data == save(SHEETS[name].replace("@", "8.5"))
    assert (result.written, result.unmatched) == (1, ["student-9: no single row has this student's id"])


def test_decimal_commas_are_followed(tmp_path):
    sheet = resaved(SHEETS["Canvas"], ";").replace(".00", ",00")
    assert filled(tmp_path, sheet, [mark("Canvas", "4821", 8.5)])[0] == sheet.replace("@", "8,5").encode()


def test_zero_is_written_and_a_change_is_reported(tmp_path):
    data, result = filled(tmp_path, SHEETS["Canvas"], [mark("Canvas", "4822", 0)])
    assert data.endswith(b"zoe2,A,,0,\n")
    assert (result.replaced, result.absent) == (["student-4822: 3.00 is now 0"], ['Sample, Zoë "Z"'])


def test_an_excused_student_stays_excused(tmp_path):
    sheet = SHEETS["Canvas"].replace("@", "EX")
    data, result = filled(tmp_path, sheet, [mark("Canvas", "4821", 1)])
    assert (data, result.excused) == (sheet.encode(), ["student-4821"])


@pytest.mark.parametrize(
    ("student", "found"),
    [
        (FinalGrade("zoe", [], 1), True),  # from nbgrader's exchange
        (mark(PLAIN, "ZOE", 1), True),
        (mark(PLAIN, "4821", 1), True),
        (mark("Gradescope", "z@example.org", 1, number="123"), True),
        (mark("Gradescope", "z@example.org", 1, number="4821"), False),
        (mark("Gradescope", "z@example.org", 1, number="123", email="zoe2"), False),
        (mark("Moodle", "4821", 1), False),
        (mark("Canvas", "4821", 1, lesson="anonymous"), False),
        (mark(PLAIN, 'Sample, Zoë "Z"', 1), False),
    ],
)
def test_students_from_elsewhere_match_by_login_or_number(tmp_path, student, found):
    data, result = filled(tmp_path, SHEETS["Canvas"], [student])
    assert data == SHEETS["Canvas"].replace("@", "1" if found else "").encode()
    assert bool(result.unmatched) != found


def test_two_submissions_for_one_row_fill_nothing(tmp_path):
    _, result = filled(tmp_path, SHEETS["Canvas"], [mark("Canvas", "4821", 1), mark(PLAIN, "zoe", 2)])
    assert (result.written, len(result.unmatched)) == (0, 2)


def test_a_moodle_group_is_not_taken_for_the_participant_of_its_number(tmp_path):
    sheet = (
        "Identifier,Full name,Status,Group,Grade,Maximum Grade\n"
        "Participant 1,A,,Red,@,10\nParticipant 2,B,,Blue,,10\nParticipant 3,C,,Red,@,10\n"
    )
    assert filled(tmp_path, sheet, [mark("Moodle", "2", 7, name="Red")])[0] == sheet.replace("@", "7").encode()


GROUP_HEADERS = [
    "Identifier,Full name,Status,Group,Grade,Maximum Grade",
    "ID,Vollständiger Name,Status,Gruppe,Bewertung,Bestwertung",
]


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
@pytest.mark.parametrize("header", GROUP_HEADERS)
@pytest.mark.parametrize(
    ("in_sheet", "in_download", "takers"),
    [
        ("Team_1", "Team 1", "AC"),
        ("R&D: O'Neil/2", "Ramp;D ONeil2", "AC"),
        ("R&amp;D", "RD", "AC"),
        ("Équipe  1", "Équipe 1", "AC"),
        ("Renamed", "Team 1", ""),
        ("Renamed", "2", ""),
        ("Team 2", "Team 2", ""),  # as the group `Team_2` is too
        ("Red", "Team 2-Bo Sample", "B"),
    ],
)
def test_a_groups_grade_goes_to_its_members_or_to_nobody(tmp_path, encoding, header, in_sheet, in_download, takers):
    people = [("Al", in_sheet), ("Bo", "Team_2"), ("Cy", in_sheet)]
    lines = [f"Participant {n},{name} Sample,Sent,{group},,10" for n, (name, group) in enumerate(people, start=1)]
    sheet = "\n".join([header, *lines]).encode(encoding)
    data, result = filled(tmp_path, sheet, [mark("Moodle", "2", 7, name=in_download)])
    assert "".join(row[1][0] for row in csv.reader(data.decode(encoding).splitlines()) if row[4] == "7") == takers
    assert bool(result.unmatched) != bool(takers)


@pytest.mark.parametrize(("name", "found"), [("Sample Zoë", 1), ("zoe Zoë Wed", 1), ("Participant", 1), ("Team 1", 0)])
def test_a_moodle_number_needs_a_name_that_fits(tmp_path, name, found):
    assert filled(tmp_path, SHEETS["Moodle"], [mark("Moodle", "4821", 7, name=name)])[1].written == found


@pytest.mark.parametrize(
    ("platform", "maximum", "damaged"),
    [
        *(("Moodle", "10.00", damaged) for damaged in ["", "10-Jan", "100.00"]),
        *(("Canvas", "10.00", damaged) for damaged in ["", "10-Jan", "###", "0.00"]),
        *(("Blackboard", "Pts: 10", damaged) for damaged in ["Pts: 0", "Pts: 1,000", "Pts: 1.0.0"]),
        ("Moodle", '"Maximum Grade"', "Scale"),
    ],
)
def test_a_damaged_maximum_needs_a_decision(tmp_path, platform, maximum, damaged):
    sheet, marks = SHEETS[platform].replace(maximum, damaged, 1), [mark(platform, "4821", 8)]
    if damaged == "Scale":
        sheet = sheet.replace("10.00", "Fail Pass")
    for scale in (None, True):
        with pytest.raises(UserError, match="out of 10 but the sheet gives '.*' as the maximum"):
            filled(tmp_path, sheet, marks, scale=scale)
    assert filled(tmp_path, sheet, marks, scale=False)[1].written == 1


@pytest.mark.parametrize(
    ("platform", "sheet"),
    [
        ("Canvas", "Student,ID,Section,HW (1)\nAnn,7,A,@\n"),
        ("Canvas", "Student,ID,Section,HW (1)\n,,,Manual Posting\nAnn,7,A,@\nGuest,,A,3\n"),
        ("Moodle", "Identifier,Grade,Last modified (grade)\nParticipant 7,@,-\n"),
        ("Moodle", "Identifier,Grade,Attempt\nParticipant 7,@,1\n"),
        ("Blackboard", "Username,HW |1\n7,@\n"),
    ],
)
def test_a_sheet_without_a_maximum_is_filled_in(tmp_path, platform, sheet):
    marks = [mark(platform, "7", 8)]
    data, result = filled(tmp_path, sheet, marks)
    assert data == sheet.replace("@", "8").encode()
    assert "They are out of 10." in " ".join(summary.of_sheet(result, 10))
    with pytest.raises(UserError, match="gives nothing as the maximum"):
        filled(tmp_path, sheet, marks, scale=True)


def test_the_maximum_is_found_in_a_sorted_sheet(tmp_path):
    sheet = "Student,ID,HW (1)\nAnn,7,\nPoints Possible,,100\nZoe,8,\n"
    with pytest.raises(UserError, match="is out of 100"):
        filled(tmp_path, sheet, [mark("Canvas", "7", 8)])


def test_a_maximum_may_be_spelt_in_two_ways(tmp_path):
    sheet = SHEETS["Moodle"].replace("10.00", "10", 1)
    assert b",4,10," in filled(tmp_path, sheet, [mark("Moodle", "4821", 8)], out_of=20, scale=True)[0]


def test_points_do_not_go_into_a_column_of_percentages(tmp_path):
    sheet, marks = '"Username","HW [Total Pts: 10 Percentage] |2"\n"ann",""\n', [mark("Blackboard", "ann", 8)]
    with pytest.raises(UserError, match="'10' and '100%'"):
        filled(tmp_path, sheet, marks)
    assert b'"80"' in filled(tmp_path, sheet.replace("10", "100"), marks, scale=True)[0]


def test_another_maximum_needs_a_decision(tmp_path):
    marks = [mark("Moodle", "4821", 20)]
    with pytest.raises(UserError, match="out of 30 but 'Grade' is out of 10"):
        filled(tmp_path, SHEETS["Moodle"], marks, out_of=30)
    assert b",6.67," in filled(tmp_path, SHEETS["Moodle"], marks, out_of=30, scale=True)[0]
    with pytest.raises(UserError, match="Moodle skips"):
        filled(tmp_path, SHEETS["Moodle"], marks, out_of=30, scale=False)
    assert b",5," in filled(tmp_path, SHEETS["Moodle"], [mark("Moodle", "4821", 5)], out_of=6, scale=False)[0]


def test_the_column_is_never_guessed(tmp_path):
    sheet = "Student,ID,Section,HW 1 (1),HW 1 again (2),HW 10 (3)\nA,7\n"
    marks = [mark("Canvas", "7", 1)]
    with pytest.raises(UserError, match=r"--column: 'HW 1 \(1\)', 'HW 1 again"):
        filled(tmp_path, sheet, marks)
    assert filled(tmp_path, sheet, marks, "hw 1")[0].endswith(b"A,7,,1\n")
    assert filled(tmp_path, sheet, marks, "again")[0].endswith(b"A,7,,,1\n")


def test_a_name_never_becomes_a_formula(tmp_path):
    data, result = filled(tmp_path, 'Student,ID,Section,HW (1)\n"=SUM(1,2)",7,-,\n', [mark("Canvas", "7", 1)])
    assert (data.splitlines()[1], result.defused) == (b'"\'=SUM(1,2)",7,-,1', ["=SUM(1,2)"])


@pytest.mark.parametrize("data", [b"", b"a,b\n1,2\n", b"PK\x03\x04", b'Student,ID\n"open', b"\xff\xfea", b"\0\1\2\3\4"])
def test_other_files_are_refused(tmp_path, data):
    with pytest.raises(UserError):
        filled(tmp_path, data, [])


@settings(derandomize=True, deadline=None, database=None)
@given(st.lists(st.text('a,;" \n', max_size=4), min_size=1, max_size=5), st.integers(0, 6), st.booleans())
def test_setting_a_cell_agrees_with_the_csv_module(cells, column, quote_all):
    out = io.StringIO()
    csv.writer(out, quoting=csv.QUOTE_ALL if quote_all else csv.QUOTE_MINIMAL).writerow(cells)
    row = table.Row(1, list(cells), out.getvalue(), ",")
    row[column] = "8,5"
    expected = cells + [""] * (column + 1 - len(cells))
    expected[column] = "8,5"
    assert list(csv.reader(io.StringIO(row.text, newline=""))) == [expected]
