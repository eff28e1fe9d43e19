"""What the study and its files hold at one moment. Reading them is slow, so it is done once."""

from collections.abc import Hashable
from functools import cached_property
from pathlib import Path
from threading import Lock
from typing import Any

import gradpath
from gradpath_plugins.setup.commands.careers import career_rows
from gradpath_plugins.setup.draft import Draft
from gradpath_plugins.setup.given import reading_keys
from gradpath_plugins.setup.questions.listing import open_questions
from gradpath_plugins.setup.questions.question import Question
from gradpath_plugins.setup.questions.settled import settled_questions


class Snapshot:
    """A study as the commands of set-up read it. Nothing is ever saved from it."""

    def __init__(self, study: Path, db: Path) -> None:
        self.draft = draft = Draft(study, db)
        self.questions: list[Question] = open_questions(draft)
        self.fault = draft.why_unreadable() if draft.has_outcome else None
        self.dataset = draft.dataset() if draft.has_outcome and not self.fault else None

    @cached_property
    def settled(self) -> list[Question]:
        """The questions that the study answers."""
        return settled_questions(self.draft)

    @cached_property
    def exports(self) -> list[gradpath.Export]:
        """The folder's tables that can be read."""
        if (folder := self.draft.folder) is None:
            return []
        tables = {t: reading_keys(self.draft.study, k) for t, k in folder.tables().items() if k}
        return folder.read_all(tables)[0]

    @cached_property
    def careers(self) -> list[dict[str, Any]]:
        return career_rows(self.draft) if self.dataset else []

    @cached_property
    def programmes(self) -> list[str]:
        """The programmes that someone is studying."""
        if self.dataset is None:
            return []
        students = self.dataset.students
        return sorted(
            filter(None, students.roster["group"][students.not_yet_left].dropna().unique())
        )


class Snapshots:
    """The latest snapshot, which is taken anew when its key changes."""

    def __init__(self) -> None:
        self._lock = Lock()
        self._latest: tuple[Hashable, Snapshot] | None = None

    def of(self, study: Path, db: Path, key: Hashable) -> Snapshot:
        with self._lock:
            if self._latest is None or self._latest[0] != key:
                self._latest = key, Snapshot(study, db)
            return self._latest[1]
