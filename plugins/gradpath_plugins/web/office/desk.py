"""What an office's page is given: the study as it stands, and the way to change it by a command."""

import datetime
import tomllib
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

from flask import abort, current_app, g, request

import gradpath
from gradpath import cli
from gradpath_plugins.setup.outputs import is_written_by_us
from gradpath_plugins.sources.files.formats import is_table
from gradpath_plugins.web import forms
from gradpath_plugins.web.office import messages, uploads
from gradpath_plugins.web.office.command import Command
from gradpath_plugins.web.office.jobs import Job, Jobs
from gradpath_plugins.web.office.snapshot import Snapshot, Snapshots
from gradpath_plugins.web.site import current_site, go_to

_OF_EVERY_FORM = ("csrf_token", "seen")


class Desk:
    """The office's side of one request, for an account that has the right to it."""

    def __init__(self) -> None:
        self.site = site = current_site()
        self.account = site.credentials.account(g.login.name)
        if not self.account.office:
            abort(403)
        if site.study_path.name != site.study or (site.has_run and not site.study_path.is_file()):
            abort(404)  # The pages were started from a database alone.
        self.jobs = Jobs(site.study_path, site.store.path)
        self.job = self.jobs.last()
        self.ledger = site.ledger(self.account.name)
        self.problems: dict[str, str] = {}
        """What is wrong with the posted form: by field, the name of a message."""

    def show(self, page: gradpath.Page) -> Any:
        """Answer with a page, or with what keeps it from being drawn."""
        try:
            self.site.read_study()
            return page.view(self)
        except gradpath.GradpathError as error:
            cli.note(f"Error: {error}")
            return self.page("stopped", fault=self.plain(str(error))), 503

    @property
    def study(self) -> gradpath.Study | None:
        return self.site.loaded

    @cached_property
    def run(self) -> gradpath.StoredRun | None:
        return self.ledger.run if self.site.has_run else None

    @cached_property
    def snapshot(self) -> Snapshot | None:
        """The study as it stands, or None before there is one."""
        if self.study is None:
            return None
        # Who is in doubt is in the database and not in the files, and a run or an answer moves it.
        answered = self.job and self.job.task == "answer" and (self.job.number, self.job.status)
        key = self._setup, self.run and self.run.id, answered, gradpath.today()
        snapshots: Snapshots = current_app.extensions.setdefault("snapshots", Snapshots())
        return snapshots.of(self.study.path, self.site.store.path, key)

    @property
    def dataset(self) -> gradpath.Dataset | None:
        return self.snapshot.dataset if self.snapshot else None

    @cached_property
    def exports_folder(self) -> Path:
        folder = self.site.study_path.parent
        stated = self.study and self.study.settings.setup.get("exports")
        return folder / stated if stated and (folder / stated).is_dir() else folder

    @cached_property
    def tables(self) -> list[Path]:
        """The files of the folder of exports that may be tables."""
        return [
            file
            for file in sorted(self.exports_folder.iterdir())
            if is_table(file.name) or file.suffix.lower() in (*uploads.SUFFIXES, ".zip")
            if file.is_file() and file.name[0] != "." and not is_written_by_us(file)
        ]

    @property
    def is_run_behind(self) -> bool:
        """Whether the study or one of its files has changed since the letters were written."""
        if self.run is None or self.study is None:
            return False
        shift = gradpath.helpers.moment() - datetime.datetime.now(datetime.UTC)
        finished = datetime.datetime.fromisoformat(self.run.record["finished"]) - shift
        later = [f for f in self._inputs if int(f.stat().st_mtime) > finished.timestamp() + 0.5]
        if later == [self.site.study_path]:
            return _for_letters(self.study.text) != _for_letters(self.run.record["study_text"])
        return bool(later)

    def accepts(self, state: forms.State | None = None) -> bool:
        """Whether a form was posted that was drawn from the present set-up and this state."""
        return forms.accepts({"setup": self._setup, **(state or {})}) and self.is_free

    @property
    def is_free(self) -> bool:
        """Whether no job is running. A form that is posted meanwhile is refused."""
        if self.job and self.job.is_running and request.method == "POST":
            self.problems[""] = "busy"
        return not (self.job and self.job.is_running)

    def start(self, task: str, commands: Sequence[Command], onward: str = "") -> Any:
        """Run commands as a job, and lead to the page that follows its progress."""
        query = urlencode({k: v for k, v in request.args.items() if k not in ("job", "done")})
        back = request.path + f"?{query}" * bool(query)
        if not commands:
            return go_to(with_query(onward or back, "done=nothing"))
        typed = {name: v for name, v in request.form.lists() if name not in _OF_EVERY_FORM}
        about = {"who": self.account.name, "back": back, "onward": onward or back, "typed": typed}
        if job := self.jobs.start(commands, self.job, task=task, **about):
            return go_to(f"/office/work?job={job.number}")
        self.job, self.problems[""] = self.jobs.last(), "busy"
        return self.page("stopped", fault=[])

    def plain(self, text: str) -> list[str]:
        return messages.plain(text, self.site.study_path, self.site.store.path, self.study)

    @property
    def ended(self) -> Job | None:
        """The job that has just led to this page."""
        job = self.job
        is_meant = job and request.method == "GET" and request.args.get("job") == str(job.number)
        return job if job and is_meant and not job.is_running else None

    def page(self, name: str, /, **values: Any) -> Any:
        """Render `pages/office/NAME.html`, with the errors of its form or of the form's job."""
        failed = self.ended if self.ended and self.ended.status != 0 else None
        typed = failed.typed if failed else dict(request.form.lists())
        shared = {
            "job": self.job and vars(self.job),
            "failed": failed and vars(failed) | {"said": self._errors()},
            "typed": typed,
            "problems": self.problems,
        }
        page = self.site.page(f"office/{name}", **shared | values)
        return (page, 409 if "" in self.problems else 400) if self.problems else page

    def _errors(self) -> list[str]:
        """The last command's error, or else its last line, which says why letters remain."""
        notes, is_error, error = self.jobs.printed("err").partition("Error: ")
        lines = notes.splitlines()
        ending = lines[:1] if self.job and self.job.task == "test" else lines[-1:]
        return self.plain(error if is_error else "".join(ending))

    @cached_property
    def _inputs(self) -> list[Path]:
        named = []
        if self.study:  # The mail server's certificates change no letter.
            named = [self.site.study_path, *cli.files_named_by(self.study, {"letters": {"send"}})]
        return list(dict.fromkeys([*filter(Path.is_file, named), *self.tables]))

    @cached_property
    def _setup(self) -> str:
        files = ((file.name, file.stat()) for file in self._inputs)
        return forms.digest([(name, stat.st_size, stat.st_mtime_ns) for name, stat in files])


def with_query(address: str, query: str) -> str:
    return f"{address}{'&' if '?' in address else '?'}{query}"


def _for_letters(study: str) -> dict[str, Any]:
    """The keys in a study's text, without the mail settings, which change no letter."""
    try:
        keys = tomllib.loads(study)
    except tomllib.TOMLDecodeError:  # An erasure may have cut into a run's copy.
        return {}
    letters = {key: value for key, value in keys.get("letters", {}).items() if key != "send"}
    return keys | {"letters": letters}
