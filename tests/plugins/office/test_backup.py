import os
import re
import shlex
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import gradpath
from gradpath.store.backups import back_up

DOCS = (Path(__file__).parents[3] / "docs/operations.md").read_text(encoding="utf-8")


def restore(folder):
    for path in Path().glob("gradpath.db*"):
        path.unlink()
    shutil.copytree(folder, ".", dirs_exist_ok=True)


def test_a_backup_has_what_an_open_database_holds_only_in_its_log(office, cli):
    office.after_a_run()
    cli("student", "erase", "0402", "--yes")
    with closing(sqlite3.connect("gradpath.db")) as pages:
        cursor = pages.execute("SELECT * FROM findings")
        cursor.fetchone()
        cli("letters", "hold", "0401")
        with closing(sqlite3.connect("gradpath.db")) as writer:
            writer.execute("DELETE FROM reviews")  # It is never committed.
            back_up(gradpath.Store(Path("gradpath.db")).file, Path("during"), [])
        cli("backup")
        assert Path("gradpath.db-wal").stat().st_size
        cursor.close()
    (folder,) = Path("backups").iterdir()
    assert {path.name for path in folder.iterdir()} == {
        "gradpath.db",
        "gradpath.db.key",
        "study.toml",
    }
    assert not any(path.stat().st_mode & 0o077 for path in [folder, *folder.iterdir()])
    assert str(folder.resolve()) in cli("student", "erase", "0403", "--yes").out
    for copy in (folder, "during"):
        restore(copy)
        statuses = {row["student"]: row["status"] for row in office.run().statuses()}
        assert [statuses.get(f"040{n}") for n in (1, 2, 3)] == ["held", None, "draft"]


def test_a_backup_is_whole_or_absent_and_replaces_nothing(office, cli, monkeypatch):
    def no_space(descriptor):
        raise OSError(28, "No space left on device")

    assert "There is no gradpath.db" in cli("backup", status=2).err
    office.after_a_run()
    cli("student", "erase", "0402", "--yes")
    before = sorted(Path().rglob("*"))
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", no_space)
        assert "No space left" in cli("backup", "copy", status=2).err
    assert "left alone" in cli("backup", "students.csv", status=2).err
    assert sorted(Path().rglob("*")) == before
    cli("backup")
    cli("backup")
    assert len(list(Path("backups").iterdir())) == 2
    Path("gradpath.db.key").unlink()
    assert "Restore it" in cli("backup", "copy", status=2).err and not Path("copy").exists()


def test_init_takes_no_backup_for_an_export(office, cli):
    office.after_a_run()
    Path("study.toml").unlink()
    cli("init", ".")
    before = cli("files").out, Path("study.toml").read_text()
    for name in ([], ["students 2030.zip"], ["graduates.parquet"]):
        cli("backup", *name)
    cli("init", ".")
    assert (cli("files").out, Path("study.toml").read_text()) == before
    assert "backups/" in Path(".gitignore").read_text()


def test_restoring_as_the_docs_say_mails_nobody_twice(post, cli):
    post.prepare()
    post.office.run()
    cli("backup", "copy")
    cli("letters", "approve", "--all")
    post.mailbox.at = {("data", "0403@example.edu"): "550 5.4.5 Daily limit"}
    post.send("--yes", status=1)
    assert post.mailbox.received == ["0401@example.edu", "0402@example.edu"]
    restore("copy")
    cli("letters", "approve", "--all")
    post.send("--yes", status=2)
    assert "letters resolve" in post.said
    cli("letters", "resolve", "0401", "nobody@example.edu", "--sent", status=2)
    assert post.statuses()["0401"] == "approved"
    (steps,) = re.findall(r"(?s)```console\n([^`]*--fresh-start[^`]*)```", DOCS)
    for line in steps.splitlines():
        cli(*shlex.split(line, comments=True)[1:])
    assert post.each_arrived_once()


def test_the_version_is_printed(cli):
    assert cli("--version").out == f"gradpath {gradpath.__version__}\n"
