"""The tutorial's commands print what it shows, and the pages have the words that it names."""

import re
import shlex
from pathlib import Path

import pytest

from post_office import free_port

ROOT = Path(__file__).parents[1]
TUTORIAL = (ROOT / "docs/tutorial.md").read_text(encoding="utf-8")


class Inbox(list):
    async def handle_DATA(self, server, session, envelope):
        self.extend(envelope.rcpt_tos)
        return "250 OK"


@pytest.fixture
def server():
    controller = pytest.importorskip("aiosmtpd.controller")
    started = controller.Controller(Inbox(), hostname="localhost", port=free_port())
    started.start()
    yield started
    started.stop()


def test_its_commands_lead_to_sent_letters_reports_and_a_backup(server, cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    printed = ""
    for language, text in re.findall(r"(?ms)^```(\w+)\n(.*?)^```", TUTORIAL):
        for line in text.replace("8025", str(server.port)).splitlines():
            if language == "text":
                assert all(part in printed for part in line.split("...")), line
            elif language == "sh" and line.startswith("cd "):
                monkeypatch.chdir(line.removeprefix("cd "))
            elif line.startswith("gradpath ") and line != "gradpath serve":
                result = cli(*shlex.split(line, comments=True)[1:])
                printed += result.out + result.err
    assert cli("questions", "--format", "json").rows() == []
    cli("letters", "send", "--yes")
    students = [f"s{number}@example.edu" for number in range(1001, 1306) if number != 1002]
    assert server.handler == ["careers@example.edu"] * 3 + students
    assert "careers fair" in cli("letters", "show", "S1001").out
    assert "Publishing" in cli("letters", "show", "S1305").out
    assert "Knowledge rate" in Path("report.html").read_text("utf-8")
    assert Path("public-report.html").exists()
    assert "overwritten" in cli("demo", ".", "--office", status=2).err


def test_the_pages_have_every_link_and_button_that_it_names():
    pages = "".join(path.read_text("utf-8") for path in ROOT.glob("templates/pages/**/*.html"))
    named = set(re.findall(r"\*\*(.+?)\*\*", TUTORIAL)) - {"simulated"}
    assert len(named) > 20 and {words for words in named if f'_("{words}")' not in pages} == set()
