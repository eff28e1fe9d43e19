"""Paths, steps and openings, recounted from the files."""

import datetime
import re
from collections import Counter

import numpy as np
import pandas as pd
import pytest

import careers
import gradpath
from conftest import Office
from gradpath_plugins.guidance.paths.artifacts import POOLS
from gradpath_plugins.runs.artifacts import SECTIONS

CURRENT = careers.GRADUATES


def set_up(office, **changes):
    office.students, office.openings = careers.simulated_careers(), careers.simulated_openings()
    office.save()
    office.save(office.openings, "openings.csv")
    office.study(
        **careers.STUDY | {key: careers.STUDY.get(key, {}) | own for key, own in changes.items()}
    )
    return office


@pytest.fixture(scope="module")
def world(tmp_path_factory):
    """One run that the tests only read. The first students have goals or a new major."""
    office = set_up(Office(tmp_path_factory.mktemp("careers")))
    goals = ["policy analyst", "Data Analyst", "Astronaut", "Graduate school", "Not sure"]
    office.students.loc[CURRENT : CURRENT + 4, ["major", "faculty"]] = ["Law", "Humanities"]
    office.students.loc[CURRENT : CURRENT + 4, "goal"] = goals
    office.students.loc[CURRENT + 5 : CURRENT + 9, ["major", "faculty"]] = [
        "Applied Physics",
        "Science",
    ]
    office.save()
    office.stored = office.run()
    office.people = office.students.set_index("id")
    office.texts = {letter.student: letter.text for letter in office.stored.letters()}
    office.supported = {
        row["student"] for row in office.stored.rows("students") if row["needs_support"]
    }
    return office


def findings(world, start):
    return [row for row in world.stored.rows("findings") if row["topic"].startswith(start)]


def text_of(world, place):
    return world.texts[f"{CURRENT + place:05d}"]


def test_every_letter_names_a_job_an_employer_and_an_opening_that_is_open(world):
    is_open = world.openings.Deadline >= gradpath.today()
    assert len(world.supported) > 10
    for text in world.texts.values():
        assert any(job in text for jobs in careers.JOBS.values() for job in jobs)
        assert any(firm in text for firms in careers.EMPLOYERS.values() for firm in firms)
        named = np.array([link in text for link in world.openings.URL])
        assert named[is_open].any() and not named[~is_open].any()


def test_what_is_said_of_a_path_is_borne_out_by_the_files(world):
    past, pools = world.people[:CURRENT], world.stored.read(POOLS)
    for row in findings(world, "path"):
        path, source = row["values"]["path"], row["evidence"]["from"]
        if path is None:
            continue
        pool = past[past.major.isin([source, *pools[source]["paths"][path["title"]]["kindred"]])]
        took = pool[
            (pool.status if path["outcome"] else pool.job) == (path["outcome"] or path["title"])
        ]
        assert len(took) == row["group_size"] >= 10
        assert all((took.employer == firm).sum() >= 10 for firm in path["employers"])
        if "most common" in row["text"]:
            assert pool.job.mode()[0] == path["title"]
        if earned := re.search(r"pay was \$([\d,]+) to \$([\d,]+) a year", row["text"]):
            low, high = (int(number.replace(",", "")) for number in earned.groups())
            assert took.pay.between(low, high).mean() == pytest.approx(0.5, abs=0.12)


def test_jobs_are_ranked_for_the_student_and_the_model_card_says_how_well(world):
    first = {row["student"]: row["values"]["title"] for row in findings(world, "path")[::-1]}
    people = world.people[CURRENT + 10 :]
    commonest = people.major.map(
        world.people.groupby("major").job.agg(lambda jobs: jobs.mode().max())
    )
    assert (people.true_job == people.index.map(first)).mean() > (
        people.true_job == commonest
    ).mean() + 0.1
    card = world.stored.read(SECTIONS)["model-card"]
    usual, _, record = card["tables"]["Ranking jobs for held-out graduates"]
    assert record["used"] and record["first is theirs"] > usual["first is theirs"]


def test_jobs_that_the_record_does_not_foretell_go_by_the_groups_commonest(office):
    people = set_up(office).students
    works = people.job.notna()
    people.loc[works, "job"] = np.random.default_rng(0).choice(
        ["Teacher", "Cook", "Nurse"], works.sum(), p=[0.5, 0.3, 0.2]
    )
    office.save()
    assert all("- Teacher. This was the most common" in text for text in office.letters().values())


@pytest.mark.parametrize(
    ("place", "opening", "path"),
    [
        (0, "hope to work as a policy analyst", "- Policy Analyst. This is your own goal. Others"),
        (
            1,
            "hope to work as a data analyst",
            "- Data Analyst. This is your own goal. Some of our graduates have gone into it",
        ),
        (2, "your goal is “Astronaut”", "- Paralegal. "),
        (3, "hope to go on to further study", "- Further study. This is your own goal"),
        (4, "You are studying Law. ", "- "),
    ],
)
def test_the_students_goal_comes_first_with_an_honest_word(world, place, opening, path):
    text = text_of(world, place)
    assert opening in text and f"Paths that others took\n{path}" in text
    assert text.count("\n- ") == 3 and ("own goal" in text) == (place in (0, 1, 3))
    assert ("Some graduates went on to further study" in text) == (place != 3)


def test_no_job_is_called_the_most_common_unless_it_clearly_is(office):
    people = set_up(office).students
    works = people.job.notna()
    people.loc[works, "job"] = np.resize(["Teacher", "Nurse", "Auditor"], works.sum())
    people["major"] = "Law"
    office.save()
    texts = office.letters().values()
    assert all("- Teacher." in text and "most common" not in text for text in texts)


def test_work_alone_is_no_path_unless_something_can_be_said_of_it(office):
    office.study(outcome={"kinds": {"working": "work", "seeking": "seeking"}, "labels": None})
    texts = office.letters().values()
    assert any("We estimate" in text for text in texts)
    assert not any("Paths that" in text or "Here is where" in text for text in texts)


def test_a_new_major_draws_on_a_kindred_one_and_says_so(world):
    assert "graduates of programmes that are related to yours" in text_of(world, 5)
    assert "- Data Analyst." in text_of(world, 5) and "related" not in text_of(world, 4)


def test_steps_go_to_those_with_most_to_gain_and_a_mirror_of_marks_is_none(world, cli):
    stepped = {(row["student"], row["topic"]) for row in findings(world, "step")}
    lacking = [id for id in world.supported if world.people.internship[id] == "no"]
    assert lacking and all((id, "step: internship") in stepped for id in lacking)
    for student, topic in stepped:
        assert world.people.loc[student, topic.removeprefix("step: ")] == "no"
    assert not any("society" in text for text in world.texts.values())
    assert any(
        "'club' gives no step, since it only mirrors" in n for n in world.stored.summary["notices"]
    )
    said = cli("why", lacking[0], "--db", world.stored.store.path).out
    assert "society office: it only mirrors" in said and "log odds" not in said and "{" not in said


def test_a_step_toward_a_path_goes_only_with_that_path(world):
    toward_study = [
        row for row in findings(world, "step: research") if "further study was" in row["text"]
    ]
    assert toward_study
    assert all(
        re.search("- Further study|(on to|into) further study", world.texts[row["student"]])
        for row in toward_study
    )


def test_openings_are_for_the_students_group_and_are_shared_out(world):
    openings, given = world.openings.set_index("URL"), Counter()
    for student, text in world.texts.items():
        for link in re.findall(r"https://\S+", text):
            given[link] += 1
            assert openings.Programmes[link] in ("", world.people.major[student])
    assert len(given) >= 15 and max(given.values()) < 0.5 * len(world.texts)
    still_open = openings[openings.Deadline >= gradpath.today()]
    for _, equals in still_open.groupby("Title"):
        counts = [given[link] for link in equals.index]
        assert max(counts) <= 3 * min(counts) + 6


def test_those_at_risk_lose_the_odds_and_get_the_most_steps(world):
    steps = {id: len(re.findall(r"^\d\. ", text, re.MULTILINE)) for id, text in world.texts.items()}
    for student in world.supported:
        assert (
            " in 10" not in world.texts[student] and "\n1. Come and see us" in world.texts[student]
        )
        assert steps[student] == max(steps.values()) and world.texts[student].count("\n- ") == 3


def test_a_letter_gives_one_set_of_chances_and_few_numbers(world):
    assert max(text.count(" in 10") for text in world.texts.values()) == 1
    numbers = [
        len(re.findall(r"\d[\d,]*", re.sub(r"https\S+|Dear.*", "", t)))
        for t in world.texts.values()
    ]
    assert np.median(numbers) <= 16


def test_a_letter_holds_still_under_a_late_answer_and_another_seed(office):
    people = set_up(office).students
    before, changed = office.letters(), []
    for row in (0, 1, 2):
        office.save(people.drop(row))
        changed.append(np.mean([before[id] != text for id, text in office.letters().items()]))
    set_up(office, study={"seed": 7})
    assert np.median(changed) <= 0.05
    assert np.mean([before[id] != text for id, text in office.letters().items()]) <= 0.2


def test_with_only_a_major_letters_still_differ_and_name_its_jobs(office):
    set_up(office)
    office.study(**careers.STUDY | {"students": careers.STUDY["students"] | {"inputs": []}})
    people = office.students.set_index("id")
    for student, text in office.letters().items():
        major = people.major[student]
        assert f"Among graduates of {major} whose outcomes we know, the next step was work" in text
        assert careers.JOBS[major][0] in text and careers.EMPLOYERS[major][0] in text
        assert "record like yours" not in text


def test_an_employer_or_job_of_a_few_graduates_is_never_named(office):
    people = set_up(office).students
    few = people.index[people.job.notna()][:9]
    people.loc[few, ["major", "job", "employer"]] = ["Classics", "Nurse", "Tiny Clinic"]
    people.loc[CURRENT:, ["major", "goal"]] = ["Classics", "Nurse"]
    office.save()
    for text in office.letters().values():
        assert "Tiny Clinic" not in text and "graduates have gone into it" not in text
        assert "- Nursing. Your own goal is in this line of work. An adviser can help" in text


def test_the_weakest_get_the_step_in_a_number_and_the_strongest_do_not(office):
    people = office.students
    people.loc[400:402, "mark"] = [31, 35, 38]
    office.save()
    stepped = {
        row["student"] for row in office.run().rows("findings") if row["topic"] == "step: mark"
    }
    marks = people.set_index("id").mark
    assert {"0401", "0402", "0403"} <= stepped and marks[list(stepped)].max() < marks[:400].median()


@pytest.mark.parametrize(
    ("column", "value", "message"),
    [
        ("Deadline", "soon", "line 2: 'soon' is no date"),
        ("URL", "javascript:alert(1)", "is no web or mail address"),
    ],
)
def test_an_opening_that_cannot_be_read_stops_the_run(office, cli, column, value, message):
    openings = set_up(office).openings.astype(str)
    openings.loc[0, column] = value
    office.save(openings, "openings.csv")
    assert message in cli("check", status=2).err


def test_openings_may_have_no_date_and_groups_whose_names_hold_commas(office):
    set_up(office, opportunities={"groups": "For"}).students.replace(
        {"Law": "Law, Ethics"}, inplace=True
    )
    office.save()
    rows = {"Name": ["Moot", "Stars", "Fair"], "For": ["History; law, ethics", "Physics", "All"]}
    office.save(pd.DataFrame(rows | {"Closes": ["Rolling", "", "2999-01-31"]}), "openings.csv")
    assert [(one.groups, one.closes) for one in office.load().opportunities] == [
        ({"Law, Ethics"}, None),
        ({"Physics"}, None),
        (None, datetime.date(2999, 1, 31)),
    ]


@pytest.mark.parametrize("how", ["its date passes", "it closes early", "it is withdrawn"])
def test_a_letter_whose_opening_has_closed_is_not_sent(office, cli, how):
    set_up(office, students={"email": "email"})
    office.students["email"] = office.students.id + "@example.edu"
    office.save()
    run = office.run()
    cli("letters", "approve", "--all")
    naming = {letter.student for letter in run.letters() if office.openings.URL[2] in letter.text}
    if how == "its date passes":
        with run.store.file.writing() as db:
            db.conn.executemany(
                "UPDATE stored_letters SET expires = '2020-01-01' WHERE student = ?", zip(naming)
            )
        assert {row["student"] for row in run.statuses() if not row["recipient"]} == naming
    elif how == "it closes early":
        office.openings.loc[2, "Deadline"] = datetime.date(2020, 1, 1)
    office.save(office.openings.drop([2] * (how == "it is withdrawn")), "openings.csv")
    results = cli("letters", "send", "--format", "json").rows()
    assert naming == {row["id"] for row in results if "has closed" in row["result"]} != set()
    assert {row["result"] for row in results if row["id"] not in naming} == {"to send"}


def test_the_forecast_speaks_to_a_goal_of_further_study(office):
    set_up(office).students.loc[CURRENT:, "goal"] = "A master's degree"
    office.save()
    run = office.run()
    chances = run.forecasts()["studying"]
    told = [row for row in run.rows("findings") if row["adviser"] == "forecast"]
    modest = [
        row for row in told if 0.06 < chances[row["student"]] < 0.14 and "9 in" not in row["text"]
    ]
    assert modest and all(row["text"].endswith("and 1 into further study.") for row in modest)
