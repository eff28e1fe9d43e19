import html
import re
import zipfile
from pathlib import Path

import numpy as np
import openpyxl
import pypdf
import pytest

from gradpath.learning.evaluation import Evaluation
from gradpath_plugins.guidance.peers.artifacts import PROFILES
from gradpath_plugins.report.annual import tables
from gradpath_plugins.report.annual.classes import classes_in
from gradpath_plugins.report.annual.tree import public_tree
from gradpath_plugins.report.outcomes import Outcomes
from gradpath_plugins.runs.artifacts import SECTIONS
from gradpath_plugins.statistics.destinations import Destinations
from gradpath_plugins.trees.artifacts import TREE
from reports import Page

KINDS = {"kinds": {"working": "work", "seeking": "seeking"}, "labels": None, "salary": "pay"}


def answers(name="report.html"):
    """The text of the first page's answers, in order."""
    return list(Page(name).answers.values())


@pytest.fixture
def years(office):
    """Two classes that have left, with a tenth who did not answer, and one that is studying."""
    people = office.students
    people["year"] = np.repeat([2024, 2025, 2026], [200, 200, 60])
    people["tutor"] = np.tile(["Tutor A", "Tutor B"], 230)
    people.loc[:399:10, ["status", "pay"]] = None
    office.save()
    office.study(
        study={"current": None},
        students={"cohort": "year", "group": "major", "adviser": "tutor"},
        outcome=KINDS | {"salary_unit": "$ a year"},
    )
    return office


def test_the_report_is_self_contained_and_names_no_small_group(office, cli):
    office.students.loc[:3, "major"] = "Tiny"
    office.students.loc[4:150, "major"] = "<b>=Art"
    office.students.loc[151:199, "major"] = "=1+1"
    office.save()
    office.study(students={"group": "major"}, outcome={"salary": "pay"})
    tree = public_tree(office.run().read(TREE), 10, {})
    assert len(tree["nodes"]) > 2 and min(sum(node["counts"]) for node in tree["nodes"]) >= 10
    cli("report", "--xlsx")
    page = Path("report.html").read_text()
    assert "Tiny" not in page and "<b>=" not in page and "&lt;b&gt;=Art" in page
    assert not re.search(r"<script|<link|<details|src=|url\(|href=\"(?!#)|&amp;lt;", page)
    assert set(re.findall('href="#(.*?)"', page)) <= set(re.findall(' id="(.*?)"', page))
    headings = set(re.findall("<h2>(.*)</h2>", page))
    assert {"The model card", "Profiles", "Associations", "Regression", "Factors"} <= headings
    with zipfile.ZipFile("report.xlsx") as book:
        sheets = "".join(
            book.read(name).decode() for name in book.namelist() if name.endswith(".xml")
        )
    assert "=Art" in sheets and "Tiny" not in sheets and "<f>" not in sheets


def test_the_answers_are_borne_out_by_the_files_in_every_form(years, cli):
    stored = years.run()
    cli("report", "--xlsx")
    known = years.students.dropna(subset="status")
    latest, seeking = known[known.year == 2025], known.status == "seeking"
    how, where, what, who, trust = answers()
    rate = (latest.status == "working").mean()
    assert f"class of 2025, {rate:.0%} were in work" in how and "180 of 200" in how
    assert "NACE" in how and f"${latest.pay.median():,.0f} a year" in where
    shares = seeking.groupby(known.internship).mean()
    assert f"an internship, {shares.yes:.0%} were still seeking, against {shares.no:.0%}" in what
    assert f"{stored.summary['needs_support']} of 60" in who
    assert "They missed" in trust
    page = Path("report.html").read_text("utf-8")
    tree = page[page.index("The top of the tree") :].partition("</table>")[0]
    assert re.search(r'#b8480f" role="img" aria-label="still seeking: \d+%', tree)
    sheet = openpyxl.load_workbook("report.xlsx")["2 Rates by class"]
    assert [cell.value for cell in sheet[3]][:5] == ["2025", 200, 180, 0.9, pytest.approx(rate)]
    cli("report", "report.pdf")
    first_page = " ".join(pypdf.PdfReader("report.pdf").pages[0].extract_text().split())
    assert f"{rate:.0%} were in work" in first_page and "forecasts be trusted?" in first_page

    years.students.loc[200:299, ["status", "pay"]] = ["seeking", None]
    years.save()
    cli("report")
    assert "The fall is more than chance" in answers()[0]
    cli("report", "--run", "1")
    assert answers()[0] == how
    Path("students.csv").unlink()
    assert "as it was stored" in cli("report").err and answers()[0] == how


def test_a_report_needs_no_run_and_can_be_of_one_group_or_adviser(years, cli):
    latest = years.students.dropna(subset="status").query("year == 2025")
    for option, column, name in [("--group", "major", "Law"), ("--adviser", "tutor", "Tutor B")]:
        cli("report", option, name.lower())
        rate = (latest.status[latest[column] == name] == "working").mean()
        assert f"{rate:.0%} were in work" in answers()[0] and len(answers()) == 3
        page = Path("report.html").read_text("utf-8")
        assert f"· {name}</h1>" in page and "gender" not in page
    assert not Path("gradpath.db").exists()
    assert "Law" in cli("report", "--group", "Lwa", status=2).err
    assert "two public reports" in cli("report", "--public", "--group", "Law", status=2).err


def test_the_public_form_has_no_model_and_no_protected_group(years, cli):
    years.run()
    cli("report", "--public")
    page = Page("public-report.html")
    assert len(page.answers) == 2
    assert not re.search("(?i)gender|forecast|support|internship", page.markup)


def test_a_groups_report_has_nothing_on_the_whole_offices_protected_groups(office, cli):
    office.study(students={"group": "major"})
    office.run()
    cli("report")
    assert "where gender is" in Page().text
    cli("report", "--group", "Law")
    assert Page().answer("Can the forecasts") and "gender" not in Page().text


def test_a_forecast_from_programmes_alone_or_one_that_is_off_is_not_told(years, cli, monkeypatch):
    monkeypatch.setattr(Evaluation, "is_calibrated", False)
    years.run()
    cli("report")
    assert Page().answer("Can the forecasts").startswith("No. Tried on 180 past students, they did")
    years.students["major"] = years.students.status.map({"seeking": "Law"}).fillna(
        years.students.major
    )
    years.save()
    students = {"cohort": "year", "group": "major", "inputs": []}
    years.study(study={"current": None}, students=students, outcome=KINDS, columns=None)
    assert not years.run().summary["needs_support"]
    cli("report")
    assert not re.search("(?i)forecast|support|cannot tell|appendix", Page().text)


@pytest.mark.parametrize("language", ["es", "zh", "pt", "id"])
def test_a_report_is_in_one_language(years, cli, language):
    words = ["degree mark", "gender", "test", "Law", "Physics"]
    years.study(
        study={"current": None},
        students={"cohort": "year", "group": "major"},
        outcome=KINDS | {"salary_unit": "$ a year"},
        translations={language: {word: f"«{number}»" for number, word in enumerate(words)}},
    )
    years.run()
    cli("report", "--language", language, "--xlsx")
    english = r"the|of|and|were|work\w*|seeking|internship|career|year|rate|mark|gender|test|law"
    assert len(answers()) == 5 and not re.findall(
        rf"(?i)(?<![a-z])({english})(?![a-z])", Page().text
    )


def text_of_each_form(cli):
    cli("report", "--xlsx")
    cli("report", "report.pdf")
    sentences = openpyxl.load_workbook("report.xlsx").worksheets[0]["A"]
    return [
        html.unescape(Path("report.html").read_text("utf-8")),
        "\n".join(cell.value for cell in sentences),
        pypdf.PdfReader("report.pdf").pages[0].extract_text(),
    ]


@pytest.mark.parametrize(
    "wording",
    ['{{ add.paragraph("Fees & <grants>") }}', "<p><em>Fees &amp; &lt;grants&gt;</em></p>"],
    ids=["a block", "plain HTML"],
)
def test_an_offices_own_wording_is_in_every_form(office, cli, wording):
    office.write("ours/report/header.html", "<h1>Our year</h1>" + wording)
    office.write(
        "ours/report.html",
        '{% extends "report.html" %}{% block header %}<img alt="Crest">{{ super() }}{% endblock %}',
    )
    office.study(letters={"templates": "ours"})
    forms = text_of_each_form(cli)
    assert all("Our year" in text and "Fees & <grants>" in text for text in forms)
    assert forms[0].index("Crest") < forms[0].index("Our year") < forms[0].index("How did")


def test_a_table_that_is_only_html_gives_the_workbook_its_words_and_a_note(office, cli):
    office.write("ours/report/header.html", "<table><tr><td>Fees</td><td>12</td></tr></table>")
    office.study(letters={"templates": "ours"})
    assert "add.table" not in cli("report").err and "add.table" in cli("report", "--xlsx").err
    assert openpyxl.load_workbook("report.xlsx").worksheets[0]["A1"].value == "Fees 12"


def test_a_block_inside_another_is_refused(office, cli):
    nested = '{% call add.paragraph() %}{{ add.heading(1, "A") }}{% endcall %}'
    office.write("ours/report/header.html", nested)
    office.study(letters={"templates": "ours"})
    assert "outside any other block" in cli("report", status=2).err


def test_no_table_is_found_by_its_title(years):
    years.students["wait"] = years.students.index % 9
    years.students["firm"] = (years.students.index % 25).map("Firm {} Ltd".format)
    years.save()
    outcome = KINDS | {"questions": ["wait"], "employer": "firm"}
    years.study(study={"current": None}, students={"cohort": "year"}, outcome=outcome)
    stored = years.run().read(SECTIONS)
    renamed = {
        name: {"tables": dict(enumerate(reversed(section.get("tables", {}).values())))}
        for name, section in stored.items()
    }
    assert classes_in(renamed, 10) == classes_in(stored, 10) != []
    for key in (key for key in vars(tables).values() if isinstance(key, tables.TableKey)):
        assert len(list(filter(key.fits, stored[key.analysis]["tables"].values()))) == 1


def test_the_audit_of_the_flag_is_a_sentence(office, cli):
    groups = office.run().read(SECTIONS)["model-card"]["tables"]["Protected groups"]
    less, more = sorted(groups, key=lambda row: row["missed"])
    cli("report")
    assert (
        f"it missed {more['missed']:.0%} where gender is “{more['group']}”, and "
        f"{less['missed']:.0%} where it is “{less['group']}”"
    ) in Path("report.html").read_text("utf-8")


def test_a_model_that_failed_is_said_to_have_flagged_nobody(office, cli):
    office.run(classifier="majority")
    cli("report")
    assert "nobody was flagged" in Page().answer("Who") and Page().answer("Can").startswith("No.")
    assert not re.search("invited|missed \\d", Path("report.html").read_text("utf-8"))


def test_outcomes_with_no_meaning_get_no_rate(office, cli):
    office.study(outcome={"adverse": None})
    cli("report")
    assert "no outcome rate" in answers()[0] and "had the outcome “a job”" in Page().answer(
        "What went"
    )


def test_the_office_sees_adverse_outcomes_however_rare_or_common(office, cli):
    profiles = office.run().read(PROFILES)
    seeking = sum(row["adverse"] * row["graduates"] for row in profiles)
    assert seeking == pytest.approx((office.students.status == "seeking").sum())
    assert all("seeking" in row["outcomes"] for row in profiles if row["adverse"])
    people = office.students.drop(columns="pay")
    people.loc[:399, "status"] = ["seeking"] * 7 + ["working"] * 393
    office.save(people)
    assert "2% the outcome was “seeking”" in " ".join(Outcomes().analyze(office.load()).conclusions)
    cli("report")
    assert Page().chart("Where all")["Other outcomes"] == "2%"


def test_destinations_hide_what_would_give_a_share_away(office):
    people = office.students.drop(columns="pay")
    people.loc[:11, ["major", "status"]] = [["Music", "working"]] * 11 + [["Music", "seeking"]]
    office.save(people)
    office.study(students={"group": "major"})
    rows = Destinations().analyze(office.load()).tables["Shares by group"]
    assert [row["concentration"] for row in rows if row["group"] == "Music"] == [None]
