"""An office whose commands and pages are being timed, with the servers that they need."""

import html
import json
import re
import shlex
import socket
import subprocess
import sys
from contextlib import ExitStack
from functools import cached_property
from http.client import HTTPConnection
from urllib.parse import urlencode, urlsplit

import tomlkit
from aiosmtpd.controller import Controller
from offices import CommandFailed, run_gradpath

import gradpath
from gradpath_plugins.mail.links import Links, Tokens
from gradpath_plugins.office.casework.cases import MEETING_REQUEST

LOOPBACK, PASSWORD = "127.0.0.1", "only for this benchmark"
MAILED = 100
"""How many letters are approved and sent."""


class Office(ExitStack):
    """One pass through an office's folder. Leaving it stops any server that was started.

    A step's words may name any of its attributes, as in `why {student}`.
    """

    def __init__(self, folder):
        super().__init__()
        self.folder, self.browsers = folder, {}
        self.row = {}
        """The first row of the last list that was printed as JSON."""

    def __getitem__(self, name):
        return getattr(self, name)

    def words_of(self, line):
        """A command's words, with its names filled in. `{mailed}` is several words."""
        if "{mailed}" in line:
            line = line.replace("{mailed}", shlex.join(self.students[-MAILED:]))
        return [word.format_map(self) for word in shlex.split(line)]

    def command(self, words, status):
        printed = run_gradpath(self.folder, *words, status=status)
        if words[-2:] == ["--format", "json"]:
            self.row = next(iter(json.loads(printed)), {})

    @cached_property
    def store(self):
        return gradpath.Store(self.folder / "gradpath.db")

    @cached_property
    def statuses(self):
        return [row for row in self.store.run().statuses() if row["status"] == "draft"]

    @property
    def students(self):
        return [row["student"] for row in self.statuses]

    @property
    def student(self):
        return self.students[0]

    @property
    def other_student(self):
        return self.students[1]

    @property
    def group(self):
        return self.store.run().rows("students", self.student)[0]["group"]

    @property
    def group_column(self):
        return gradpath.load_study(self.folder / "study.toml").settings.students.group

    @property
    def greeting(self):
        parts = self.store.run().letter(self.student).parts
        return next(part["lines"][0] for part in parts if part["kind"] == "paragraph")

    @cached_property
    def tokens(self):
        """The secrets of the links in a mail to `student`."""
        tokens = Tokens()
        links = Links(gradpath.Ledger(self.store, "study.toml"))
        links.keep(tokens, self.student, self.statuses[0]["email"] or "")
        return tokens

    def kilobytes_a_letter(self):
        size = sum(file.stat().st_size for file in self.folder.glob("gradpath.db*"))
        return size / 1000 / self.store.run().summary["letters"]

    def ask_for_meeting(self):
        ledger = gradpath.Ledger(self.store, "study.toml", "the student")
        ledger.record(self.student, MEETING_REQUEST, "On Tuesday?")

    def start_mail(self):
        """Start a mail server that keeps nothing, and make it the only one that the study names."""
        with socket.socket() as probe:
            probe.bind((LOOPBACK, 0))
            port = probe.getsockname()[1]
        self.mail = Mail()
        server = Controller(self.mail, hostname=LOOPBACK, port=port)
        server.start()
        self.callback(server.stop)
        study = self.folder / "study.toml"
        keys = tomlkit.parse(study.read_text("utf-8"))
        send = {"host": LOOPBACK, "port": port, "security": "none", "sender": "careers@example.edu"}
        keys.setdefault("letters", {})["send"] = send
        study.write_text(tomlkit.dumps(keys), "utf-8")

    def lose_next_mail(self):
        self.mail.hangs_up = True

    def serve(self):
        """Start `gradpath serve`, and wait until it prints the link to the first account."""
        server = subprocess.Popen(
            [sys.executable, "-m", "gradpath", "serve", "--host", LOOPBACK, "--port", "0"],
            cwd=self.folder, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, encoding="utf-8",
        )  # fmt: skip
        self.enter_context(server)
        self.callback(server.terminate)
        link = next((line for line in server.stdout if "/office/first/" in line), None)
        if link is None:
            raise CommandFailed(f"gradpath serve ended with {server.wait()}.")
        address = urlsplit(link.strip())
        self.first_token = address.path.rpartition("/")[2]
        self.browsers = {who: Browser(address.port) for who in ("stranger", "staff", "student")}


class Mail:
    """The mail server's handler. Hanging up leaves a letter's fate unknown."""

    hangs_up = False

    async def handle_DATA(self, server, session, envelope):
        if self.hangs_up:
            self.hangs_up = False
            server.transport.close()
        return "250 OK"


class Browser:
    """One visitor, who keeps a cookie and the last page's form, and follows no redirect."""

    def __init__(self, port):
        self.port, self.cookie, self.form = port, "", {}

    def open(self, path, statuses=(200,), fields=None):
        """Get a page, or with `fields` post the last page's form to it. Return the status."""
        body = None if fields is None else urlencode(self.form | fields)
        headers = {"Cookie": self.cookie, "Content-Type": "application/x-www-form-urlencoded"}
        connection = HTTPConnection(LOOPBACK, self.port)
        try:
            connection.request("GET" if body is None else "POST", path, body, headers)
            answer = connection.getresponse()
            text = answer.read().decode(errors="replace")
        finally:
            connection.close()
        if answer.status not in statuses:
            raise CommandFailed(f"The page answered {answer.status}.")
        self.cookie = answer.getheader("Set-Cookie", self.cookie).partition(";")[0]
        hidden = re.findall(r'type="hidden" name="([\w-]+)" value="(.*?)"', text)
        self.form = {name: html.unescape(value) for name, value in hidden} or self.form
        return answer.status
