"""Every command works on each released database."""

# ruff: noqa: F811  (pytest finds the imported fixtures by name)

import pytest

from conftest import COMMANDS
from released.offices import either, mailbox, statuses  # noqa: F401  (fixtures)

# In order, since some of them change the database.
STEPS = [
    "check",
    "columns",
    "columns set test --label exam",
    "files",
    "files set students.csv --encoding utf-8",
    "outcomes",
    "outcomes set working --label work",
    "programmes",
    "programmes set Law --same-as new",
    "careers",
    "careers offer Law Solicitor",
    "careers set Solicitor --strike",
    "questions",
    "study set name Careers",
    "study rule welcome --say Welcome",
    "evaluate --classifier logistic",
    "forecasts",
    "outreach",
    "why 0301",
    "why 0310 --evidence",
    "tree",
    "rules --outcome working",
    "profiles --students",
    "analyze model-card",
    "survey",
    "report --xlsx",
    "report old.html --run 1",
    "letters list",
    "letters show 0301",
    "letters show 0301 --sent",
    "letters export out --as html",
    "letters sample --read",
    "letters hold 0310",
    "letters note 0310 Hello",
    "letters approve 0310",
    "letters catalog es",
    "casework record 0310 contacted",
    "casework undo 0310",
    "casework requests",
    "casework goal 0310 Nurse",
    "casework list",
    "casework log",
    "letters log",
    "passcodes 0308",
    "advisers add deputy",
    "advisers set deputy --everyone",
    "advisers list",
    "letters edit 0310",
    "letters edit 0310 --replace Dear --with Hello",
    "advisers remove head",
    "student opt-out 0308",
    "student opt-outs",
    "student opt-in 0308",
    "student export 0307",
    "student erase 0302 --yes",
    "pseudonymize copy",
    "backup",
    "retention --months 1 --yes",
    "people",
    "people set --all --is same",
    "plugins list",
    "plugins new mine --kind adviser",
    "plugins check kmeans",
    "init students.csv --outcome status --study second.toml",
    "run --classifier logistic",
    "runs",
    "runs prune --yes",
]
REFUSALS = {
    "relations": "has no [relations]",
    "paths": "holds no paths",
    "casework reply 0310 Hello": "has made no request",
    "letters resolve 0301 --sent": "status is sent",
    "letters bounced 0310": "no letter of this mailing",
}
# Sending is tested below and the pages in test_every_page.py. `demo` makes its own database.
ELSEWHERE = {"serve", "letters send", "demo"}


def test_no_command_is_left_out():
    tried = {"group"} | {" ".join(step.split()[:n]) for step in [*STEPS, *REFUSALS] for n in (1, 2)}
    assert COMMANDS.keys() - tried == ELSEWHERE


def test_every_command_works(either, cli, monkeypatch):
    pytest.importorskip("flask")
    monkeypatch.setenv("GRADPATH_ADVISER_PASSWORD", "another long password")
    for step, reason in REFUSALS.items():
        assert reason in cli(*step.split(), status=2).err
    for step in STEPS:
        assert cli(*step.split()).out, step
    assert "Groups: 2" in cli("group", "major").err
    now = statuses(cli)
    assert (now["0301"], now["0307"]) == ("sent", "held") and not now.keys() & {"0302", "0309"}


def test_only_the_approved_and_unsent_are_mailed(either, mailbox, cli):
    ids = {"format-1": ["0305", "0306"], "format-2": ["0316", "0318"]}[either]
    for _ in range(2):
        cli("letters", "send", "--yes")
        assert [mail.rcpt_tos for mail in mailbox] == [[f"s{id}@example.edu"] for id in ids]
    if either == "format-2":
        assert b"Welcome Student D315," in mailbox[0].content
