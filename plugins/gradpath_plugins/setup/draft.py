"""A study while it is being set up or changed. It is saved whole, and only if it still reads."""

import os
import tomllib
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import Any

import tomlkit

import gradpath
from gradpath import Export, cli
from gradpath.helpers import find_spelling, match, suggest
from gradpath_plugins.setup import merging
from gradpath_plugins.setup.arrivals import Arrivals
from gradpath_plugins.setup.editing import StudyEditor
from gradpath_plugins.setup.exports import Folder, is_folder_of_exports, names_of_columns, title_of
from gradpath_plugins.setup.given import READING_KEYS, reading_keys
from gradpath_plugins.setup.opt_out_lists import add_lists, drop_list, missing_lists
from gradpath_plugins.setup.plan import StudyPlan
from gradpath_plugins.setup.planning import plan_study
from gradpath_plugins.setup.questions.answers import ColumnFor
from gradpath_plugins.setup.writing import study_text

_FILE_KEYS = (
    "path", "source", "sheet", "query", "table", "password_env", "options", "more_files",
    "older_files", "rename", "question", "answer", "add_columns", *READING_KEYS,
)  # fmt: skip


class Draft:
    """A study that is being set up or changed, with its folder of exports if it has one."""

    def __init__(
        self,
        path: Path,
        db: Path | None,
        exports: Path | None = None,
        dataset: gradpath.Dataset | None = None,
    ) -> None:
        self.path, self.db, self.plugins = path, db, gradpath.Plugins(path.parent)
        is_new = exports is not None and not path.exists()
        self._saved = "" if is_new else gradpath.load_study(path).text
        self.study = StudyEditor(self._saved)
        self._exports = exports
        self.has_news = exports is not None
        """Whether something has changed that bears on how the files are read."""
        self.starts_over = False
        """Whether what was guessed about the students' table no longer holds."""
        self.changed: list[str] = []
        """The keys that the files have added or changed."""
        self._guesses_path = merging.last_guesses_path(path)
        self._guessed = ""
        if self._saved and self._guesses_path.exists():
            self._guessed = self._guesses_path.read_text(encoding="utf-8")
        self._plan: StudyPlan | None = None
        self._loaded = dataset

    @cached_property
    def folder(self) -> Folder | None:
        """The folder of exports that `init` read. A study that was written by hand has none."""
        stated = self.study.get("setup").get("exports")
        if stated is None and self._guessed:
            stated = Path(self.study.get("students")["path"]).parent
        path = self._exports or (stated and self.path.parent / str(stated))
        arrivals = Arrivals.noted_in(self._guessed)
        return Folder(path, self.plugins, arrivals) if path and path.exists() else None

    @property
    def has_outcome(self) -> bool:
        outcome = self.study.get("outcome")
        return bool(outcome.get("column") or outcome.get("files"))

    def begin(self, sheet: str | None, encoding: str | None, outcome: str | None) -> None:
        """Take `init`'s options as the office's first answers."""
        if self.folder is None:
            raise gradpath.GradpathError(f"There is no file or folder {self._exports}.")
        tables = {title: keys for title, keys in self.folder.tables().items() if keys}
        sheets = {keys.get("sheet", ""): title for title, keys in tables.items()}
        chosen = (
            sheets[match(sheet, sheets, "sheet", "--sheet")] if sheet and len(tables) > 1 else ""
        )
        for title, keys in tables.items():
            if chosen and title != chosen:
                self.study.table("setup", "files", title)["use"] = "no"
            elif not is_folder_of_exports(self.folder.path):
                if encoding:
                    self.study.table("setup", "files", title)["encoding"] = encoding
                self.folder.read(reading_keys(self.study, keys))  # One file must be readable.
        if outcome:
            ColumnFor("outcome").give(self, outcome)

    def plan(self) -> StudyPlan | None:
        """What the exports show, given the answers so far. News is merged into the study."""
        if self.folder and (self.has_news or self._plan is None):
            exports = Path(os.path.relpath(self.folder.path, self.path.parent)).as_posix()
            self._plan = plan_study(self.folder, self.study, StudyPlan({"exports": exports}))
            if self.has_news:
                guessed = study_text(self._plan)
                text, changed = merging.merge(self.study, self._guessed, guessed, self.starts_over)
                self.study = StudyEditor(text)
                self._guessed = guessed + self.folder.arrivals.note(list(self.folder.files()))
                self.changed += changed
                self._drop_old_surveys(self.folder, self._plan)
                self._state_lists(self.folder, self._plan)
                self._state_holds(self._plan)
            self.has_news = self.starts_over = False
        return self._plan

    def _drop_old_surveys(self, folder: Folder, plan: StudyPlan) -> None:
        """Drop the files of outcomes that are replaced, are gradpath's own, or have gone."""
        files = self.study.get("outcome", "files")
        for name, keys in list(files.items()):
            file = self.path.parent / keys["path"]
            is_gone = file.parent.resolve() == folder.path.resolve() and not file.exists()
            if is_gone or title_of(keys) in {*plan.replaced, *folder.printed}:
                del files[name]
                self.changed.append("outcome.files")

    def _state_lists(self, folder: Folder, plan: StudyPlan) -> None:
        for title in list(missing_lists(self.study, folder)):
            drop_list(self.study, title)
            plan.remarks.append(f"{title} has gone. The opt-outs that were read from it stand.")
        self.changed += ["students.exclude"] * add_lists(self.study, plan.opt_outs)

    def _state_holds(self, plan: StudyPlan) -> None:
        """Keep the questions that stop sending in the study, since sending reads no folder."""
        holds = [
            {"reason": question.topic.hold, "command": question.row["command"]}
            for question in plan.questions
            if question.topic.hold
        ]
        if holds != self.study.document.get("holds", []):
            self.study.document.pop("holds", None)
            self.study.document.update({"holds": holds} if holds else {})

    def dataset(self) -> gradpath.Dataset:
        """The data as the study now has it, without its relations."""
        if self.has_news:
            self.plan()
        if self._loaded is None or self._loaded.study.text != self.study.text:
            self._loaded = None  # A card log is too large to hold twice.
            self._loaded = self._load(self.study.text)
        return self._loaded

    def why_unreadable(self) -> str | None:
        """What stops the study's data from being read, if anything does."""
        try:
            self.dataset()
        except gradpath.GradpathError as error:
            return str(error)
        return None

    def save(self, must_read: bool = True) -> None:
        """Write the study. A slip, after which it could no longer be read, leaves it as it was."""
        if self.has_news:
            self.plan()
        gradpath.load_study(self.path, self.study.text)
        if must_read and self.has_outcome and (fault := self.why_unreadable()):
            try:
                self._load(self._saved)
            except gradpath.GradpathError:
                cli.note(f"Note: the study needs more before it can run. {fault}")
            else:
                raise gradpath.GradpathError(fault)
        self.path.parent.mkdir(parents=True, exist_ok=True)
        cli.write_shared(self.path, self.study.text.encode())
        if self._guessed:
            cli.write_shared(self._guesses_path, self._guessed.encode())
        self._saved = self.study.text

    def headers_of(self, file: Mapping[str, Any]) -> dict[str, str]:
        """A file's headers, to be looked up by header or by the survey's question."""
        wanted = (*_FILE_KEYS, *["id"] * ("question" in file or "older_files" in file))
        keys = tomllib.loads(tomlkit.dumps({key: file[key] for key in wanted if key in file}))
        table = (self.folder or Folder(self.path.parent, self.plugins)).read(keys)
        return names_of_columns(table)

    def unused_exports(self) -> list[Export]:
        """The folder's tables that the study does not name."""
        if self.folder is None:
            return []
        used = self.study.titles()
        used |= {
            title
            for title, answers in self.study.get("setup", "files").items()
            if answers.get("use") == "no"
        }
        tables = {t: keys for t, keys in self.folder.tables().items() if keys and t not in used}
        return self.folder.read_all({t: reading_keys(self.study, k) for t, k in tables.items()})[0]

    def titles_meant_by(self, name: str) -> list[str]:
        """The tables that a file's name, a sheet's, a title or a section's name stands for."""
        tables = [(place[-1], keys) for place, keys in self.study.file_tables()]
        tables += (
            [("", keys) for keys in self.folder.tables().values() if keys] if self.folder else []
        )
        names: dict[str, list[str]] = {}
        for section, keys in tables:
            aliases = [
                title_of(keys),
                keys["path"],
                Path(keys["path"]).name,
                keys.get("sheet"),
                section,
            ]
            for alias in filter(None, aliases):
                names.setdefault(str(alias), []).append(title_of(keys))
        if not (found := find_spelling(name, names)):
            raise gradpath.GradpathError(f"There is no file {name!r}. {suggest(name, names)}")
        return list(dict.fromkeys(names[found]))

    def _load(self, text: str) -> gradpath.Dataset:
        study = gradpath.load_study(self.path, text)
        return gradpath.load_dataset(study, plugins=self.plugins, db=self.db, relations=False)
