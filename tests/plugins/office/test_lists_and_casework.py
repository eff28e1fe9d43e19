"""Edits, casework, goals and selections, in the ledger and from the command line."""

import json
import queue
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import gradpath
from gradpath.store.sentences import rewritten, sentences_of, split
from gradpath_plugins.office.casework import cases
from gradpath_plugins.office.review import roll
from gradpath_plugins.office.review.lists import select
from workplace import OTHER, OWN

CHOICE = "What you do is your choice."


@given(st.text("Dr. A!?。b ", max_size=40))
def test_sentences_join_up_to_their_line(line):
    assert "".join(split(line)) == line


def test_titles_initials_and_numbers_end_no_sentence():
    line = "Ask Dr. Sample or A. N. Other. Pay was 1.5 times more, e.g. here. 好。再见。"
    assert [one.strip() for one in split(line)][::2] == ["Ask Dr. Sample or A. N. Other.", "好。"]


def test_the_same_words_under_another_path_are_another_sentence():
    parts = [
        {"kind": "heading", "lines": ["Paths"]},
        {"kind": "paths", "lines": ["Law. Look.", "Art. Look."], "leads": ["Law.", "Art."]},
    ]
    keys = [one.key for one in sentences_of(parts)]
    assert rewritten(parts, {keys[0]: "", keys[1]: "", keys[3]: "Ask."})[1] == {
        "kind": "paths", "lines": ["Art. Ask."], "leads": ["Art."],
    }  # fmt: skip
    assert rewritten(parts, dict.fromkeys(keys, "")) == []


def test_an_edit_is_what_is_shown_and_exported_and_needs_approval(place, cli):
    before = cli("letters", "show", "01200").out
    place.approve("01200")
    cli("letters", "edit", "01200", "--replace", "Zoë Sample", "--with", "Zo", "--by", "osei")
    cli("letters", "edit", "01200", "--drop", "your choice")
    after = before.replace("Zoë Sample", "Zo").replace(f" {CHOICE}", "")
    assert cli("letters", "show", "01200").out == after != before
    assert place.status("01200") == "draft" and place.ledger().released("01200") is None
    assert ("osei", "edit", "changed “Dear Zoë Sample,” to “Dear Zo,”") in place.actions("01200")
    place.approve("01200")
    cli("letters", "export", "out")
    assert Path("out/01200.txt").read_text("utf-8") == after
    cli("letters", "edit", "01200", "--undo")
    assert cli("letters", "show", "01200").out == before
    assert "only one has" in cli("letters", "edit", "01200", "--drop", "e", status=2).err


def test_an_edit_that_is_stale_or_leaves_nothing_is_refused(place):
    ledger, read = place.ledger(), place.ledger().status("01200")["fingerprint"]
    everything = {one["number"]: "" for one in ledger.sentences("01200")}
    for wordings in (everything, {999: "Hello."}):
        with pytest.raises(gradpath.GradpathError):
            ledger.edit("01200", read, wordings)
    assert [ledger.edit("01200", read, {1: "Hi,"}) for _ in range(2)] == [1, 0]
    with pytest.raises(gradpath.GradpathError, match="has changed"):
        ledger.edit("01200", read, {1: "Hello,"})


def test_a_run_keeps_edits_or_asks_uses_goals_and_counts_what_it_changed(place, cli):
    cli("letters", "edit", "01200", "--drop", "your choice")
    cli("letters", "edit", "01201", "--replace", "1", "--with", "Hello Sam,")
    cli("casework", "goal", "01202", "Lighthouse keeper")
    cli("letters", "approve", "--all")
    place.students.loc[1201, "name"] = "Sam Lee O'Neill"
    place.students.loc[1270] = place.students.loc[1203]
    place.students.loc[1270, ["id", "name", "email"]] = ["01270", "New Comer", "n@example.edu"]
    place.save()
    said, ledger = cli("run").out, place.ledger()
    counts = ledger.changes()
    assert (counts["new"], counts["held"], sum(counts.values())) == (1, 1, 71)
    assert counts["approved"] > 50 and f"still approved: {counts['approved']}" in said
    assert f"New drafts: 1; changed drafts: {counts['changed']};" in said
    assert place.status("01200") == "approved" and CHOICE not in ledger.run.letter("01200").text
    assert "to “Hello Sam,”" in ledger.holds("01201")[0]["detail"]
    assert "lighthouse keeper" in ledger.run.letter("01202").text.lower()
    assert "keeper" not in ledger.released("01202").letter.text
    changed = [row["student"] for row in select(ledger, status="draft", changed="1").rows()]
    assert "01202" in changed and len(changed) == counts["changed"]


def test_casework_from_the_command_line(place, cli):
    needy, asking = place.first(needs_support=True), place.first(needs_support=False)
    place.ledger("the student").record(asking, cases.MEETING_REQUEST, "Tuesday?")

    def listed(*options):
        rows = cli("casework", "list", "--format", "json", *options).rows()
        return {row["id"]: row["case"] for row in rows}

    assert next(iter(listed().items())) == (asking, "asked") and listed()[needy] == "to contact"
    assert asking not in listed("--adviser", OTHER)
    for step in ("contacted", "meeting-booked", "done"):
        cli("casework", "record", asking, step, "--by", "osei")
        assert listed("--all")[asking] == step.replace("-", " ")
    assert asking not in listed()
    log = cli("casework", "log", asking, "--format", "json").rows()
    assert [row["who"] for row in log] == ["the student", *["osei"] * 3] and log[0]["at"]
    assert "Did you mean 'done'" in cli("casework", "record", asking, "dome", status=2).err
    assert "Did you mean" in cli("casework", "list", "--adviser", "Dr Sampel", status=2).err


def test_each_request_is_listed_and_answered_by_itself(place, cli):
    student, ledger = place.first(needs_support=False), place.ledger("the student")
    cases.report_mistake(ledger, student, "My mark")
    ledger.record(student, cases.MEETING_REQUEST, "Tuesday?")

    def listed():
        rows = cli("casework", "list", "--format", "json").rows()
        return {row["kind"]: row["request"] for row in rows if row["id"] == student}

    numbers = listed()
    assert list(numbers) == ["mistake", "meeting"]
    assert "--request" in cli("casework", "reply", student, "Yes", status=2).err
    assert "stays open" in cli("casework", "record", student, "done").err
    assert list(listed()) == ["mistake"]
    assert "reported a mistake: 1." in cli("letters", "approve", "--all").err
    assert place.status(student) == "draft"
    assert "'done'" in cli("casework", "undo", student).out and listed() == numbers
    assert "no step" in cli("casework", "undo", student, status=2).err
    assert "Write the reply" in cli("casework", "reply", student, " ", "--request", 1, status=2).err
    assert "no request" in cli("casework", "reply", "01201", "Yes", "--request", 1, status=2).err
    for number in numbers.values():
        cli("casework", "reply", student, "Yes", "--request", number)
    rows = cli("casework", "requests", student, "--format", "json").rows()
    assert [(row["state"], row["reply"]) for row in rows] == [("answered", "Yes")] * 2
    assert not listed() and "Approved 1 " in cli("letters", "approve", "--all").out


def test_export_and_erasure_reach_edits_requests_and_superseded_letters(place, cli):
    cli("letters", "edit", "01200", "--replace", "1", "--with", "Dear Zebedee,")
    cases.report_mistake(place.ledger(), "01200", "Quince is wrong")
    place.approve("01200")
    place.reword("The office")
    held = json.loads(cli("student", "export", "01200").out)
    assert held["edits"] and held["superseded"] and "Quince" in str(held["events"])
    ledger = place.ledger()
    assert len(select(ledger)) == 70
    cli("student", "erase", "01200", "--yes")
    stored = Path("gradpath.db").read_bytes()
    assert b"Zebedee" not in stored and b"Quince" not in stored and len(select(ledger)) == 69


def test_a_selection_follows_every_change_as_a_fresh_one_would(place, cli):
    ledger = place.ledger()
    steps = [
        lambda: place.approve("01200", "01201"),
        lambda: ledger.begin_delivery("01200"),
        lambda: ledger.end_delivery("01200", False),
        lambda: ledger.begin_delivery("01201"),
        lambda: ledger.hold(["01202"]),
        lambda: ledger.opt_out("01203"),
        lambda: ledger.record("01203", cases.MEETING_REQUEST),
        lambda: cli("letters", "edit", "01204", "--drop", "1"),
    ]
    for step in steps:
        kept = select(ledger)
        counts = kept.counts("status")
        step()
        fresh = select(place.ledger())
        assert select(ledger).rows() == fresh.rows() != kept.rows()
        assert select(ledger).counts("status") == fresh.counts("status")
        assert select(ledger).counts("case") == fresh.counts("case")
        assert replace(kept).counts("status") == counts


def test_a_sample_covers_every_kind_and_holds_still_while_it_is_approved(place):
    ledger = place.ledger()
    filters = {"adviser": OWN, "status": "draft", "sample": str(select(ledger).roll.last_event)}
    sample = [row["student"] for row in select(ledger, **filters).rows()]
    everyone = [row["student"] for row in select(ledger, adviser=OWN).rows()]

    def kinds(ids):
        return {row["template"] for row in ledger.run.rows("findings") if row["student"] in ids}

    assert kinds(sample) == kinds(everyone) and len(sample) < 10
    assert {ledger.status(id)["needs_support"] for id in sample} == {0, 1}
    place.approve(sample[0])
    assert [row["student"] for row in select(ledger, **filters).rows()] == sample


def test_approving_a_selection_leaves_holds_and_later_edits_alone(place, cli):
    ledger = place.ledger()
    chosen = select(ledger, adviser=OWN)
    ledger.hold(["01200"])
    cli("letters", "edit", "01202", "--drop", "1")
    with pytest.raises(gradpath.GradpathError, match="new run"):
        ledger.approve_drafts({row["person"] for row in chosen.rows()}, 0, chosen.roll.last_event)
    assert (
        ledger.approve_drafts({row["person"] for row in chosen.rows()}, 1, chosen.roll.last_event)
        == 33
    )
    statuses = [place.status(id) for id in ("01200", "01201", "01202", "01204")]
    assert statuses == ["held", "draft", "draft", "approved"]


def test_a_new_mailing_reopens_cases_and_forgets_what_was_edited_in_the_last(place, cli):
    needy, ledger = place.first(needs_support=True), place.ledger()
    cli("letters", "edit", needy, "--drop", "your choice")
    cli("casework", "record", needy, "done")
    place.approve(needy, "01202")
    for student in (needy, "01202"):
        ledger.begin_delivery(student)
        ledger.end_delivery(student, arrived=True)
    with ledger.store.file.writing() as db:
        db.execute("UPDATE events SET at = '2020-01-01T00:00:00+00:00'")

    def is_open():
        return needy in {row["student"] for row in select(place.ledger(), case="open").rows()}

    place.run()
    cli("runs", "prune", "--yes")
    assert not is_open()
    place.students.loc[int(needy), "goal"] = "Lighthouse keeper"
    place.save()
    place.study(study={"mailing": "spring"})
    run = place.run()
    assert is_open() and place.status(needy) == "draft" and not run.letters("01202")
    assert "01202" in cli("passcodes").out


def test_the_command_and_the_pages_have_one_sample(place, cli):
    by_command = {row["id"] for row in cli("letters", "sample", "--format", "json").rows()}
    on_the_pages = {row["student"] for row in select(place.ledger(), sample="0").rows()}
    assert by_command == on_the_pages and len(by_command) > 1


@pytest.mark.parametrize("command", ["survey", "casework list", "letters list", "outreach"])
def test_a_repeated_filter_means_either_value(place, cli, command):
    place.students.loc[:700:7, "status"] = "No response"
    place.save()

    def ids(*advisers):
        options = [word for name in advisers for word in ("--adviser", name)]
        return {row["id"] for row in cli(*command.split(), *options, "--format", "json").rows()}

    assert ids(OWN) and ids(OTHER) and ids(OWN, OTHER) == ids(OWN) | ids(OTHER)


def test_a_limited_ledger_tells_nothing_of_other_advisers_students(place):
    for student in ("01200", "01201"):
        place.ledger().record(student, "asked for a mentor", "Quince")
    store = place.ledger().store
    limited = gradpath.Ledger(store, "study.toml", caseload=OWN)
    assert [row["id"] for row in limited.logged(["asked for a mentor"])] == ["01200"]
    assert [row["id"] for row in limited.events()] == ["01200"]
    assert not limited.logged(["asked for a mentor"], "01201") and not limited.events("01201")
    assert len(limited.standings()) == len(limited.people()) == len(select(limited)) == 35
    assert len(select(gradpath.Ledger(store, "study.toml"))) == 70


def test_a_limited_ledger_follows_people_when_two_students_swap_ids(place):
    for student in ("01200", "01201"):
        place.ledger().record(student, "asked for a mentor", f"Once {student}")
    place.students.loc[[1200, 1201], "id"] = ["01201", "01200"]
    place.save()
    limited = gradpath.Ledger(place.run().store, "study.toml", caseload=OWN)
    assert [row["detail"] for row in limited.logged(["asked for a mentor"])] == ["Once 01200"]
    assert "Once 01201" not in [row["detail"] for row in limited.events()]


def test_a_new_run_is_read_before_anyone_asks_for_a_list(place, monkeypatch):
    store, read, read_all = place.ledger().store, queue.Queue(), roll._read_all

    def open_ledger():
        return gradpath.Ledger(store, "study.toml")

    def telling(ledger, began):
        read.put(ledger.run.id)
        return read_all(ledger, began)

    monkeypatch.setattr(roll, "_read_all", telling)
    with roll.reading_ahead(open_ledger):
        first = read.get(timeout=60)
        subprocess.run([sys.executable, "-m", "gradpath", "run"], check=True, capture_output=True)
        assert read.get(timeout=60) == first + 1
    assert len(select(open_ledger())) and read.empty()
