"""What students and runs have in common is stored once, and goes when the last of them does."""

import json
import pickle
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

import gradpath
from gradpath import pipeline, stage_writer
from gradpath.store import sharing
from gradpath.store.recording import records_of
from gradpath.store.run_rows import FindingRow, LetterRow, RunRows
from gradpath.store.run_views import RUN_VIEWS

SHARED = ["shared_texts", "shared_letters", "shared_findings"]
SAYS_A_FRUIT = """
import gradpath, pathlib
FRUIT = gradpath.Artifact("fruit", writer="fruit", personal=True)
FRUITS = {"0401": "quince", "0402": "medlar", "0403": "medlar"}
class Fruit:
    def learn(self, run):
        return {FRUIT: {id: [f"noted {f}", "ripe"] for id, f in FRUITS.items()
                        if id in run.students.current}}
    def advise(self, run):
        for id in run.read(FRUIT):
            f = FRUITS[id]
            yield gradpath.Finding(id, f"fruit: {f}", "fruit.txt", {"fruit": f},
                                   evidence={"seen": f}, reason=f"They like {f}.")
@gradpath.hookimpl
def gradpath_analyses(): return {"fruit": Fruit}
@gradpath.hookimpl
def gradpath_advisers(): return {"fruit": Fruit}
@gradpath.hookimpl
def gradpath_templates(): return pathlib.Path(__file__).parent / "words"
"""


def sql(statement, *values):
    """The answer that a client with none of gradpath's code gets."""
    with closing(sqlite3.connect("gradpath.db")) as db:
        db.execute("PRAGMA trusted_schema = OFF")
        return db.execute(statement, values).fetchall()


def shared_counts():
    return [sql(f"SELECT count(*) FROM {table}")[0][0] for table in SHARED]


def rows_but(student):
    return {
        view: sql(f"SELECT * FROM {view} WHERE student != ? ORDER BY 1, 2, 3", student)
        for view in ("letters", "findings", "notes", "forecasts")
    }


def is_in_the_file(word):
    return any(word.encode() in path.read_bytes() for path in Path().glob("gradpath.db*"))


@pytest.fixture
def orchard(office):
    office.write("words/fruit.txt", "Try a {{ fruit }}.")
    office.plugin(SAYS_A_FRUIT, "fruit")
    return office


def test_the_same_letters_on_another_day_share_everything(office, monkeypatch):
    monkeypatch.setenv("GRADPATH_TODAY", "2027-03-09")
    first, counts = office.letters(), shared_counts()
    monkeypatch.setenv("GRADPATH_TODAY", "2027-03-10")
    second = office.letters()
    assert shared_counts() == counts
    assert "9 March" in first["0401"]
    assert second == {id: text.replace("9 March", "10 March") for id, text in first.items()}
    assert dict(sql("SELECT student, text FROM letters WHERE run = 1")) == first
    assert dict(sql("SELECT student, text FROM letters WHERE run = 2")) == second
    said = [row[3:] for row in sql("SELECT * FROM findings WHERE run = 1")]
    assert counts[2] == len(set(said)) < len(said)


def test_an_erased_students_words_go_and_those_that_another_shares_stay(orchard, cli):
    orchard.run()
    orchard.run()
    others, learnt = rows_but("0401"), sql("SELECT * FROM artifacts")
    assert is_in_the_file("quince")
    cli("student", "erase", "0401", "--yes")
    assert not is_in_the_file("quince")
    assert (rows_but(""), sql("SELECT * FROM artifacts")) == (others, learnt)
    others = rows_but("0402")
    cli("student", "erase", "0402", "--yes")
    assert rows_but("") == others and "Try a medlar." in cli("letters", "show", "0403").out
    cli("student", "erase", "0403", "--yes")
    assert not is_in_the_file("medlar")


def test_someone_erased_during_a_run_leaves_no_words_in_it(orchard, cli, monkeypatch):
    def erase_then_record(*arguments):
        cli("student", "erase", "0401", "--yes")
        return records_of(*arguments)

    orchard.run()
    monkeypatch.setattr(pipeline, "records_of", erase_then_record)
    assert "0401" not in orchard.letters()
    assert not is_in_the_file("quince") and is_in_the_file("medlar")


def test_erasing_a_graduate_leaves_nothing_of_the_receipts(office, cli):
    (receipt,) = office.after_a_run().rows("receipts")
    cli("student", "erase", "0001", "--yes")
    assert not sql("SELECT * FROM receipts")
    assert not is_in_the_file(receipt["content"]["model_key"])


def test_an_edit_changes_one_letter_of_one_run_and_is_erased_with_its_student(orchard, cli):
    before = orchard.run().letter("0402").text
    run, others = orchard.run(), rows_but("0402")
    ledger = gradpath.Ledger(run.store, "study.toml")
    (number,) = [row["number"] for row in ledger.sentences("0402") if "medlar" in row["text"]]
    for words in ("Try a damson.", "Try a greengage."):
        ledger.edit("0402", ledger.status("0402")["fingerprint"], {number: words})
    texts = sql("SELECT text FROM letters WHERE student = '0402' ORDER BY run")
    assert texts == [(before,), (before.replace("medlar", "greengage"),)]
    assert rows_but("0402") == others
    cli("student", "erase", "0402", "--yes")
    assert not is_in_the_file("damson") and not is_in_the_file("greengage")


def test_pruning_frees_what_only_the_pruned_runs_used(orchard, cli):
    orchard.run()
    orchard.write("fruit.py", SAYS_A_FRUIT.replace("quince", "persimmon"))
    orchard.run(classifier="c45")
    kept = {view: set(sql(f"SELECT * FROM {view} WHERE run = 2")) for view in RUN_VIEWS}
    cli("runs", "prune", "--yes")
    assert {view: set(sql(f"SELECT * FROM {view}")) for view in RUN_VIEWS} == kept
    assert not is_in_the_file("quince")
    cli("runs", "prune", "--keep", "0", "--yes")
    assert shared_counts() == [0, 0, 0]


def test_an_export_has_the_students_own_words_and_no_ids_of_shared_rows(orchard, cli):
    orchard.run()
    held = cli("student", "export", "0402").rows()
    for view in ("letters", "findings", "notes"):
        assert "medlar" in json.dumps(held[view])
    assert "quince" not in json.dumps(held) and not [name for name in held if "stored_" in name]


@pytest.mark.parametrize("hash_of", [sharing.zlib.crc32, lambda content: 0])
def test_any_text_comes_back_as_it_went_in(office, monkeypatch, hash_of):
    odd = ['\n\n\n\n}, {", "], [, "', "\x01 9 March\n\n9 March\n", "9 March 同学 9 March", "[1]"]
    parts = json.dumps([{"kind": "date", "lines": ["9 March"]}, {"lines": odd}])
    rows = RunRows()
    for number, text in enumerate(odd):
        id = f"040{number + 1}"
        rows.letters.append(LetterRow(id, "same", "Subject", parts, text, "same"))
        said = FindingRow("a", "t", "steps", "t.txt", None, None, None, text, text, "", None, None)
        rows.findings[id], rows.notes[id] = [said, said], {f'a "{text}"': text, "b": "1"}
        rows.artifacts[text] = text
    monkeypatch.setattr(sharing.zlib, "crc32", hash_of)
    with office.after_a_run().store.file.writing() as db:
        for table in ("letters", "notes", "forecasts", "artifacts", "receipts"):
            db.execute(f"DELETE FROM stored_{table}")
        rows.insert(db, 1)
        sharing.forget_receipts(db)
    with gradpath.Store(Path("gradpath.db")).file.opened() as db:
        assert RunRows.of({view: db.query(f"SELECT * FROM {view}") for view in RUN_VIEWS}) == rows


def test_batches_of_a_stage_that_were_pickled_store_what_the_whole_does(office, monkeypatch):
    def pickled(work, *_, **__):
        batches.append(work)
        return lambda: pickle.loads(pickle.dumps(work()))

    whole, batches = office.run(), []
    changes = {"_WORTH_A_BATCH": 25, "workers": lambda: 3, "can_fork": lambda: True}
    for name, value in (changes | {"in_background": pickled}).items():
        monkeypatch.setattr(stage_writer, name, value)
    batched = office.run(db="batched.db")
    assert len(batches) == 3 and batched.summary == whole.summary
    for view in ("students", *RUN_VIEWS):
        assert batched.rows(view) == whole.rows(view) != []
