"""The office's pages: the first account, each task, and the jobs that do the work."""

import json
import os
import re
import sqlite3
import subprocess
import sys
import tomllib
from contextlib import closing
from pathlib import Path

import pytest

pytest.importorskip("flask")
import gradpath
from first_year import EXPORTS, ODD_WORDING, Manager, graduates, roster
from gradpath_plugins.setup.giving_roles import ROLES
from gradpath_plugins.setup.questions import topics
from gradpath_plugins.setup.questions.question import Topic
from gradpath_plugins.web.app import create_app
from gradpath_plugins.web.office import messages, worker
from gradpath_plugins.web.office.command import Command
from gradpath_plugins.web.office.jobs import Job, Jobs
from workplace import PASSWORD, hidden_fields, submit

SECRETS = {"secret": PASSWORD, "secret-again": PASSWORD}


def study():
    return tomllib.loads(Path("study.toml").read_text("utf-8"))


@pytest.fixture
def begun(manager, cli):
    """A manager who has added the exports."""
    manager.upload(EXPORTS)
    cli("study", "set", "model.classifier", "logistic")
    return manager


@pytest.fixture
def chief(place, manager, monkeypatch):
    """A manager of the office that has its 70 letters."""
    monkeypatch.chdir(place.folder)
    return Manager(place.start())


def test_serve_in_an_empty_folder_prints_a_link_only_while_there_is_no_account(
    tmp_path, monkeypatch, cli
):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("waitress.server.BaseWSGIServer.run", lambda server: server.close())
    first, second = (
        re.findall(r"/office/first/\S{43}", cli("serve", "--port", "0").out) for _ in "12"
    )
    assert len(first) == 1 and first != second
    monkeypatch.setenv("GRADPATH_ADVISER_PASSWORD", PASSWORD)
    cli("advisers", "add", "head")
    said = cli("serve", "--port", "0")
    assert "/first/" not in said.out and "--office" in said.err


def test_the_first_link_works_once(tmp_path):
    app = create_app(tmp_path / "study.toml")
    site, client, late = app.extensions["site"], app.test_client(), app.test_client()
    link = f"/office/first/{site.first_token}"
    form = hidden_fields(late.get(link)) | SECRETS | {"name": "Late"}
    assert late.post("/office/first/guessed", data=form).status_code == 410
    assert "same password" in submit(client, link, name="Dana", secret=PASSWORD).text
    assert submit(client, link, name="Dana", **SECRETS).location == "/office/"
    assert client.get("/advisers/").location == "/office/"
    assert late.post(link, data=form).status_code == 410
    assert site.credentials.staff() == ["Dana"] and site.credentials.account("Dana").office
    site.credentials.remove_staff("Dana")
    assert late.get(link).status_code == 410


def test_a_mistyped_study_does_not_start_a_second_office(place, cli):
    assert "no real run" in cli("serve", "--port", "0", "--study", "typo.toml", status=2).err


def test_before_the_first_letters_an_adviser_is_told_so(manager):
    manager.post("accounts", name="Osei", right="everyone", **SECRETS)
    submit(client := manager.app.test_client(), "/login/adviser", name="Osei", secret=PASSWORD)
    assert "There are no letters yet" in client.get("/advisers/").text
    assert client.get("/office/").status_code == 403


def test_questions_show_counts_and_an_answer_can_be_changed(begun, cli):
    assert "Rows: 10" in begun.read("questions?topic=kind")
    begun.post("questions?topic=kind", None, 200)
    assert ODD_WORDING not in study()["outcome"]["kinds"]
    begun.answer("questions?topic=kind", "study", ODD_WORDING)
    assert study()["outcome"]["kinds"][ODD_WORDING] == "study" and not Path("elsewhere").exists()
    assert re.search(r"Employed</td><td[^>]*>60<", begun.read("questions"))
    assert "no questions to answer" in begun.answer("questions", "respondents")
    assert cli("questions", "--format", "json").rows() == []
    begun.answer("answers?topic=kind", "not seeking", ODD_WORDING)
    begun.answer("answers?topic=coverage", "class")
    begun.answer("answers?topic=role", "employer", "Job Title")
    (survey,) = study()["outcome"]["files"].values()
    assert (survey["covers"], survey["employer"], survey.get("job")) == ("class", "Job Title", None)
    assert study()["outcome"]["kinds"][ODD_WORDING] == "not seeking"


def test_every_question_and_choice_has_plain_words():
    environment = gradpath.Templates(gradpath.Plugins()).environment
    words = environment.get_template("pages/office/_asking.html").module
    found = [topic for topic in vars(topics).values() if isinstance(topic, Topic)]
    bare = [topic.name for topic in found if words.heading(topic.name) == topic.name]
    choices = [(topic.name, value) for topic in found for value in topic.choices]
    bare += [
        pair for pair in [*choices, *(("role", r) for r in ROLES)] if words.choice(*pair) == pair[1]
    ]
    assert len(found) > 20 and bare == []


def test_questions_that_stop_sending_are_answered_here(begun, cli, move_to):
    cli("questions", "--accept")
    cli("run")
    move_to("2027-03-01")
    begun.upload({"students.csv": roster().replace(b"Pat Samplea,s0", b"Kim Other,kim")})
    assert "Kim Other" in begun.read("questions?topic=people")
    begun.answer("questions?topic=people", "new")
    assert "June" in begun.read("questions?topic=leaves")
    begun.answer("questions?topic=leaves", "5")
    assert study()["study"]["leaves"] == 5 and cli("people", "--format", "json").rows() == []
    assert ("Dana", "new person") in [(e["who"], e["action"]) for e in begun.site.ledger().events()]


def test_settings_take_only_their_own_keys_and_refuse_an_old_tab(begun):
    old, typed = begun.form("settings"), {"name": "Careers", "language": "en"}
    assert "Enter an email address" in begun.post("settings", None, 400, **typed)
    begun.post("settings", None, 400, name="x", contact="x", language="../../x")
    more = {"letters.send.host": "x", "key": "letters.templates", "signature": "--study=x\nDana"}
    said = begun.post("settings", contact="c@example.edu", **typed, **more)
    assert study()["letters"] == {"signature": "--study=x\nDana"} and "c@example.edu" in said
    said = begun.post("settings", old, 409, contact="old@example.edu", **typed)
    assert "reach you: c@example.edu." in said and study()["study"]["contact"] == "c@example.edu"


def test_rules_and_lines_of_work_reach_the_letters(begun, cli):
    said = begun.post("rules", name="fair", say="Hello {{ nonsense }}")
    assert "no field 'nonsense'" in said and "Hello {{ nonsense }}</textarea>" in said
    assert not Path("rules.toml").exists() and "rules.toml" not in said
    assert "get it: 6." in begun.post("rules", name="fair", say="Come along.", programme="Law")
    begun.post("rules", name="all", say="Good luck.")
    assert "name is taken" in begun.post("rules", None, 400, name="all", say="Other words.")
    begun.post("rules?rule=fair", say="Come to the fair.", who="same")
    begun.post("rules?rule=all", action="remove")
    begun.post("careers?path=Nurse", name="Patient care", use="keep")
    begun.post("careers?programme=Law", paths="Policy work\r\n\r\n--db=x")
    line = "Paralegal"
    begun.post(f"careers?path={line}", name=line, use="some", programme="Law")
    assert study()["careers"]["struck"] == {line: ["Law"]}
    assert study()["paths"] == {"Law": ["Policy work", "--db=x"]}
    old = begun.form("letters")
    assert "Dear Pat" in begun.post("letters")
    law, nursing = (cli("letters", "show", id).out for id in ("S100", "S101"))
    assert "Come to the fair." in law and "Policy work" in law and line not in law
    assert "Patient care" in nursing and "the fair" not in nursing and "luck" not in law + nursing
    begun.post("letters", old, 409)
    assert len(begun.site.store.runs()) == 1


def test_a_rule_can_rest_on_a_column(chief, place):
    test = {"name": "high", "say": "Well done.", "column": "maths", "comparison": "at least"}
    assert "Enter a number" in chief.post("rules", None, 400, value="high", **test)
    chief.post("rules", None, 400, value="1", **test | {"column": "status"})
    current = place.students[place.students.status.isna()]
    said = chief.post("rules", value="60,5", **test)
    assert f"get it: {(current.maths >= 60.5).sum()}." in said and "Do again" in chief.read()


def test_the_pages_read_anew_only_when_a_file_changes_wherever_it_lies(chief, place, monkeypatch):
    Path("registry").mkdir()
    file = Path("students.csv").rename("registry/students.csv")
    text = Path("study.toml").read_text("utf-8")
    Path("study.toml").write_text(text.replace('"students.csv"', f'"{file.as_posix()}"'), "utf-8")
    assert "Astronomy" not in chief.read("rules")
    with monkeypatch.context() as patch:
        patch.setattr(gradpath, "load_dataset", lambda *_, **__: pytest.fail("Read again."))
        assert all(map(chief.read, ["", "questions", "answers", "careers"]))
    place.students.assign(major="Astronomy").to_csv(file, index=False)
    assert "Astronomy" in chief.read("rules")


def test_sending_shows_what_was_refused_and_names_no_server(post, place, chief):
    assert "Email is not set up yet" in chief.read("send")
    send = {"host": "127.0.0.1", "port": post.port, "user": "office", "ca_file": "ca.pem"}
    place.study(letters={"send": send})
    place.approve("01200", "01201")
    assert "a student’s address" in chief.post("send", None, 400, address="s01200@example.edu")
    assert "test has been sent" in chief.post("send", address="me@example.edu")
    assert set(post.mailbox.received) == {"me@example.edu"} and "Do again" not in chief.read()
    post.mailbox.clear()
    old = chief.form("send")
    place.approve("01202")
    assert "was “2”, and is now “3”" in chief.post("send", old, 409, action="send")
    assert post.mailbox.received == []
    post.mailbox.at["rcpt", "s01201@example.edu"] = "550 5.1.1 Unknown at mx.mail.example.edu"
    post.mailbox.at["data", "s01202@example.edu"] = "drop"
    said = chief.post("send", action="send")
    assert "550 5.1.1 Unknown" in said and "may or may not have arrived" in said
    assert "mx.mail" not in said and "127.0.0.1" not in said
    chief.post("send", arrived="01202")
    assert [place.status(id) for id in ("01200", "01201", "01202")] == ["sent", "approved", "sent"]
    assert place.actions("01200")[-1][:2] == ("Dana", "sent")


def test_downloads_are_what_the_commands_make_and_are_not_kept(begun, cli):
    cli("outcomes", "set", "--kind", "no answer", "--", ODD_WORDING)
    begun.post("reports", file="not-answered.csv")
    listed = begun.client.get("/office/download?file=not-answered.csv").data.decode("utf-8-sig")
    assert listed == cli("survey", "--format", "csv").out and len(listed.splitlines()) == 11
    cli("outcomes", "set", "--kind", "study", "--", ODD_WORDING)
    assert "name no graduate who has not answered" in begun.post("reports", file="not-answered.csv")
    begun.post("reports", None, 400, file="../study.toml")
    begun.post("reports", None, 400, file="office-report.html", **{"office-class": "--db"})
    begun.post("reports", file="office-report.html", **{"office-class": "2025"})
    chosen = begun.client.get("/office/download?file=office-report.html").text
    assert "class of 2025" in chosen and "the latest whose" not in chosen
    assert "download is ready" in begun.post("reports", file="public-report.html")
    got = begun.client.get("/office/download?file=public-report.html")
    cli("report", "report.html", "--public")
    assert got.data == Path("report.html").read_bytes()
    assert got.headers["Content-Disposition"].startswith("attachment")
    assert "no longer kept" in begun.read("download?file=../../study.toml")
    os.utime(".study.toml.work/job.json", (0, 0))
    assert "no longer kept" in begun.read("download?file=public-report.html")
    assert list(Path(".study.toml.work/output").iterdir()) == []


def test_a_public_report_says_when_it_repeats_earlier_figures_and_can_count_anew(begun, cli):
    def public(**fields):
        said = begun.post("reports", file="public-report.html", **fields)
        return said, begun.client.get("/office/download?file=public-report.html").text

    cli("outcomes", "set", "--kind", "study", "--", ODD_WORDING)
    said, first = public()
    assert "no knowledge rate" in said
    begun.post("reports", None, 400, action="sizes", **{"size-0": "many"})
    begun.post("reports", action="sizes", **{"size-0": "1,200"})
    assert study()["outcome"]["class_sizes"] == {"2025": 1200}
    begun.upload({"graduates.csv": graduates(size=96)})
    said, repeated = public()
    assert "is shown as in the public report" in said and "--afresh" not in said
    assert "no knowledge rate" not in said
    said, anew = public(afresh="1")
    assert "Publish only one of the two" in said and anew not in (first, repeated)


def test_accounts_are_managed_without_locking_the_office_out(chief, cli):
    new, credentials = {"name": "Osei", "right": "limited"} | SECRETS, chief.site.credentials
    assert "Choose whose students" in (said := chief.post("accounts", None, 400, **new))
    assert PASSWORD not in said
    chief.post("accounts", caseload="Dr Other", **new)
    assert vars(credentials.account("Osei")) == {
        "name": "Osei", "caseload": "Dr Other", "limited": True, "office": False,
    }  # fmt: skip
    stored = credentials.stored_hash("adviser", "head")
    chief.post("accounts", None, 400, **new | {"name": "head", "right": "everyone"})
    chief.post("accounts?name=head", right="office")
    assert (
        credentials.account("head").office and credentials.stored_hash("adviser", "head") == stored
    )
    chief.post("accounts?name=Dana", None, 400, action="remove")
    chief.post("accounts?name=Dana", None, 400, right="everyone")
    assert "cannot be limited" in cli("advisers", "set", "Osei", "--office", status=2).err
    chief.post("accounts?name=Osei", action="remove")
    assert "Osei" not in credentials.staff() and credentials.account("Dana").office
    assert PASSWORD not in chief.post("accounts", {"csrf_token": "old"}, 400, **new)


def test_a_table_on_a_server_is_shown_without_its_address(chief, place):
    with closing(sqlite3.connect("Quince.sqlite")) as db:
        place.students.to_sql("people", db, index=False)
    place.study(students={"path": "sqlite:///Quince.sqlite", "table": "people"})
    seen = "".join(map(chief.read, ["", "files", "questions", "answers", "answers?topic=role"]))
    assert "another system" in seen and "Quince" not in seen
    Path("Quince.sqlite").unlink()
    place.study(students={"path": "sqlite:///Quince.sqlite", "table": "others"})
    assert "Quince" not in chief.client.get("/office/files").text


def test_a_message_loses_its_paths_servers_secrets_and_commands(place, monkeypatch):
    monkeypatch.setenv("GRADPATH_SMTP_PASSWORD", "hunter2")
    place.study(letters={"send": {"host": "relay", "user": "box7"}})
    text = (
        f"Error: {place.folder}/study.toml: letters.send: relay:587 refused box7 with hunter2. "
        "Check --host.\n/srv/data/a.2025.csv and postgresql://u:p@db/x failed. Run `gradpath run`."
    )
    said = messages.plain(text, Path("study.toml"), Path("x.db"), gradpath.load_study("study.toml"))
    assert said == ["Letters.send: … refused … with ….", "A.2025.csv and … failed."]


def test_a_job_is_seen_by_any_server_and_nobody_starts_a_second(place):
    first, second = Manager(place.start()), Manager(place.start(), "Lee")
    form = second.form("letters")
    first.post("letters", None, 303, False)
    assert "other work is under way" in second.post("letters", form, 409)
    assert "Step " in second.read("work?still=1") and "Started by Dana" in second.read()
    jobs = Jobs(Path("study.toml"), Path("gradpath.db"))
    about = {"task": "run", "who": "Lee", "back": "/", "onward": "/", "typed": {}}
    assert jobs.start([Command("run")], jobs.last(), **about) is None
    assert jobs.wait(120).status == 0 and jobs.last().progress == {"phase": "storing"}
    assert jobs.start([Command("run")], None, **about) is None
    assert "letters are written" in Manager(place.start()).read("work")
    assert len(place.site.store.runs()) == 2


@pytest.mark.parametrize(
    ("commands", "shown"),
    [(1, ["Step 2 of 3: Working out what each table", "Done: 3 of 16"]), (5, ["Done: 0 of 5"])],
)
def test_the_page_of_a_job_shows_how_far_setting_up_has_got(chief, monkeypatch, commands, shown):
    progress = {"phase": "recognising", "done": 3, "total": 16}
    job = Job(
        number=1, task="files", who="Lee", started="2027-01-01T09:00:00+00:00", back="/",
        onward="/", typed={}, total=commands, is_running=True, progress=progress,
    )  # fmt: skip
    monkeypatch.setattr(Jobs, "last", lambda _: job)
    page = chief.read("work?still=1")
    assert all(words in page for words in shown) and ("Step " in page) == (commands == 1)


@pytest.mark.skipif(os.name != "posix", reason="It ends a group of processes")
def test_a_job_outlives_the_server_that_started_it(place):
    server = """if True:
        import os, pathlib, signal
        from gradpath_plugins.web.office.jobs import Command, Jobs
        jobs = Jobs(pathlib.Path("study.toml"), pathlib.Path("gradpath.db"))
        command = Command("study set", ["name", "Still here"])
        jobs.start([command], None, task="x", who="Lee", back="/", onward="/", typed={})
        os.killpg(0, signal.SIGKILL)"""
    assert subprocess.run([sys.executable, "-c", server], start_new_session=True).returncode == -9
    assert Jobs(Path("study.toml"), Path("gradpath.db")).wait(120).status == 0
    assert study()["study"]["name"] == "Still here"


def test_a_job_that_was_killed_says_so_and_frees_the_office(chief, place):
    chief.post("settings", name="Careers", contact="c@example.edu", language="en")
    folder = Path(".study.toml.work")
    record = worker.read(folder / worker.RECORD) | {"task": "run", "number": 2, "status": None}
    order = json.dumps({"record": record | {"typed": {}}, "commands": [["run"]]})
    words = [sys.executable, "-m", worker.__name__, str(folder)]
    with subprocess.Popen(words, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as job:
        job.stdin.write(order)
        job.stdin.close()
        assert job.stdout.readline() == "begun\n" and worker.is_locked(folder)
        job.kill()
    assert "The work was cut off" in chief.read()
    assert "letters are written" in chief.post("letters")
