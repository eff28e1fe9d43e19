"""What speed.py times: every command and page, in an order in which each can succeed.

The steps come in scenes. A step needs `SET_UP` and the steps before it in its scene, and no others.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from urllib.parse import quote

from speed_office import MAILED, PASSWORD, Office


@dataclass(frozen=True)
class Step:
    """One thing to do in an office. Without a `name`, it only prepares the way for another."""

    name: str
    ready: Callable
    """Given the office, it looks up what it needs and returns the action that is timed."""
    line: str = ""
    """The command or the address that it covers."""
    is_view: bool = False
    """Whether it only looks at a page, so that its scene can go on if it fails."""


def command(line, name=None, status=0):
    def ready(office):
        return partial(office.command, office.words_of(line), status)

    plain = re.sub(r" \{.*| --format json", "", line)
    return Step(plain if name is None else name, ready, line)


def commands(*lines):
    """A scene for each command."""
    return [[command(line)] for line in lines]


def doing(action, name="", line=""):
    return Step(name, lambda office: partial(action, office), line)


def page(who, path, name=None, form=None, status=200):
    def ready(office):
        address = re.sub(r"\{.*?\}", lambda field: quote(field[0].format_map(office)), path)
        return partial(office.browsers[who].open, address, [status], form)

    return Step(path if name is None else name, ready, path, is_view=form is None)


def post(who, path, **form):
    return page(who, path, f"{path}, posted", form, 303)


def pages(who, *paths):
    """The first view of each page and a later one."""
    return [page(who, path, path + when) for path in paths for when in ("", ", again")]


def wait_for_job(office):
    while office.browsers["staff"].open("/office/work", [200, 303]) == 200:
        pass


PASSWORD_TWICE = {"secret": PASSWORD, "secret-again": PASSWORD}
FIRST_RUN, SECOND_RUN = command("run"), command("run", "run with nothing to learn")
SET_UP = [command("init ."), command("questions --accept"), FIRST_RUN]
HEADLINE = [
    "init .", FIRST_RUN.name, SECOND_RUN.name, "report", "letters show", "letters export --as pdf",
]  # fmt: skip

ON_THE_PAGES = [
    doing(Office.serve, "serve", "serve"),
    *pages("stranger", "/login/student", "/login/adviser", "/link", "/style.css"),
    *pages("stranger", "/unsubscribe/{tokens.stop}"),
    *pages("student", "/in/{tokens.log_in}"),
    post("student", "/in/{tokens.log_in}"),
    *pages("student", "/", "/paths", "/openings", "/record", "/goal", "/stop", "/meeting"),
    post("student", "/meeting", message="On Tuesday?"),
    post("student", "/logout"),
    *pages("staff", "/office/first/{first_token}"),
    post("staff", "/office/first/{first_token}", name="head", **PASSWORD_TWICE),
    *pages("staff", "/advisers/", "/advisers/students", "/advisers/outreach", "/advisers/approve"),
    *pages("staff", "/advisers/students?status=draft&q=a&sort=group"),
    *pages("staff", "/advisers/students?sample=0"),
    *pages("staff", *(f"/advisers/{on}?id={{student}}" for on in ("letter", "evidence", "edit"))),
    *pages("staff", "/office/", "/office/files", "/office/questions", "/office/answers"),
    *pages("staff", "/office/settings", "/office/rules", "/office/careers", "/office/letters"),
    *pages("staff", "/office/send", "/office/accounts", "/office/reports"),
    post("staff", "/office/reports", file="office-report.html"),
    doing(wait_for_job, "/office/work, until a report is made", "/office/work"),
    page("staff", "/office/download?file=office-report.html"),
    command("study set signature 'Yours, the careers desk'", "study set"),
    command("run", "run after a new signature"),
    page("staff", "/advisers/students", "/advisers/students, first after a run"),
    page("staff", "/advisers/students", "/advisers/students, later after a run"),
]
IN_EVERY_OFFICE = [
    [SECOND_RUN],
    *commands("report", "report --public", "report --xlsx", "report report.pdf"),
    *commands("letters list", "letters show {student}", "why {student}", "runs", "people"),
    [command("letters export text", "letters export")],
    [command("letters export pdf --as pdf", "letters export --as pdf")],
    [command("letters export all --as print --group {group}", "letters export --as print --group")],
    *commands("check", "questions", "evaluate", "forecasts", "outreach", "survey", "tree", "rules"),
    *commands("profiles", "analyze rates"),
    ON_THE_PAGES,
    *commands("letters sample", "letters log", "letters note {student} Hello"),
    *commands("letters edit {student} --replace {greeting} --with Hello", "letters hold {student}"),
    [command("casework record {student} contacted"), command("casework undo {student}")],
    [doing(Office.ask_for_meeting), command("casework reply {student} Gladly")],
    *commands("casework requests", "casework list", "casework log"),
    *commands("casework goal {student} Nurse"),
    [
        doing(Office.start_mail),
        command("letters approve {mailed}"),
        command("letters send --yes", f"letters send, {MAILED} letters"),
        command("letters approve {other_student}", ""),
        doing(Office.lose_next_mail),
        command("letters send --yes", "", status=1),
        command("letters resolve {other_student} --sent"),
        command("letters bounced {other_student}"),
    ],
    [command("student opt-out {student}"), command("student opt-in {student}")],
    *commands("student opt-outs", "student export {student}", "passcodes", "backup"),
    *commands("pseudonymize copy", "people set --all --is same", "group {group_column}"),
    [command("columns --format json"), command("columns set {row[column]} --label Label")],
    [command("files --format json"), command("files set {row[file]} --use yes")],
    [
        command("careers offer {group} Teacher"),  # First, since an office may have no other path.
        command("careers --format json"),
        command("careers set {row[path]} --name Work"),
    ],
    *commands("programmes", "programmes set {group} --same-as new"),
    [
        command("outcomes --format json"),
        command("outcomes set {row[wording]} --label 'a job'"),
        command("run", "run after a new label"),
    ],
    [command("study rule welcome --say Welcome", "study rule")],
    *commands("student erase {student} --yes", "retention --months 1 --yes", "runs prune --yes"),
]  # fmt: skip
IN_ONE_OFFICE = [
    *commands("--help", "plugins list", "plugins new mine --kind adviser", "plugins check kmeans"),
    *commands("letters catalog es"),
    [
        command("advisers add deputy"),
        command("advisers set deputy --everyone"),
        command("advisers list"),
        command("advisers remove deputy"),
    ],
    [
        command("demo campus", "demo"),
        command("relations --study campus/study.toml", "relations, on the demo"),
        command("run --classifier spe-tnn --study campus/study.toml", ""),
        command("paths --study campus/study.toml", "paths, on the demo"),
    ],
]  # fmt: skip
"""The scenes that read nothing of the office's, or that need the demo's relations."""
