"""The first look at an office's tables: each by itself, with its shape and its columns' roles."""

from typing import Any

import gradpath
from gradpath import Export
from gradpath.helpers import begin_phase, names_opt_outs, track
from gradpath_plugins.setup import shapes
from gradpath_plugins.setup.cohorts import YEAR, cohorts_of
from gradpath_plugins.setup.editing import StudyEditor
from gradpath_plugins.setup.exports import Folder, add_column, title_of
from gradpath_plugins.setup.given import answers_on, reading_keys, take_given_roles
from gradpath_plugins.setup.opt_out_lists import is_a_list
from gradpath_plugins.setup.outputs import may_be_printed_by_us
from gradpath_plugins.setup.plan import StudyPlan
from gradpath_plugins.setup.questions import topics
from gradpath_plugins.setup.questions.answers import FileKey
from gradpath_plugins.setup.questions.question import Item, Topic
from gradpath_plugins.setup.recognisers import opt_outs
from gradpath_plugins.setup.recognisers.activities import activity_named
from gradpath_plugins.setup.recognising import Recognised, Recognisers
from gradpath_plugins.setup.stacking import stack

_WAITING = "not used until its question is answered"


class Tables:
    """The tables of a folder that can be used, each with what was recognised in it."""

    def __init__(self, folder: Folder, study: StudyEditor, plan: StudyPlan) -> None:
        self.folder, self.study, self.plan = folder, study, plan
        self.recognisers = Recognisers(folder.plugins, folder.recognised)
        self.found: dict[Export, Recognised] = {}
        self.waiting: set[Export] = set()
        """The tables that may list graduates of one outcome, until the office says so."""
        self.replaced_cohorts: dict[str, list[str]] = {}
        """By title, the classes of a file of graduates that a newer file lists again."""
        self._unread: dict[str, str] = {}
        begin_phase("opening")
        exports = [
            reshaped for export in self._read(folder) if (reshaped := self._in_rows(export, folder))
        ]
        begin_phase("recognising")
        for export in track(exports, "Working out what each table holds"):
            self._recognise(export)
        begin_phase("checking")
        exports = [e for e in exports if len(exports) == 1 or not self._may_list_opt_outs(e)]
        self._settle_lists_of_students(exports)
        self._add_outcomes_in_names(exports)
        for export in (table for table in exports if "outcome" in table.roles):
            self.add_cohort_in_name(export)
        exports = stack(self, exports)
        self.exports = [export for export in exports if self._has_known_rows(export)]
        self._hold_back_parts(is_one_missing=len(self.exports) < len(exports) or bool(self._unread))

    def answers(self, export: Export) -> Any:
        """What the office has answered about a table."""
        return answers_on(self.study, title_of(export.keys))

    def roles(self, export: Export) -> set[str]:
        """The roles that a table's columns have, or are proposed to have."""
        return {
            *export.roles,
            *self.found[export].proposed,
            *["outcome"] * (export in self.waiting),
        }

    def has_outcome(self, export: Export) -> bool:
        """Whether a table says where graduates went, or may."""
        return "outcome" in self.roles(export)

    def ask(
        self, topic: Topic, export: Export, key: str, proposal: str | None, why: str = ""
    ) -> None:
        """Ask a question that `files set` answers."""
        subject = f"{export.title} ({why})" if why else export.title
        answer = FileKey((title_of(export.keys),), key)
        if all(item.answer != answer for item in self.plan.asked.get(topic, [])):
            self.plan.ask(topic, Item(subject, proposal, answer))

    def read(self, keys: dict[str, Any], roles_from: Export | None = None) -> Export:
        """A table that is made of several files, with what is recognised in it."""
        export = self.folder.read(keys)
        export.roles = dict(roles_from.roles) if roles_from else {}
        self._recognise(export)
        return export

    def note_replaced(self, older: Export, newer: Export, use: str = "not used") -> None:
        self.plan.replaced[older.title] = newer.title
        self.plan.taken_for[older.title] = f"{use}: {newer.title} is a newer export of it"

    def add_opt_outs(self, title: str, keys: dict[str, Any]) -> None:
        self.plan.opt_outs.append(keys)
        self.plan.taken_for[title] = opt_outs.WHAT

    def ask_if_opt_outs(self, export: Export) -> bool:
        """Ask whether a table lists opt-outs. False if the office has said that it does not."""
        if is_open := self.answers(export).get("opt_outs") != "no":
            self.ask(topics.OPT_OUTS, export, "opt_outs", None)
            self.plan.taken_for[export.title] = _WAITING
        return bool(is_open)

    def add_cohort_in_name(self, export: Export) -> None:
        """Give a table with no column of cohorts the one that its name or the office gives."""
        year, is_sure = shapes.cohort_in_name(export)
        stated = self.answers(export).get("cohort", year if is_sure else topics.NONE)
        if "cohort" not in export.roles and stated != topics.NONE:
            add_column(export, "cohort", str(stated))
            self.found[export].proposed.pop("cohort", None)

    def _read(self, folder: Folder) -> list[Export]:
        tables = {}
        for title, keys in folder.tables().items():
            if not keys:
                self.plan.taken_for[title] = "not used: no source reads files of its format"
            elif answers_on(self.study, title).get("use") == "no":
                self.plan.taken_for[title] = "not used, as you said"
            else:
                tables[title] = reading_keys(self.study, keys)
        exports, self._unread = folder.read_all(tables)
        # A list of one line, or of none yet, cannot be read as a table with headers.
        for title in [*(export.title for export in exports), *self._unread]:
            if is_a_list(self.study, tables[title]):
                self.add_opt_outs(title, tables[title])
                exports = [export for export in exports if export.title != title]
                self._unread.pop(title, None)
        for export in filter(may_be_printed_by_us, list(exports)):
            if not self.is_accepted(export) and export.title not in self.study.titles():
                exports.remove(export)
                self.plan.taken_for[export.title] = (
                    "not used: it is like a list of gradpath's own. `files set --use yes` uses it"
                )
        for title, reason in self._unread.items():
            self.plan.taken_for[title] = "not used: it cannot be read"
            self.plan.remarks.append(f"{title} is not used, since it cannot be read. {reason}")
            self.plan.ask(topics.UNREAD, Item(reason, None, FileKey((title,), "use")))
        self.plan.remarks += [remark for export in exports for remark in export.remarks]
        return exports

    def _may_list_opt_outs(self, export: Export) -> bool:
        """Ask about a table whose name has a word for it, before it is taken for a newer roster."""
        in_use = self.study.titles()
        if export.title in in_use or self.has_outcome(export) or not names_opt_outs(export.words):
            return False
        return self.ask_if_opt_outs(export)

    def _in_rows(self, export: Export, folder: Folder) -> Export | None:
        """The table with a row for each person, if it has one for each answer."""
        rows = self.answers(export).get("rows")
        keys, is_sure = shapes.keys_for_answers(export)
        if not keys or rows not in (None, "answers"):
            return export
        if is_sure or rows:
            return folder.read(export.keys | keys)
        why = f"{keys['question']!r} seems to hold questions, and {keys['answer']!r} their answers"
        self.ask(topics.ROWS, export, "rows", "answers", why)
        self.plan.taken_for[export.title] = _WAITING
        return None

    def _recognise(self, export: Export) -> None:
        take_given_roles(self.study, export)
        self.found[export] = self.recognisers.recognise(export, self.is_accepted(export))

    def is_accepted(self, export: Export) -> bool:
        return bool(self.answers(export).get("use") == "yes")

    def _settle_lists_of_students(self, exports: list[Export]) -> None:
        """Decide whether a column in which everyone is studying is an outcome.

        It is if another file has its outcome under that header, but never on a roster.
        """
        settled = {export.roles.get("outcome") for export in exports}
        for export in exports:
            column = self.found[export].proposed.get("outcome")
            if not column or _kinds_in(export, column) != {"study"}:
                continue
            years = cohorts_of(export)[0].str.extract(YEAR)[0].dropna().astype(int)
            if len(years) and years.min() >= gradpath.today().year:
                export.declined.add(column)
            elif column in settled:
                export.roles["outcome"] = column
            self._recognise(export)

    def _hold_back_parts(self, is_one_missing: bool) -> None:
        """Leave out the files that each list one outcome, while another file cannot be used.

        With one of them missing, the rates would be wrong.
        """
        waiting = [
            table
            for table in self.exports
            if self.has_outcome(table) and "outcome" not in table.roles
        ]
        for export in list(self.exports) if waiting or is_one_missing else ():
            if (column := export.roles.get("outcome")) and len(_kinds_in(export, column)) == 1:
                self.exports.remove(export)
                self.plan.taken_for[export.title] = "not used until the other files can be"

    def _add_outcomes_in_names(self, exports: list[Export]) -> None:
        """Add an outcome column to each file or sheet whose name gives its rows' outcome."""
        with_column = [export for export in exports if self.has_outcome(export)]
        lists = [
            export
            for export in exports
            if export not in with_column and not self.found[export].readings
            if export.roles.keys() & {"id", "name", "email", "group"}
        ]
        named = {export: shapes.outcome_in_name(export) for export in lists}
        # One file called "jobs" may be anything. Several outcomes side by side can be nothing else.
        is_a_set = len({kind for kind, is_whole in named.values() if is_whole}) > 1
        are_parts = all(
            (column := table.roles.get("outcome")) and len(_kinds_in(table, column)) == 1
            for table in with_column
        )
        for export, (kind, is_whole) in named.items():
            stated = self.answers(export).get("outcome", kind if is_whole and is_a_set else None)
            if with_column and activity_named(export.words):
                kind = None
            elif are_parts and shapes.names_employers(export):
                kind = kind or "work"
            if stated not in (None, topics.NONE):
                add_column(export, "outcome", str(stated))
                self._recognise(export)
                self.found[export].kinds = {str(stated): str(stated)}
            elif kind and stated is None:
                self.waiting.add(export)
                self.ask(topics.ONE_OUTCOME, export, "outcome", kind)

    def _has_known_rows(self, export: Export) -> bool:
        """Whether it is settled what a row is. If a column may count people, that is asked."""
        column, rows = (
            self.found[export].proposed.pop("count", None),
            self.answers(export).get("rows"),
        )
        if rows == "people":
            export.roles.pop("count", None)
        elif column and rows == "counts":
            export.roles["count"] = column
        elif column:
            self.ask(topics.ROWS, export, "rows", "counts", f"{column!r} may count people")
            self.plan.taken_for[export.title] = _WAITING
            return False
        return True


def _kinds_in(export: Export, column: str) -> set[str]:
    """The kinds that a column's answers seem to have. One that has none stands for itself."""
    answers = export.text[column].loc[lambda cells: cells != ""].unique()
    return {gradpath.read_kind(text).kind or text for text in answers} - {"no answer"}
