import json

import pytest

import gradpath
import years

PLUGIN = """
import gradpath

SIZES = gradpath.Artifact("sizes", writer="sizes")

class Sizes:
    def learn(self, run):
        return {SIZES: {KEY: len(run.students.graduates)}}

@gradpath.hookimpl
def gradpath_analyses():
    return {"sizes": Sizes}
"""


def contents(run):
    tables = ("letters", "findings", "forecasts", "notes", "artifacts", "students")
    unsettled = ("run", "change")
    found = {
        table: sorted(
            json.dumps({k: v for k, v in row.items() if k not in unsettled}, sort_keys=True)
            for row in run.rows(table)
        )
        for table in tables
    }
    return found | run.summary | {"reused": None, "versions": run.record["versions"]}


def test_new_wording_trains_nothing_and_gives_what_a_fresh_run_gives(office, cli, monkeypatch):
    assert office.run().summary["reused"] == ["nothing"]
    office.write("mine/letter.txt", '{% extends "gradpath/letter.txt" %}')
    office.write("rules.toml", '[[rule]]\nname = "all"\nwhen = "mark > 0"\nsay = "Come in."')
    wording = {
        "study": {"contact": "desk@example.edu", "mailing": "spring"},
        "letters": {"rules": "rules.toml", "templates": "mine", "signature": "The desk"},
        "columns": {"internship": {"advice": "Apply in June."}},
    }
    for reused, more in [("all", {}), ("the model", {"mark": {"label": "final mark"}})]:
        office.study(**wording | {"columns": wording["columns"] | more})
        with monkeypatch.context() as patched:
            patched.delattr("gradpath.learning.training.evaluate")
            patched.setattr("gradpath.learning.training.Training._fit", lambda self: 1 / 0)
            if reused == "all":
                patched.delattr("gradpath.learning.learner.learn")
                patched.delattr("gradpath.learning.learner.report_sections")
            again = gradpath.run()
        assert again.summary["reused"] == [reused]
        assert "Come in." in again.letters()[0].text
        fresh = gradpath.run(fresh=True)
        assert fresh.summary["reused"] == ["nothing"] and contents(again) == contents(fresh)
    assert "it reused the last run's work" in cli("run").out
    assert "reused" not in cli("run", "--fresh").out


def test_each_stage_is_reused_whole(office):
    years.set_up(office, letters={"trial": 0.2})
    first, again = office.run(), office.run()
    assert again.summary["reused"] == ["all"] * 3 and contents(again) == contents(first)
    assert len(again.store.file.query("SELECT * FROM receipts")) == 3


def with_cell(row, column, value):
    def change(office):
        office.students.loc[row, column] = value
        office.save()

    return change


def with_keys(**sections):
    return lambda office: office.study(**sections)


def with_a_relation(office):
    relation = {"builder": "shared-group", "table": "students", "by": ["major"]}
    office.study(relations={"class": relation | {"family": "commonality"}})


def ledger(office):
    return gradpath.Ledger(gradpath.Store(office.folder / "gradpath.db"), "study.toml")


def erase(office):
    with pytest.raises(SystemExit):
        gradpath.cli.main(["student", "erase", "0450", "--yes"])
    assert not ledger(office).store.file.query("SELECT * FROM receipts")


CHANGES = {
    "a graduate's mark": (with_cell(0, "mark", 12.5), "nothing"),
    "a student's mark": (with_cell(450, "mark", 61.25), "nothing"),
    "a late answer": (with_cell(450, "status", "working"), "nothing"),
    "the seed": (with_keys(study={"seed": 1}), "nothing"),
    "the classifier": (with_keys(model={"classifier": "c45"}), "nothing"),
    "its options": (with_keys(model={"logistic": {"penalty": 9}}), "nothing"),
    "a transformer": (with_keys(model={"transformers": ["screening"]}), "nothing"),
    "an input": (with_keys(students={"ignore": ["test"]}), "nothing"),
    "what is adverse": (with_keys(outcome={"adverse": []}), "nothing"),
    "the smallest group": (with_keys(study={"min_group": 20}), "nothing"),
    "a relation": (with_a_relation, "nothing"),
    "a plugin": (lambda office: office.plugin(PLUGIN.replace("KEY", "'all'")), "nothing"),
    "an erasure": (erase, "nothing"),
    "an opt-out": (lambda office: ledger(office).opt_out("0450"), "nothing"),
    "a protected value": (with_cell(0, "gender", "X"), "the model"),
    "what can improve": (with_keys(columns={"test": {"improve": "higher"}}), "the model"),
    "a goal": (lambda office: ledger(office).set_goal("0450", "Nurse"), "the model"),
}


@pytest.mark.parametrize(("change", "reused"), CHANGES.values(), ids=CHANGES)
def test_what_changes_the_learning_forces_it(office, change, reused):
    office.after_a_run()
    change(office)
    assert office.run().summary["reused"] == [reused]


def test_so_do_a_rehearsal_another_library_and_a_plugins_own_code(office, monkeypatch):
    office.plugin(PLUGIN.replace("KEY", "'all'"))
    assert [office.run().summary["reused"] for _ in range(2)] == [["nothing"], ["all"]]
    office.plugin(PLUGIN.replace("KEY", "2026"))  # JSON would make this key text.
    assert [office.run().summary["reused"] for _ in range(2)] == [["nothing"], ["the model"]]
    office.write("libraries/more-1.0.dist-info/METADATA", "Name: more\nVersion: 1.0\n")
    monkeypatch.syspath_prepend(office.folder / "libraries")
    assert office.run().summary["reused"] == ["nothing"]
    assert office.run(rehearse=True).summary["reused"] == ["nothing"]


READER = """
import gradpath

SEEN = gradpath.Artifact("seen", writer="reader")

class Reader:
    def learn(self, run):
        return {SEEN: [run.study.settings.study.contact, run.opportunities[0].kind]}

@gradpath.hookimpl
def gradpath_analyses():
    return {"reader": Reader}
"""


def test_someone_elses_analysis_is_learnt_again_when_anything_that_it_can_read_changes(office):
    for seen in (["a@example.edu", "job"], ["a@example.edu", "fair"], ["b@example.edu", "fair"]):
        office.write("openings.csv", f"title,kind\nClerk,{seen[1]}\n")
        office.plugin(READER, study={"contact": seen[0]}, opportunities={"path": "openings.csv"})
        assert office.run().read(gradpath.Artifact("seen", writer="reader")) == seen


def test_an_adviser_that_asks_for_the_model_still_gets_it(office):
    office.plugin(
        """
import gradpath

class Asking:
    def advise(self, run):
        again = run.model.forecast(run.students.inputs.loc[run.forecasts.index])
        run.notices.append(f"Same: {again.equals(run.forecasts)}")
        return []

@gradpath.hookimpl
def gradpath_advisers():
    return {"asking": Asking}
"""
    )
    office.run()
    summary = office.run().summary
    assert summary["reused"] == ["all"] and summary["notices"].count("Same: True") == 1
