import numpy as np
import pandas as pd
import pytest

import gradpath
from gradpath.data import telling_alone


@pytest.mark.parametrize(
    "leak",
    [
        lambda s: s.pay,
        lambda s: s.pay.fillna(0),
        lambda s: s.pay.where(s.index % 4 == 0),
        lambda s: s.pay.where(s.index % 4 == 0).fillna(0),
        lambda s: ("Firm " + s.id).where(s.status == "working", "none"),
        lambda s: s.status.map({"working": "A", "seeking": "B"}),
    ],
)
def test_a_column_that_gives_the_outcome_away_is_left_out(office, leak):
    office.save(office.students.assign(extra=leak(office.students))[:400])
    dataset = office.load(rehearse=True)
    assert list(dataset.students.inputs) == ["major", "mark", "test", "internship"]
    assert any("'extra' is left out" in notice for notice in dataset.notices)


@pytest.mark.parametrize("rehearse", [False, True])
def test_a_column_that_current_students_lack_is_left_out(office, rehearse):
    office.students.loc[400:, "test"] = None
    office.save()
    assert office.load(rehearse).students.columns["test"].reason == "current students lack it"


@pytest.mark.parametrize("zeros", [0, 80])
def test_marks_on_another_scale_stop_the_run_until_accepted(office, zeros):
    office.students.loc[:zeros, "mark"] = 0
    office.students.loc[400:, "mark"] /= 25
    office.save()
    with pytest.raises(gradpath.GradpathError, match=r"'mark' differs grossly.*accept_drift"):
        office.run()
    office.study(study={"accept_drift": ["mark"]})
    assert len(office.letters()) == 60


def test_new_categories_stop_the_run(office):
    office.students.loc[400:, "major"] = "LAW-2"
    office.save()
    with pytest.raises(gradpath.GradpathError, match="such as 'LAW-2'"):
        office.run()


def test_partly_reported_pay_is_left_out_when_current_students_all_have_0(office):
    people = office.students
    office.save(people.assign(pay=people.pay.where(people.index % 4 == 0).fillna(0)))
    assert "pay" not in office.load().students.inputs


def after_leaving(people, share_of_workers, others=0.1):
    chance = np.where(people.status == "working", share_of_workers, others)
    return (np.random.default_rng(2).random(len(people)) < chance) & people.status.notna()


@pytest.mark.parametrize("rehearse", [False, True])
@pytest.mark.parametrize(
    ("held", "blank"), [(2, 0), ("yes", "no"), ("Signed", "Pending"), ("是", "否"), ("ya", "belum")]
)
def test_a_column_that_was_filled_in_after_leaving_is_left_out(office, held, blank, rehearse):
    has = after_leaving(office.students, 0.92)
    has[[401, 402]] = True  # A few have an offer already.
    office.save(office.students.assign(offers=np.where(has, held, blank)))
    assert "after leaving" in office.load(rehearse).students.left_out["offers"]


def test_two_columns_that_share_a_leak_are_both_left_out(office):
    works, contract = office.students.status == "working", after_leaving(office.students, 0.5, 0)
    signed = {"contract": contract, "agreement": works & ~contract}
    office.save(office.students.assign(**{k: np.where(v, "yes", "no") for k, v in signed.items()}))
    assert {"contract", "agreement"} <= office.load().students.left_out.keys()


def test_a_rare_activity_or_one_that_all_now_do_stays(office):
    people = office.students
    people.loc[400:, "internship"] = "yes"
    office.save(people.assign(prize=after_leaving(people, 0.03, 0).astype(int)))
    assert {"internship", "prize"} <= set(office.load().students.inputs)


@pytest.mark.parametrize("graduates", [1, 6])
def test_a_few_graduates_with_a_rare_outcome_and_no_mark_do_not_lose_the_column(office, graduates):
    office.students.loc[: graduates - 1, ["status", "mark"]] = ["abroad", None]
    office.save(office.students[:400])
    assert "mark" in office.load(rehearse=True).students.inputs


@pytest.mark.parametrize("out_of", [4, 10, 20])
@pytest.mark.parametrize("group", ["major", None])
def test_one_major_on_another_scale_stops_the_run(office, out_of, group):
    office.students.loc[office.students.major == "Law", "mark"] *= out_of / 100
    office.save()
    office.study(students={"group": group})
    with pytest.raises(
        gradpath.GradpathError, match="'mark' is on two scales: where major is 'Law'"
    ):
        office.run()


@pytest.mark.parametrize("grades", ["优良中", "ABC", ["notable", "aprobado"]])
def test_grades_in_words_among_marks_stop_the_run(office, grades):
    marks = office.students.mark.astype(object)
    marks[::3] = np.resize(list(grades), len(marks[::3]))
    office.save(office.students.assign(mark=marks))
    with pytest.raises(gradpath.GradpathError, match=r"line 2: 'mark' holds numbers, but 154 rows"):
        office.load()
    office.study(columns={"mark": {"type": "number"}})
    assert office.load().students.inputs["mark"].count() == 306


def test_a_few_students_on_another_scale_get_no_forecast(office):
    office.students.loc[0, "mark"] = 0
    office.students.loc[400:403, "mark"] = [3.8, 2.9, 8.5, 3.1]
    office.save()
    assert office.run().forecasts().index.tolist() == office.students.id[404:].tolist()


def test_free_text_that_is_often_new_is_no_drift(office):
    random = np.random.default_rng(0)
    hobbies = [f"hobby {n}" if n < 150 else "reading" for n in random.integers(260, size=460)]
    office.students["hobby"] = np.where(random.random(460) < 0.5, hobbies, None)
    office.save()
    assert office.run(rehearse=True).summary["letters"] == 80


@pytest.mark.parametrize("as_categories", [False, True])
def test_counting_clears_no_column_that_the_tree_would_catch(monkeypatch, as_categories):
    random, cases = np.random.default_rng(0), []
    for _ in range(60):
        size = int(random.choice([60, 200, 900]))
        labels = random.choice(4, size, p=[0.6, 0.25, 0.1, 0.05])
        values = pd.Series(labels + random.normal(0, random.choice([0.01, 0.2, 0.3, 2]), size))
        values = values.round(0 if as_categories else random.choice([1, 6]))
        values = values.mask(random.random(size) < random.choice([0, 0.02, 0.3]))
        cases.append((values.astype("category") if as_categories else values, pd.Series(labels)))
    told = [telling_alone.outcome_told_by(*case) for case in cases]
    monkeypatch.setattr(telling_alone, "_fewest_errors", lambda *_: 0)
    assert told == [telling_alone.outcome_told_by(*case) for case in cases]
    assert 10 < told.count(None) < 50
