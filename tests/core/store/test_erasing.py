import json
import os
from pathlib import Path

import pytest

import gradpath
from gradpath.cli import documents
from gradpath.learning import learner


@pytest.mark.parametrize(
    "spoil", [lambda key: key + "\n", lambda key: "", lambda key: key[:40], lambda key: key[::-1]]
)
def test_a_key_that_has_changed_stops_runs_and_erasures(office, cli, spoil):
    office.after_a_run()
    cli("student", "erase", "0401", "--yes")
    path = Path("gradpath.db.key")
    key = path.read_text()
    path.write_text(spoil(key))
    for command in (["run"], ["student", "erase", "0402", "--yes"]):
        assert "Restore it" in cli(*command, status=2).err
    path.write_text(key)
    assert sorted(office.letters())[0] == "0402"


def test_a_key_that_cannot_be_written_erases_nobody(office, cli, monkeypatch):
    def no_space(descriptor):
        raise OSError(28, "No space left on device")

    run = office.after_a_run()
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", no_space)
        assert "No space left" in cli("student", "erase", "0401", "--yes", status=2).err
    assert not Path("gradpath.db.key").exists() and run.letter("0401")
    Path("gradpath.db.key").touch()
    assert "Delete it" in cli("student", "erase", "0401", "--yes", status=2).err


def test_an_id_that_means_two_people_is_a_question(post, cli):
    post.prepare()
    post.office.run()
    others = post.students.assign(name="Other " + post.students.id)
    post.office.save(others.assign(email=others.id + "@example.org"), "others.csv")
    Path("other.toml").write_text(
        Path("study.toml").read_text().replace("students.csv", "others.csv")
    )
    Path("copy.toml").write_text(Path("study.toml").read_text())

    def after_a_run(study):
        cli("run", "--study", study)
        return post.statuses("--study", study)

    cli("letters", "hold", "0403")
    assert (after_a_run("other.toml")["0403"], after_a_run("copy.toml")["0403"]) == (
        "draft",
        "held",
    )
    cli("passcodes", "--study", "other.toml")
    question = cli("student", "erase", "0401", "--yes", status=2).err
    assert "Student K400" in question and "Other 0401" in question and "0401" in post.statuses()
    cli("student", "erase", "0401", "--yes", "--this-study")
    cli("student", "erase", "0402", "--yes", "--every-study")
    assert '"passcodes": []' not in cli("student", "export", "0401", "--study", "other.toml").out
    assert [min(after_a_run(f"{name}.toml")) for name in ("study", "copy", "other")] == [
        "0403", "0403", "0401",
    ]  # fmt: skip
    assert "0402" not in post.statuses("--study", "other.toml")
    cli("student", "erase", "0401", "--yes", "--study", "other.toml", "--this-study")
    assert min(after_a_run("other.toml")) == "0403"


def test_an_id_that_means_nobody_is_refused_and_a_graduate_is_found_in_the_file(office, cli):
    office.after_a_run()
    assert "Did you mean '0007'" in cli("student", "erase", "7", "--yes", status=2).err
    assert "nobody was erased" in cli("student", "erase", "9999", "--yes", status=2).err
    assert "No stored run" in cli("student", "erase", "0007", "--yes").out
    assert len(office.load().students.graduates) == 399


def test_a_pseudonymized_copy_and_a_killed_export_are_listed(office, cli, monkeypatch):
    def write_one_and_die(path, *arguments, **options):
        path.write_text("A letter")
        monkeypatch.setattr(gradpath.Ledger, "record_export", None)  # Nothing runs after a kill.
        raise SystemExit(137)

    office.after_a_run()
    cli("pseudonymize", "copy")
    monkeypatch.setattr(documents, "write_whole", write_one_and_die)
    cli("letters", "export", "out", status=137)
    said = cli("student", "erase", "0401", "--yes").out
    assert str(Path("copy").resolve()) in said and str(Path("out").resolve()) in said


def test_erasure_reaches_former_ids_and_sent_copies(post, cli):
    post.students.loc[400, ["id", "name", "email"]] = "OLD-771", "Very Particular", "vp@example.edu"
    post.prepare()
    post.run_and_approve()
    post.send("--yes")
    post.students.loc[400, "id"] = "NEW-882"
    post.prepare()
    post.office.run()
    held = json.loads(cli("student", "export", "NEW-882").out)
    assert [row["student"] for row in held["letters"]] == ["OLD-771", "NEW-882"]
    assert [row["text"] for row in held["deliveries"]] == post.mailbox.texts()[:1]
    cli("student", "erase", "NEW-882", "--yes")
    stored = b"".join(path.read_bytes() for path in Path().glob("gradpath.db*"))
    assert not any(mark in stored for mark in (b"OLD-771", b"NEW-882", b"Very Part", b"vp@example"))


def test_a_run_does_not_bring_back_someone_who_was_erased_while_it_trained(
    office, cli, monkeypatch
):
    office.after_a_run()
    learn = learner.StageLearner.learn

    def erase_and_learn(stage):
        cli("student", "erase", "0401", "--yes")
        learn(stage)

    monkeypatch.setattr(learner.StageLearner, "learn", erase_and_learn)
    run = office.run(fresh=True)
    assert min(letter.student for letter in run.letters()) == "0402" and not run.rows("receipts")


def test_erasure_leaves_namesakes_alone_and_finds_a_name_in_any_case(post, cli):
    post.students.loc[400:404, "name"] = ["Bo Holt", "Bo Holt", "Bo Holt-Lee", "Will", "Al Day"]
    post.prepare()
    post.office.run()
    cli("letters", "edit", "0402", "--replace", "Dear", "--with", "Hello")
    cli("letters", "note", "0402", "Bo Holt came in")
    cli("letters", "note", "0405", "BO HOLT, bo  holt, 0401@EXAMPLE.edu; Will will ask Bo Holt-Lee")
    cli("student", "erase", "0401", "--yes")
    cli("student", "erase", "0404", "--yes")
    assert "Bo Holt came in" in cli("letters", "log", "0402").out
    notes = [row["detail"] for row in cli("letters", "log", "0405", "--format", "json").rows()]
    assert notes == ["(erased), (erased), (erased); (erased) will ask Bo Holt-Lee"]
    post.run_and_approve()
    post.send("--yes")
    assert post.mailbox.received[0] == "0402@example.edu"
    assert "Hello Bo Holt," in post.mailbox.texts()[0]
