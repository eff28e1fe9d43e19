"""A person is an id, an address and a name. Where those disagree, the office is asked."""

import sqlite3
from collections import Counter
from contextlib import closing
from pathlib import Path

import pytest

import gradpath
from gradpath.store import identities

WAITING = "waiting: a question is open"
REUSED = {
    "id": ("0401", "newcomer@example.edu"),
    "address": ("9001", "0401@example.edu"),
    "both": ("0401", "0401@example.edu"),
}


@pytest.fixture
def few(post):
    post.students = post.students[:412].copy()
    post.prepare()
    return post


def become(post, row, *values, **study):
    post.students.loc[row, ["id", "email", "name"]] = values
    post.prepare(study=study)


def doubts(cli):
    return {row["id"]: row["may_be"] for row in cli("people", "--format", "json").rows()}


def ledger():
    return gradpath.Ledger(gradpath.Store(Path("gradpath.db")), "study.toml")


def passcodes():
    with closing(sqlite3.connect("gradpath.db")) as db:
        return dict(db.execute("SELECT student, hash FROM passcodes"))


@pytest.mark.parametrize("runs_first", [True, False])
@pytest.mark.parametrize(("id", "address"), REUSED.values(), ids=REUSED)
def test_a_newcomer_gets_nothing_of_the_one_whose_id_or_address_they_have(
    few, cli, id, address, runs_first
):
    few.run_and_approve()
    few.send("--yes")
    cli("casework", "goal", "0401", "Astronaut")
    cli("letters", "note", "0401", "Sees a counsellor")
    cli("passcodes", "0401")
    few.mailbox.clear()
    become(few, 400, id, address, "Nia Vale", mailing="spring")
    assert doubts(cli) == {id: "0401, Student K400, 0401@example.edu"}
    assert "people set" in cli("questions", "--accept").out and doubts(cli)

    def has_no_history():
        held = cli("student", "export", id).out
        return not any(mark in held for mark in ("Astronaut", "counsellor", "K400"))

    if runs_first:
        few.run_and_approve("--again")
        assert has_no_history() and ledger().released(id).letter.text.count("Nia Vale")
        assert few.send("--yes", "--again", status=1)[id] == WAITING
        assert len(few.mailbox.received) == 11 and address not in few.mailbox.received
    cli("people", "set", id, "--is", "new")
    few.run_and_approve()
    assert few.send("--yes")[id] == "sent" and not doubts(cli)
    assert has_no_history() and id not in passcodes()
    assert ledger().identify(address)["name"] == "Nia Vale"
    cli("student", "opt-out", address)
    assert [row["id"] for row in ledger().opt_outs()] == [id]


def test_a_letter_that_was_approved_for_one_person_never_goes_to_the_next(few, cli):
    few.run_and_approve()
    become(few, 400, *REUSED["both"], "Nia Vale")
    assert few.send("--yes", status=1)["0401"] == WAITING
    assert "nobody was erased" in cli("student", "erase", "0401", "--yes", status=2).err
    cli("people", "set", "0401", "--is", "new")
    assert "someone else" in few.send("--yes")["0401"]
    assert "0401@example.edu" not in few.mailbox.received


@pytest.mark.parametrize("runs_first", [True, False])
def test_a_new_name_keeps_its_history_once_the_office_says_so(few, cli, runs_first):
    few.run_and_approve()
    few.send("--yes")
    cli("casework", "goal", "0401", "Astronaut")
    cli("passcodes", "0401")
    before = passcodes()
    become(few, 400, *REUSED["both"], "Nia Vale")
    if runs_first:
        few.run_and_approve()
    cli("letters", "hold", "0401")
    cli("people", "set", "0401", "--is", "same")
    few.run_and_approve()
    assert few.send("--yes") == {} and few.each_arrived_once() and not doubts(cli)
    assert ledger().goal("0401") == "Astronaut" and ledger().status("0401")["hold"]
    assert passcodes() == before and len(ledger().people()) == 12


def test_a_name_in_another_spelling_is_no_question(few, cli):
    few.students.loc[400:402, "name"] = ["José McKay", "Ana Sol", "Li Wei"]
    few.prepare()
    few.office.run()
    few.students.loc[400:402, "name"] = ["MCKAY, JOSE", "Ana María Sol", "Wei Li"]
    few.prepare()
    assert not doubts(cli)


def test_a_mended_export_ends_the_question_and_loses_no_opt_out(few, cli):
    few.run_and_approve()
    few.send("--yes")
    right = few.students.copy()
    few.students["name"] = "Garbled " + few.students.id
    few.prepare()
    few.office.run()
    cli("student", "opt-out", "0402")
    few.students = right
    few.prepare()
    few.run_and_approve()
    assert few.send("--yes") == {} and few.each_arrived_once() and not doubts(cli)
    assert [row["id"] for row in ledger().opt_outs()] == ["0402"]


@pytest.mark.parametrize("runs_first", [True, False])
def test_when_every_id_and_address_changes_nobody_is_mailed_until_it_is_answered(
    post, cli, runs_first
):
    post.prepare()
    post.run_and_approve()
    cli("letters", "hold", "0401")
    cli("student", "opt-out", "0402")
    cli("student", "erase", "0403", "--yes")
    post.mailbox.at = {("data", "0441@example.edu"): "550 5.4.5 Daily limit"}
    post.send("--yes", status=1)
    post.enrol(post.students.assign(id="N" + post.students.id))
    post.prepare()
    assert len(doubts(cli)) == 60 and doubts(cli)["N0403"] == "erased"
    if runs_first:
        post.run_and_approve()
        assert set(post.send("--yes", status=1).values()) == {WAITING}
    cli("people", "set", "--all", "--is", "same")
    post.run_and_approve()
    post.send("--yes")
    got = Counter(address.removeprefix("N") for address in post.mailbox.received)
    assert got == {f"{number:04d}@example.edu": 1 for number in range(404, 461)}
    assert post.statuses()["N0401"] == "held" and not doubts(cli)
    assert not any(b"Student M402" in path.read_bytes() for path in Path().glob("gradpath.db*"))


def test_namesakes_whose_ids_and_addresses_change_are_told_apart_by_the_office(few, cli):
    few.students.loc[400:401, "name"] = "Bo Holt"
    few.prepare()
    few.office.run()
    cli("letters", "hold", "0402")
    become(few, 400, "A", "a@example.org", "Bo Holt")
    become(few, 401, "B", "b@example.org", "Bo Holt")
    assert "former id" in cli("people", "set", "--all", "--is", "same", status=2).err
    assert "cannot all be" in cli("people", "set", "A", "B", "--is", "0402", status=2).err
    assert "no question" in cli("people", "set", "0403", "--is", "new", status=2).err
    cli("people", "set", "B", "--is", "0402")
    cli("people", "set", "A", "--is", "same")
    few.office.run()
    assert [few.statuses()[id] for id in "AB"] == ["draft", "held"]


@pytest.mark.parametrize(("id", "address"), REUSED.values(), ids=REUSED)
def test_a_newcomer_is_not_erased_with_the_one_before(few, cli, id, address):
    few.office.run()
    cli("student", "erase", "0401", "--yes")
    become(few, 400, id, address, "Nia Vale")
    few.run_and_approve()
    assert doubts(cli) == {id: "erased"} and id not in few.statuses()
    cli("people", "set", id, "--is", "new")
    cli("runs", "prune", "--keep", "0", "--yes")
    few.run_and_approve()
    assert few.send("--yes")[id] == "sent"


def test_an_erased_student_who_only_has_a_new_name_stays_out(few, cli):
    few.office.run()
    cli("student", "erase", "0401", "--yes")
    become(few, 400, *REUSED["both"], "Nia Vale")
    cli("people", "set", "0401", "--is", "same")
    few.office.run()
    assert not doubts(cli) and "0401" not in few.statuses()
    assert not any(b"Nia Vale" in path.read_bytes() for path in Path().glob("gradpath.db*"))


def test_an_older_export_that_is_still_read_does_not_hide_who_changed(few, cli):
    few.office.run()
    cli("student", "opt-out", "0402")
    cli("student", "erase", "0403", "--yes")
    few.office.save(few.students, "old.csv")
    few.students.loc[400:402, "id"] = list("ABC")
    few.enrol(few.students)
    few.prepare(students={"older_files": ["old.csv"]})
    assert doubts(cli).keys() == set("ABC")
    cli("people", "set", "--all", "--is", "same")
    few.run_and_approve()
    few.send("--yes")
    assert {address[0] for address in few.mailbox.received} == {"A", "0"} and not doubts(cli)


def test_a_run_and_a_sending_each_identify_everyone_once(post, cli):
    post.prepare()
    post.office.run()
    cli("casework", "goal", "0401", "Actuary")
    for command in (["run"], ["letters", "send"]):
        identities._identify.cache_clear()
        cli(*command)
        asked = identities._identify.cache_info()
        assert asked.misses == 1 and asked.hits >= 2
