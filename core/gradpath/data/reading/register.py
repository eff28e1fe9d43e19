"""The students' table with their outcomes, and the other tables joined to it."""

from collections.abc import Collection
from dataclasses import replace

import numpy as np
import pandas as pd

from gradpath.data.meanings.answers import is_no_answer
from gradpath.data.meanings.headers import detail_topic
from gradpath.data.meanings.terms import terms_in_order
from gradpath.data.reading.accounts import Account
from gradpath.data.reading.cells import Cells, is_among
from gradpath.data.reading.cohorts import in_order
from gradpath.data.reading.counts import one_row_each
from gradpath.data.reading.graduate_files import add_graduates
from gradpath.data.reading.ids import clean_ids, join_ids, refuse_poor_join
from gradpath.data.reading.loader import Loader, TypedSheet
from gradpath.data.reading.numbers import read_numbers
from gradpath.data.reading.opt_outs import AskLedger, gather_opt_outs
from gradpath.data.reading.roles import after_leaving, settle_roles
from gradpath.data.reading.sheets import Sheet
from gradpath.data.reading.surveys import Survey, latest_answers, pooled
from gradpath.data.scales import grades_among_numbers
from gradpath.data.students import Column, Role, full_names
from gradpath.data.study import ColumnSpec, Covers, Kind, OutcomeSpec, Study, SurveySpec, TableSpec
from gradpath.data.tables import Table
from gradpath.data.variants import with_variants_joined
from gradpath.errors import GradpathError
from gradpath.mistakes import going_on_past_mistakes, put_off
from gradpath.packs import lexicon
from gradpath.text import find_spelling, fold, id_key, match, split_address

_ROW_NUMBER = "(row)"
_STUDENT = "(student)"
_FREE_TEXT = ("job", "employer", "place", "course", "degree", "institution")
_LEAST_KNOWN_FIRST: list[Covers] = ["placed", "unknown", "respondents"]
_KINDS: dict[Role, Kind] = {
    "id": "text", "name": "text", "email": "text", "key": "text",
    "cohort": "category", "outcome": "category", "salary": "number",
    "adviser": "category", "language": "category", "goal": "category", "count": "number",
    "question": "category",
}  # fmt: skip


def describe(name: str, role: Role, kind: Kind, source: str, spec: ColumnSpec) -> Column:
    return Column(
        name, role, kind, source, spec.label, spec.values, spec.quote, spec.improve, spec.advice
    )


class Register:
    """The students' table with their outcomes. Making a `Register` reads the files."""

    def __init__(
        self,
        study: Study,
        loader: Loader,
        ask_ledger: AskLedger,
        decided_before: Collection[str] | None = None,
    ) -> None:
        self.study, self.loader = study, loader
        self.spec = self.study.settings.students
        if not study.settings.outcome.column:
            raise GradpathError(
                f"{study.path}: it is not known yet which column says where graduates went, so "
                "nothing can be learnt or reported. `gradpath questions` lists what it may be. "
                "Answer with `gradpath columns set COLUMN --role outcome`."
            )
        self.covers: dict[str, Covers] = {}
        self.columns: dict[str, Column] = {}
        self.silences = pd.Series(dtype="str")
        """The outcomes such as "No response", which are read as gaps, by student id."""
        self._spelt_by_study: dict[str, set[str]] = {}
        sheet = self._roster()
        self.id = self._identify(sheet)
        listed = sheet.columns[self.id].values
        self._everyone = add_graduates(study, loader, sheet, self.id)
        sheet, self.spec = self._everyone.sheet, self._everyone.spec
        settings = study.settings.model_copy(update={"students": self.spec})
        study = self.study = replace(study, settings=settings)
        self.groupings: dict[str, str] = {}
        """The columns of the group, the school and the level, by those keys."""
        for key in ("group", "school", "level"):
            with going_on_past_mistakes():
                if header := getattr(self.spec, key):
                    self.groupings[key] = sheet.name_of(header, study.at(f"students.{key}"))
        self._match_programmes(sheet)
        settled = settle_roles(study, sheet, self.id, self.groupings, decided_before)
        roles = settled.of
        for key in (name for name, role in roles.items() if role == "key"):
            clean_ids(sheet, key)
        ids = sheet.columns[self.id].text()
        emails = []
        for name in (name for name, role in roles.items() if role == "email"):
            cells = sheet.columns[name]
            bare = cells.values.map(lambda cell: split_address(cell)[1])
            sheet.columns[name] = cells.respelt(bare)
            emails.append(sheet.columns[name].text())
        parts = {name: sheet.columns[name].text() for name in roles if roles[name] == "name"}
        names = (
            full_names(pd.DataFrame(parts)) if len(parts) > 1 else next(iter(parts.values()), "")
        )
        people = pd.DataFrame({"id": ids, "email": emails[0] if emails else "", "name": names})
        people["is_former"] = ids.map(id_key).isin(sheet.former) if sheet.former else False
        self.opt_outs = gather_opt_outs(study, loader, sheet, roles, people, ask_ledger)
        withdrawn = self.opt_outs.of_all | {
            made for made, id in self._everyone.namesakes.items() if id in self.opt_outs.of_all
        }
        self.withdrawn = sheet.text()[ids.isin(withdrawn).to_numpy()]
        sheet.set_aside(ids.isin(withdrawn).to_numpy(), "opted out")
        if "outcome" not in roles.values() and not study.settings.outcome.surveys:
            sheet.name_of(study.settings.outcome.column, study.at("outcome.column"))  # Raises.
        typed = self._typed(sheet, roles, "students")
        for name, reason in settled.reasons.items():
            self.columns[name] = replace(self.columns[name], reason=reason)
        for name in settled.unquotable:
            self.columns[name] = replace(self.columns[name], quote=False)
        self.cohort = next((name for name, role in roles.items() if role == "cohort"), None)
        if self.cohort:
            typed.set_aside(typed.frame[self.cohort].isna(), "no cohort")
            typed.frame[self.cohort] = in_order(typed.frame[self.cohort], study)
        ids = typed.frame.drop_duplicates()[self.id]
        self.enrolled_twice = set(ids[ids.duplicated()])
        typed.keep_one_row_each(self.id, self.spec.repeats, by=self.cohort)
        self.lines = typed.frame.index
        self._note_silence(sheet, pd.Series(self.lines, pd.Index(typed.frame[self.id])))
        # Python strings keep their hashes, so rows are looked up far sooner than by Arrow's.
        self.frame = typed.frame.set_axis(pd.Index(typed.frame[self.id], dtype=object, name="id"))
        if self.study.settings.outcome.surveys:
            self._join_outcomes(self.study.settings.outcome)
        else:
            outcome = next(name for name, role in roles.items() if role == "outcome")
            self._note_covers(study.settings.outcome.covers, self.frame[outcome].notna().to_numpy())
        for name, column in self.columns.items():
            if column.topic in _FREE_TEXT and column.kind == "category":
                self.frame[name] = with_variants_joined(
                    self.frame[name], self._spelt_by_study[name]
                )
        for name in (name for name, role in roles.items() if role == "count"):
            self.frame, self.lines, self.silences = one_row_each(
                self.frame, self.lines, self.silences, name, sheet
            )
        self.separate = self.frame.index[~is_among(self.frame[self.id], listed)]
        keys = self.frame[self.id].map(id_key) if sheet.former else self.frame[self.id]
        self.former = self.frame.index[keys.isin(sheet.former)]
        if self.id == _ROW_NUMBER:
            del self.columns[_ROW_NUMBER], sheet.account.kinds[_ROW_NUMBER]
            self.frame = self.frame.drop(columns=_ROW_NUMBER)

    def table(self, name: str, spec: TableSpec) -> Table:
        key = f"tables.{name}"
        sheet, id_column, positions = self._joined(name, spec, key)
        specs = {
            sheet.name_of(column, self.study.at(f"{key}.columns")): column_spec
            for column, column_spec in spec.columns.items()
        }
        del sheet.columns[id_column]
        sheet.account.kinds[id_column] = "text"
        typed = self.loader.typed(sheet, specs, f"{key}.columns")
        typed.frame[_STUDENT] = positions
        typed.set_repeats_aside()
        codes = typed.frame.pop(_STUDENT)
        self._note_coverage(sheet, codes.to_numpy())
        ids = pd.Series(pd.Categorical.from_codes(codes, self.frame.index), index=codes.index)
        labels = {column: spec.label for column, spec in specs.items() if spec.label}
        mixed = grades_among_numbers(sheet, dict.fromkeys(sheet.columns, ColumnSpec()) | specs)
        values = {column: spec.values for column, spec in specs.items() if spec.values}
        date = spec.date and sheet.name_of(spec.date, self.study.at(f"{key}.date"))
        if date:
            typed.frame[date] = _in_time_order(typed, date)
        return Table(
            name, typed.frame, ids, labels, typed.ambiguous | mixed, values=values, date=date
        )

    @property
    def _outcome_header(self) -> str:
        """The header under which the students' own table would have an outcome."""
        outcome = self.study.settings.outcome
        stated = (file.column for file in outcome.surveys.values() if file.path == self.spec.path)
        return next(filter(None, stated), outcome.column)

    def _roster(self) -> Sheet:
        """The students' table, which has no rows where there are only files of graduates."""
        if self.spec.path or not self.study.settings.outcome.surveys:
            return self.loader.read("students", self.spec, "students", outcome=self._outcome_header)
        account = Account("students", "")
        self.loader.accounts.append(account)
        return Sheet({}, np.empty(0, np.int64), account, self.spec, self.study.at("students"), None)

    def _match_programmes(self, sheet: Sheet) -> None:
        """Give each programme the name that `[programmes]` gives for it."""
        listed = self.study.settings.programmes
        names = {fold(old): name for name, former in listed.items() for old in former}
        for _ in listed:  # A programme that was renamed twice has its last name.
            names = {old: names.get(fold(name), name) for old, name in names.items()}
        if names and (group := self.groupings.get("group")):
            values = sheet.columns[group].values
            renamed = values.map(fold).map(names).fillna(values).astype("str")
            sheet.columns[group] = sheet.columns[group].respelt(renamed)

    def _note_covers(self, covers: Covers | None, rows: np.ndarray) -> None:
        """Record whom a file covers in the cohorts of its `rows`, unless another covers fewer."""
        cohorts = self.frame[self.cohort] if self.cohort else pd.Series("", self.frame.index)
        for cohort in (
            map(str, cohorts.array[rows].unique()) if covers not in (None, "class") else ()
        ):
            stated = [self.covers.get(cohort), covers]
            self.covers[cohort] = next(
                coverage for coverage in _LEAST_KNOWN_FIRST if coverage in stated
            )

    def _identify(self, sheet: Sheet) -> str:
        if self.spec.id is None:
            sheet.columns[_ROW_NUMBER] = Cells.of(pd.Series(np.arange(len(sheet.lines)) + 1))
            return _ROW_NUMBER
        return self._clean_id_column(sheet, self.spec.id)

    @staticmethod
    def _clean_id_column(sheet: Sheet, wanted: str) -> str:
        column = sheet.name_of(wanted, f"{sheet.where}.id")
        clean_ids(sheet, column)
        cells = sheet.columns[column]
        sheet.set_aside(cells.rows(cells.values == ""), "no id")
        return column

    def _typed(self, sheet: Sheet, roles: dict[str, Role], source: str) -> TypedSheet:
        outcome = self.study.settings.outcome
        specs = {name: self._column_spec(sheet, name, role) for name, role in roles.items()}
        spellings = [*outcome.adverse, *outcome.labels, *outcome.kinds]
        mentioned = {name: spellings for name in roles if roles[name] == "outcome"}
        typed = self.loader.typed(sheet, specs, "columns", mentioned)
        inputs = {name: spec for name, spec in specs.items() if roles[name] == "input"}
        unclear = typed.ambiguous | grades_among_numbers(sheet, inputs)
        topics = {find_spelling(c, roles): topic for topic, c in outcome.topics.items()}
        for name, role in roles.items():
            if name in unclear and role != "protected":
                put_off(unclear[name])
            column = describe(name, role, sheet.account.kinds[name], source, specs[name])
            if role == "detail":
                topic = topics.get(name) or detail_topic(sheet.account.labels.get(name, name))
                column = replace(column, topic=topic, quote=column.quote and topic != "hours")
            if role != "input":  # A survey's question is no wording for a letter.
                column = replace(column, label=column.label or sheet.account.labels.get(name))
            self.columns[name] = column
            spec = specs[name]
            self._spelt_by_study[name] = {*typed.recoded[name], *spec.values, *spec.order}
        return typed

    def _column_spec(self, sheet: Sheet, name: str, role: Role) -> ColumnSpec:
        """The study's keys for a column, with what follows from its role."""
        settings, values = self.study.settings, sheet.columns[name].values
        spec = settings.columns.get(find_spelling(name, settings.columns) or "", ColumnSpec())
        kind = "category" if name in self.groupings.values() else _KINDS.get(role)
        if role == "undecided":  # Nothing about it may stop a run, or sway how the rest is read.
            return ColumnSpec(type="text", label=spec.label)
        if role == "outcome" and settings.outcome.grades:
            kind = "number"
        if role == "ignored" and spec == ColumnSpec():
            kind = "category"
        if role == "salary" and not _holds_amounts(values):
            kind = None
        missing = [*spec.missing, *self._no_answers(values, role, spec)]
        return spec.model_copy(update={"type": kind or spec.type, "missing": missing})

    def _no_answers(self, values: pd.Series, role: Role, spec: ColumnSpec) -> list[str]:
        """The values that stand for no answer, unless the study gives them a meaning."""
        if role not in ("outcome", "detail", "goal", "question"):
            return []
        outcome = self.study.settings.outcome
        silent = {fold(name) for name, kind in outcome.kinds.items() if kind == "no answer"}
        meant = [*outcome.adverse, *outcome.labels, *outcome.kinds, *spec.values, *spec.recode]
        stated = set(map(fold, meant)) - silent
        nothing = lexicon().words("answers.nothing")
        return [
            value
            for value in values
            if fold(value) not in stated
            if is_no_answer(value)
            or (role == "outcome" and fold(value) in silent)
            or (role in ("detail", "goal") and nothing.matches(value))
        ]

    def _note_silence(self, sheet: Sheet, lines: pd.Series) -> None:
        """Keep in `silences` each outcome such as "No response". `lines` has each id's line."""
        for name in (name for name, column in self.columns.items() if column.role == "outcome"):
            if name in sheet.columns:
                said = sheet.columns[name].text().set_axis(sheet.lines)
                spec = self._column_spec(sheet, name, "outcome")
                words = self._no_answers(
                    pd.Series(spec.missing, dtype="str"), "outcome", ColumnSpec()
                )
                said = said[lines.to_numpy()].set_axis(lines.index)
                self.silences = said[said.isin(words)]

    def _join_outcomes(self, spec: OutcomeSpec) -> None:
        surveys = [self._survey(key, file) for key, file in spec.surveys.items()]
        sheet = pooled(surveys, spec.salary)
        roles: dict[str, Role] = {}
        for key, column, role in after_leaving(self.study):
            if name := find_spelling(column, sheet.columns):
                roles[name] = role
            elif not find_spelling(column, self.columns):
                surveys[0].sheet.name_of(column, self.study.at(key))  # Raises.
        for stale in [name for name in self.columns if find_spelling(name, roles)]:
            del self.columns[stale], self.frame[stale]
        typed = self._typed(sheet, roles, "outcome").frame
        outcome = next(name for name, role in roles.items() if role == "outcome")
        lines = latest_answers(sheet, typed, outcome, self.frame.index, self.loader)
        self._note_silence(sheet, lines)
        for survey in surveys:
            self._note_coverage(survey.sheet, survey.students)
            covers = survey.spec.covers or spec.covers
            if survey.spec.separate:
                self._note_covers(covers or "unknown", survey.students)
            elif covers != "respondents":  # The students' table has those who did not answer.
                self._note_covers(covers, survey.students)
        outcomes = typed.loc[lines.to_numpy()].set_axis(lines.index)
        self.frame = self.frame.assign(**{name: outcomes[name] for name in roles})

    def _survey(self, key: str, file: SurveySpec) -> Survey:
        outcome = self.study.settings.outcome
        if separate := self._everyone.files.get(key):
            sheet, positions = separate.sheet, self.frame.index.get_indexer(pd.Index(separate.ids))
            sheet.set_aside(positions < 0, "opted out")
            positions = positions[positions >= 0]
        else:
            sheet, _, positions = self._joined(key.replace(".files.", ".", 1), file, key)
        stated, headers = outcome.headers_in(file), {}
        for place, column, role in after_leaving(self.study):
            if column in stated or role == "outcome":
                where = self.study.at(place.replace("outcome", key, 1))
                header: str | None = sheet.name_of(stated.get(column, column), where)
            else:
                header = find_spelling(column, sheet.columns)
                header = None if find_spelling(column, file.ignore) else header
            if header:
                # With one file of its own, the outcome's columns keep that file's spelling.
                headers[column if outcome.files else header] = header
        return Survey(file, sheet, positions, headers)

    def _joined(
        self, name: str, spec: TableSpec | SurveySpec, key: str
    ) -> tuple[Sheet, str, np.ndarray]:
        """Read a table: its rows that belong to students, its id column, and their positions."""
        joiner = (
            find_spelling(spec.matches, self.frame.columns)
            if spec.matches
            else self.spec.id and self.id
        )
        if not joiner:
            raise GradpathError(f"{self.study.at(key)}: set students.id, so that this can join.")
        keys = pd.concat(
            [self.frame[joiner], self.withdrawn[joiner].replace("", np.nan).drop_duplicates()]
        )
        shared = keys.dropna().duplicated()
        if shared.any():
            raise GradpathError(
                f"{self.spec.path}: two students have the {joiner} "
                f"{keys.dropna()[shared].iloc[0]!r}, so the rows of {spec.path} cannot be told "
                "apart. Mend or empty those cells."
            )
        # As a survey, a register with older exports must have the rows that it has as a register.
        is_register = (spec.path, spec.sheet) == (self.spec.path, self.spec.sheet)
        file = self.spec if is_register and self.spec.older_files else spec
        sheet = self.loader.read(name, file, key, outcome=self._outcome_header)
        column = self._clean_id_column(sheet, spec.id or joiner)
        positions = join_ids(sheet, column, keys, self.study.at("students"))
        refuse_poor_join(sheet, column, keys)

        def without(rows: np.ndarray, reason: str) -> np.ndarray:
            sheet.set_aside(rows, reason)
            return positions[~rows] if rows.any() else positions

        positions = without(positions < 0, "unknown student")
        positions = without(positions >= len(self.frame), "opted out")
        return (
            sheet,
            column,
            without(self._of_another_enrolment(sheet, positions), "another enrolment"),
        )

    def _of_another_enrolment(self, sheet: Sheet, positions: np.ndarray) -> np.ndarray:
        """A mask of the rows of students who enrolled twice, from the enrolment not kept."""
        column = self.cohort and self.enrolled_twice and find_spelling(self.cohort, sheet.columns)
        if not column:
            return np.zeros(len(positions), bool)
        cells = sheet.columns[column]
        stated = cells.rows(cells.values.map(fold))
        kept = self.frame[self.cohort].astype("str").map(fold).to_numpy()[positions]
        twice = self.frame.index.isin(self.enrolled_twice)[positions]
        return np.asarray(twice & (stated != kept) & (stated != ""))

    def _note_coverage(self, sheet: Sheet, positions: np.ndarray) -> None:
        covered = pd.Series(np.bincount(positions, minlength=len(self.frame)) > 0, self.frame.index)
        cohorts = self.frame[self.cohort] if self.cohort else pd.Series("all", self.frame.index)
        for cohort, members in covered.groupby(cohorts):
            sheet.account.coverage[str(cohort)] = (int(members.sum()), len(members))

    def improved(self, column: Column, values: pd.Series) -> Column:
        """The column with its `improve` checked against its values."""
        where = self.study.at(f"columns.{column.name}.improve")
        if column.improve in ("higher", "lower"):
            if column.kind != "number" and not getattr(values.dtype, "ordered", False):
                raise GradpathError(f"{where}: these values have no order. Give `order` too.")
        elif column.improve is not None:
            known = values.astype("category").cat.categories.astype("str")
            return replace(column, improve=match(column.improve, known, "value", where))
        return column


def _in_time_order(typed: TypedSheet, name: str) -> pd.Series:
    """The column that dates a table's rows, with terms by name in their order."""
    values = typed.frame[name]
    if name in typed.ambiguous:
        raise GradpathError(typed.ambiguous[name])
    if values.dtype.kind in "Mf" or getattr(values.dtype, "ordered", False):
        return values
    values = values.astype("category")
    if not (order := terms_in_order(values.cat.categories)):
        raise GradpathError(
            f"{typed.sheet.where}.date: {name!r} holds neither dates nor terms whose order is "
            f"plain, but {list(values.cat.categories[:3])}. Give that column an `order`."
        )
    return values.cat.reorder_categories(order, ordered=True)


def _holds_amounts(values: pd.Series) -> bool:
    """Whether most answers with a figure are sums, and not bands such as "40k - 50k"."""
    return bool(read_numbers(values).is_number.sum() > values.str.contains(r"\d").sum() / 2)
