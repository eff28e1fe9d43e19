"""Which class a report is about, its levels and schools, and each standard's own figures."""

import re
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest

from exports import graduates, roster
from reports import Page, college, percent, set_up_college

RATE = "Career outcomes rate"


def rate_of(people):
    judged = people.status[people.status.isin(["work", "study", "seeking"])]
    return percent((judged != "seeking").mean())


def test_levels_and_schools_have_their_own_rates_and_pooling_is_said(office, cli):
    set_up_college(office, people := college())
    cli("report")
    page, latest = Page(), people.query("year == 2025")
    assert page.figures[RATE] == rate_of(latest) and "all degree levels together" in page.text
    by_level = {level: rate_of(rows) for level, rows in latest.groupby("level")}
    assert page.chart(f"{RATE} by degree level") == by_level
    for (level, school), rows in latest.groupby(["level", "school"]):
        table = page.table(f"By school and programme, for the class of 2025 · {level}")
        assert table[RATE][school] == rate_of(rows)
    assert "Greek" not in page.text and list(page.answers) == ["How did graduates do?"]
    assert not any((table == "–").all().any() for table in page.tables.values())


def test_a_deans_report_sets_the_school_beside_the_university(office, cli):
    set_up_college(office, people := college())
    cli("report", "--school", "arts", "--cohort", "2024")
    page, year = Page(), people.query("year == 2024")
    assert page.figures[RATE] == rate_of(year.query("school == 'Arts'"))
    assert page.chart(f"{RATE}, beside") == {
        f"{name} · {level}": rate_of(rows if "Whole" in name else rows[rows.school == name])
        for level, rows in year.groupby("level")
        for name in ("Arts", "Whole institution")
    }
    assert "Physics" not in page.text and "2025" not in page.text
    cli("report", "--level", "Master")
    assert Page().figures[RATE] == rate_of(people.query("year == 2025 and level == 'Master'"))
    assert "'Science'" in cli("report", "--school", "Sceince", status=2).err
    assert "'2025'" in cli("report", "--cohort", "2052", status=2).err


def test_a_small_groups_report_has_no_small_count_and_keeps_to_the_class(office, cli):
    people = college(sizes=[120, 14, 6, 90, 60, 30, 50, 30], silent=0)
    people = people.drop(people.query("major == 'Optics' and year == 2025").index[5:])
    set_up_college(office, people)
    cli("report", "--group", "Music")
    page = Page()
    assert page.figures[RATE] == rate_of(people.query("year == 2025 and major == 'Music'"))
    counts = pd.concat(
        [t.iloc[:, 1:] for c, t in page.tables.items() if "Rates" in c or "Out" in c]
    )
    assert not counts.isin([str(count) for count in range(10)]).any().any()
    cli("report", "--group", "Optics")
    assert "Fewer than 10 outcomes are known for the class of 2025" in Page().answer("How")
    assert not Page().figures


@pytest.mark.parametrize("answers", [4, 12, 100])
def test_a_classs_first_answers_change_nothing(office, cli, answers):
    set_up_college(office, people := college())
    cli("report")
    before = Page()
    newest = college(years=[2026]).assign(status=None, id=lambda rows: rows.id + 10_000)
    newest.loc[: answers - 1, "status"] = "work"
    set_up_college(office, pd.concat([people, newest]))
    cli("report")
    assert (Page().figures, Page().charts) == (before.figures, before.charts)
    assert (f"Only {answers} of the class of 2026" in Page().text) == (answers >= 10)


def test_a_class_is_set_beside_the_last_of_its_season(office, cli):
    terms = ["Spring 2024", "Autumn 2024", "Spring 2025", "Autumn 2025"]
    people = college(years=terms)
    people = people[people.year.str.startswith("Spring") | (people.id % 4 == 0)]
    set_up_college(office, people, students={"cohort_order": terms})
    cli("report")
    earlier = rate_of(people[people.year == "Autumn 2024"])
    assert "Of the class of Autumn 2025" in Page().answer("How")
    assert f"For the class of Autumn 2024 it was {earlier}" in Page().answer("How")


def test_respondents_alone_give_no_knowledge_rate_and_no_change_where_answers_fell(office, cli):
    people = college(silent=0)
    people = people[(people.year < 2025) | (people.id % 3 == 0)]
    people.loc[people.index[people.year == 2025][::2], "status"] = "seeking"
    set_up_college(office, people)
    assert "class_sizes" in cli("report", "--cohort", "2025").err
    page = Page()
    assert "Knowledge rate" not in page.text and "100%" not in page.figures.values()
    assert "cannot be compared" in page.answer("How") and "chance" not in page.answer("How")


def test_the_office_can_give_the_size_of_each_class(office, cli):
    set_up_college(office, people := college(silent=0))
    latest = people.query("year == 2025")
    cli("study", "set", "outcome.class_sizes.2025", "1000")
    cli("report")
    assert Page().figures["Knowledge rate"] == "43%"
    assert "falls short of the standard's target of 65%" in Page().answer("How")
    sizes = {"class_sizes": {"2025": {"bachelor": 400, "Master": 120}}}
    set_up_college(office, people, outcome=sizes, model={"rates": {"standard": "china"}})
    landed = latest.status.isin(["work", "study"]).groupby(latest.level).sum()
    for options in ([], ["--public"]):
        cli("report", "report.html", *options)
        assert Page().figures["Graduate destination rate"] == percent(landed.sum() / 520)
        assert Page().chart("Graduate destination rate by degree") == {
            "Bachelor": percent(landed["Bachelor"] / 400),
            "Master": percent(landed["Master"] / 120),
        }  # fmt: skip
    cli("report", "--level", "Master")
    assert Page().figures["Knowledge rate"] == percent(110 / 120)
    set_up_college(office, people, outcome={"class_sizes": {"2025": 300}})
    assert "fewer than the 426" in cli("report", status=2).err


STANDARDS = {
    "nace": {
        "Employed full-time": ("work", "Employed full time"),
        "Employed part-time": ("part-time work", "Employed part time"),
        "Self-employed": ("work", "Self-employed"),
        "Military service": ("service", "Military service"),
        "Volunteer service": ("service", "Public or voluntary service"),
        "Continuing education": ("study", "Continuing education"),
        "Seeking employment": ("seeking", "Still seeking work"),
        "Seeking continuing education": ("seeking", "Still seeking education"),
        "Not seeking": ("not seeking", "Not seeking"),
    },
    "china": {
        "签就业协议形式就业": ("work", "协议和合同就业"),
        "应征义务兵": ("service", "协议和合同就业"),
        "科研助理": ("work", "协议和合同就业"), "自主创业": ("work", "自主创业"),
        "自由职业": ("work", "灵活就业"), "其他录用形式就业": ("work", "灵活就业"),
        "境内升学": ("study", "升学"), "待就业": ("seeking", "待就业"),
        "不就业拟升学": ("seeking", "暂不就业"), "其他暂不就业": ("not seeking", "暂不就业"),
    },
}  # fmt: skip


@pytest.mark.parametrize("standard", STANDARDS)
def test_each_standard_has_its_own_categories_and_is_named(office, cli, standard):
    wordings, people = STANDARDS[standard], college(years=[2025])
    people["status"] = np.random.default_rng(0).choice(list(wordings), len(people))
    outcome = {"kinds": {text: kind for text, (kind, _) in wordings.items()}, "adverse": None}
    set_up_college(
        office,
        people,
        outcome=outcome | {"covers": "class"},
        model={"rates": {"standard": standard}},
    )
    cli("report", "--language", "zh" if standard == "china" else "en")
    shares = people.status.map(lambda text: wordings[text][1]).value_counts(normalize=True)
    assert next(iter(Page().charts.values())) == shares.map(percent).to_dict()
    assert ("教育部" if standard == "china" else "Colleges and Employers") in Page().text


def test_dates_of_leaving_fall_into_the_standards_class_year(analyst, cli):
    table = graduates()
    dates = [
        f"{year - 1}-12-15" if n % 2 else f"{year}-05-20" for n, year in table.iloc[:, 0].items()
    ]
    table = table.assign(**{"Graduation Year": dates})
    analyst.set_up(
        graduates=table.rename(columns={"Graduation Year": "Graduation Date"}), roster=roster()
    )
    assert [row["known"] for row in analyst.figures().values()] == [70, 140, 140, 70]
    assert "as the office&#39;s files give them" in analyst.report()
    analyst.answer("year end")
    assert {name: row["known"] for name, row in analyst.figures().items()} == dict.fromkeys(
        ["2024", "2025", "2026"], 140
    )
    assert "A class is those who left from 1 July to 30 June" in analyst.report()
    assert analyst.question("year end") is None


def test_the_figures_agree_with_each_other_and_with_the_workbook(office, cli):
    people = college(years=[2024, 2025], sizes=[1000, 0, 0, 0, 0, 0, 0, 0])
    people["status"] = np.repeat(["work", "seeking"] * 2, [884, 116, 857, 143])
    set_up_college(office, people)
    cli("report")
    assert "86% were" in Page().answer("How") and "it was 88%" in Page().answer("How")
    assert re.search("86% down 2,", Page().text)
    cli("report", "--public", "--xlsx")
    book = openpyxl.load_workbook("public-report.xlsx")
    cell = book["2 Rates by class"]["C3"]
    assert (cell.value, cell.number_format) == (0.86, "0%")


@pytest.mark.parametrize(
    ("unit", "pay", "written"),
    [
        ("₹ a year", 450_000, "₹4,50,000"), ("Rp a month", 4_500_000, "Rp4.500.000"),
        ("$ a year", 45_000, "$45,000"), ("lakhs a year", 4.5, "4.5"),
    ],
)  # fmt: skip
def test_money_is_written_as_its_country_writes_it(office, cli, unit, pay, written):
    people = college(years=[2025]).assign(pay=pay)
    set_up_college(office, people, outcome={"salary": "pay", "salary_unit": unit})
    cli("report")
    assert Page().figures["Median pay"] == written


@pytest.mark.parametrize("unit", [None, "$ a year"])
def test_pay_with_no_unit_is_said_to_be_as_the_survey_gave_it(office, cli, unit):
    outcome = {"salary": "pay"} | ({"salary_unit": unit} if unit else {})
    set_up_college(office, college(years=[2025]).assign(pay=45_000), outcome=outcome)
    cli("report")
    text = Path("report.html").read_text("utf-8")
    assert ("was 45,000 (unit as the survey gave it), and" in text) == (unit is None)
    assert ("as the survey gave it" in text) == (unit is None)
