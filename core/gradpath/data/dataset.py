"""From a study to its students, ready for a model, with an account of every row."""

from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Self

import pandas as pd

from gradpath.data.advisers import read_contacts
from gradpath.data.classes import Classes
from gradpath.data.comparability import set_sparse_aside
from gradpath.data.features import with_features
from gradpath.data.guards import find_drift, leave_out_unfit
from gradpath.data.holds import Hold
from gradpath.data.opportunities import Opportunity, read_opportunities
from gradpath.data.outcomes import settle_outcomes, with_part_time_apart
from gradpath.data.reading.accounts import Account
from gradpath.data.reading.loader import Loader
from gradpath.data.reading.opt_outs import AskLedger, OptOuts, unmatched_opt_outs
from gradpath.data.reading.register import Register
from gradpath.data.relations import Relations, build_relations
from gradpath.data.scales import find_mixed_scales
from gradpath.data.stages import Stage, find_timelines, narrowed_to, without_growing
from gradpath.data.standing import RollCall, call_roll, pick_current
from gradpath.data.students import ANOTHER_STAGE, OTHER, Students
from gradpath.data.study import Study
from gradpath.data.tables import Table
from gradpath.data.timeline import Timeline
from gradpath.errors import GradpathError
from gradpath.mistakes import gathering_mistakes, going_on_past_mistakes
from gradpath.plugins import Plugins
from gradpath.progress import doing
from gradpath.text import find_spelling, match


@dataclass(frozen=True)
class Dataset:
    """A study's data, read and cleaned: its students, tables and relations. Nothing is learnt.

    `load_dataset` makes one:

        dataset = load_dataset(load_study("study.toml"))
        X, y = dataset.students.past, dataset.students.outcome
    """

    study: Study
    plugins: Plugins
    students: Students
    """Every student and graduate, with the columns that the finalists' stage has."""
    relations: Relations
    tables: dict[str, Table]
    opportunities: list[Opportunity]
    accounts: list[Account]
    opt_outs: OptOuts
    rehearsal: bool
    hidden_outcomes: pd.Series
    """The outcomes of current students: all in a rehearsal, else any early answers."""
    confirmed: bool
    """False where an empty outcome is the only sign that a student is current."""
    question: str | None
    """What the user must settle before there can be letters."""
    classes: Classes
    notices: list[str] = field(default_factory=list)
    stages: list[Stage] = field(default_factory=list)
    """A stage for each current cohort, the finalists first."""
    holds: list[Hold] = field(default_factory=list)
    """The open questions that keep students from being mailed."""

    def at(self, stage: Stage) -> Self:
        """The data as one stage has it, in which only that stage's students are current."""
        return replace(self, students=stage.students, relations=stage.relations, stages=[stage])

    @property
    def opt_out_notices(self) -> list[str]:
        """The notices about opt-outs that matched no student."""
        return unmatched_opt_outs(self.accounts)

    @property
    def remarks(self) -> list[str]:
        """The file readers' remarks, less those on encodings. They may quote names: store none."""
        return [
            remark
            for account in self.accounts
            for remark in account.remarks
            if remark not in account.encoding_remarks
        ]

    def refuse_drift(self) -> None:
        """Raise an error if an input's scale or categories differ grossly between students."""
        accepted, where = (
            self.study.settings.study.accept_drift,
            self.study.at("study.accept_drift"),
        )
        if accepted is True:
            return
        columns = {name: None for stage in self.stages for name in stage.students.columns}
        names = [match(name, columns, "column", where) for name in accepted or ()]
        seen = {}
        for stage in self.stages[::-1]:
            who = f"the cohort {stage.cohort}" if len(self.stages) > 1 else "current students"
            for name, what in find_drift(stage.students).items():
                seen[name] = f"differs grossly for {who}: {what}"
        # Programmes are renamed from year to year. That is asked about, and stops nothing.
        students = self.students
        for grouping in (students.group_column, students.school_column, students.level_column):
            seen.pop(grouping or "", None)
        seen |= {
            n: f"is on two scales: {what}"
            for n, what in find_mixed_scales(self.stages[0].students).items()
        }
        if drifting := [name for name in seen if name not in names]:
            raise GradpathError(
                f"{drifting[0]!r} {seen[drifting[0]]}. Mend the data, give the column a role such "
                f"as cohort or ignore, or, if the difference is real, set {where} = "
                f"{[*names, *drifting]}."
            )


@gathering_mistakes()
@doing("Reading your files")
def read_dataset(
    study: Study,
    plugins: Plugins,
    ask_ledger: AskLedger,
    rehearse: bool,
    relations: bool,
    decided_before: Collection[str] | None = None,
) -> Dataset:
    loader = Loader(study.path, plugins)
    register = Register(study, loader, ask_ledger, decided_before)
    ids = register.frame.index
    students = Students(
        with_part_time_apart(register.frame, register.columns, study),
        register.columns,
        standing=pd.Series(OTHER, index=ids),
        filled=pd.DataFrame(index=ids),
        group_column=register.groupings.get("group"),
        school_column=register.groupings.get("school"),
        level_column=register.groupings.get("level"),
        separate=register.separate,
        former=register.former,
        covers=register.covers,
    )
    tables = _read_tables(register, students)
    # What uses a table that could not be read has no mistake of its own to report.
    readable = _without_users_of(study.settings.tables.keys() - tables.keys(), study)
    notices = unmatched_opt_outs(loader.accounts)
    opportunities: list[Opportunity] = []
    with going_on_past_mistakes():
        groups = students.roster["group"].cat.categories
        opportunities, remarks = read_opportunities(study, loader, groups)
        notices += remarks
    with going_on_past_mistakes():
        contacts, remarks = read_contacts(study, loader, students)
        students, notices = replace(students, contacts=contacts), notices + remarks
    classes = Classes.of(students, study)
    maker = _StageMaker(register, readable, plugins, tables, students, classes, rehearse, relations)
    timelines = maker.timelines()
    finalists, roll = maker.stage(next(iter(timelines), None), notices, is_first=True)
    stages = [finalists, *(maker.stage(timeline, [])[0] for timeline in timelines[1:])]
    final_standing = finalists.students.standing
    standing = final_standing.mask(final_standing == ANOTHER_STAGE, roll.students.standing)
    students = replace(finalists.students, standing=standing)
    notices += [*_column_notices(students), *_relation_notices(finalists.relations)]
    notices += _stage_notices(stages)
    notices += _survey_notices(students, roll.hidden_outcomes, study)
    return Dataset(
        study, plugins, students, finalists.relations, tables, opportunities, loader.accounts,
        register.opt_outs, rehearse, roll.hidden_outcomes, roll.confirmed, roll.question, classes,
        notices, [stage for stage in stages if len(stage.students.current)] or [finalists],
    )  # fmt: skip


@dataclass(frozen=True)
class _StageMaker:
    """The maker of each stage's students and relations, from the tables that were read."""

    register: Register
    study: Study
    plugins: Plugins
    tables: dict[str, Table]
    students: Students
    classes: Classes
    rehearse: bool
    relations: bool

    def timelines(self) -> list[Timeline]:
        students, study = self.students, self.study
        if not students.with_role("cohort"):
            return []
        if any(
            f"{name}." in (study.settings.study.current or "") for name in study.settings.features
        ):
            students = with_features(students, self.tables, study, self.plugins, [])
        found = []
        with going_on_past_mistakes():
            current, _, _ = pick_current(students, study, self.classes, self.register.silences)
            answered = students.by_role("outcome").notna()
            found = find_timelines(self.classes, current, answered)
        return found[:1] if self.rehearse else found

    def stage(
        self, timeline: Timeline | None, notices: list[str], is_first: bool = False
    ) -> tuple[Stage, RollCall]:
        register, study, plugins, tables = self.register, self.study, self.plugins, self.tables
        students = with_features(self.students, tables, study, plugins, notices, timeline)
        if is_first:  # An earlier year lacks some of the columns that the study names.
            _check_names(students, register.study)
        students = _with_improve_checked(students, register, is_first)
        built = Relations(students.frame.index)
        if self.relations:
            built = build_relations(study, plugins, tables, students.roster, timeline)
        no_letters = register.opt_outs.of_letters
        roll = call_roll(
            students, study, self.classes, no_letters, register.silences, self.rehearse
        )
        roll = settle_outcomes(roll, register.silences, study)
        students, studying = roll.students, roll.studying
        if timeline:
            students = narrowed_to(students, timeline)
            studying = studying[timeline.members[studying]]
        if timeline and timeline.is_early:
            dated = [
                f"features.{name}"
                for name, spec in study.settings.features.items()
                if tables[match(spec.table, tables, "table", study.at("features"))].date
            ]
            students = without_growing(students, dated)
        keep = [
            find_spelling(name, students.columns) or "" for name in study.settings.students.keep
        ]
        students = set_sparse_aside(leave_out_unfit(students, studying, keep))
        cohort = timeline.cohort if timeline and not self.rehearse else None
        return Stage(cohort, timeline.years_to_go if timeline else 0, students, built), roll


def _without_users_of(tables: set[str], study: Study) -> Study:
    kept = {
        key: {
            n: spec for n, spec in getattr(study.settings, key).items() if spec.table not in tables
        }
        for key in ("features", "relations")
    }
    return replace(study, settings=study.settings.model_copy(update=kept))


def _check_names(students: Students, study: Study) -> None:
    columns = students.columns
    made = {column.source.removeprefix("features.") for column in columns.values()}
    named = {"columns": study.settings.columns, "students.keep": study.settings.students.keep}
    for key, names in named.items():
        for name in names:
            if name.partition(".")[0] not in study.settings.features.keys() - made:
                with going_on_past_mistakes():
                    match(name, [*columns, *study.settings.features], "column", study.at(key))


def _with_improve_checked(students: Students, register: Register, is_first: bool) -> Students:
    columns = dict(students.columns)
    for name, column in columns.items():
        # In an earlier year, nobody may have reached the value yet.
        with going_on_past_mistakes() if is_first else suppress(GradpathError):
            columns[name] = register.improved(column, students.frame[name])
    return replace(students, columns=columns)


def _stage_notices(stages: list[Stage]) -> Iterator[str]:
    for stage in stages[1:]:
        by_reason: dict[str, list[str]] = {}
        for name, reason in stage.students.left_out.items():
            if name not in stages[0].students.left_out:
                by_reason.setdefault(reason, []).append(repr(name))
        for reason, names in by_reason.items():
            yield f"Left out for the cohort {stage.cohort}: {', '.join(names)}, since {reason}."


def _survey_notices(students: Students, unused: pd.Series, study: Study) -> Iterator[str]:
    cohorts = students.roster["cohort"][students.awaiting_survey.intersection(unused.index)]
    for name, count in cohorts.astype("str").value_counts().items():
        yield (
            f"The class of {name} counts as surveyed {study.settings.study.survey_months} months "
            f"after it left, so its {count:,} answers are not used yet. If its survey is over, "
            "give fewer with `gradpath study set survey_months MONTHS`."
        )


def _column_notices(students: Students) -> Iterator[str]:
    for name, reason in students.left_out.items():
        was_screened = students.columns[name].role != "left out"
        remedy = " If that is wrong, name it in students.keep." * was_screened
        yield f"{name!r} is left out, since {reason}.{remedy}"
    if undecided := students.with_role("undecided"):
        yield (
            f"Undecided columns, which nothing uses: {', '.join(map(repr, undecided))}. "
            "See them with `gradpath columns`, and admit one with "
            "`gradpath columns set COLUMN --role input --label WORDS`."
        )
    if not students.with_role("input"):
        yield "No column is an input, so letters give no forecast and speak of all graduates."
    if unsettled := [wording for wording in students.wordings if not wording.is_settled]:
        yield (
            f"Graduates who are not learnt from, since the kind of their outcome is not known: "
            f"{sum(wording.rows for wording in unsettled):,}, such as {unsettled[0].text!r}. "
            "`gradpath outcomes` lists the wordings, and `gradpath outcomes set WORDING --kind "
            "KIND` settles one."
        )
    if "unknown" in students.covers.values() and students.outcome_kinds:
        yield (
            "It is not known whom the outcomes cover, so there is no knowledge rate, and no rate "
            "over the whole class. Say so with `gradpath files set FILE --covers "
            "class|respondents|placed`."
        )
    meant = {*students.outcome_kinds, *students.outcome_labels, *students.adverse}
    if unnamed := [name for name in students.outcomes if name not in meant]:
        yield (
            f"Letters never name the outcomes {', '.join(map(repr, unnamed))}, which have no "
            "kind or label. Give them one under [outcome.kinds] or [outcome.labels]."
        )


def _relation_notices(relations: Relations) -> Iterator[str]:
    for name, graph in relations.graphs.items():
        if counts := ", ".join(f"{len(n):,} {why}" for why, n in graph.set_aside.items() if len(n)):
            yield f"relations.{name}: rows set aside: {counts}."
        if not graph.weights.nnz:
            yield f"relations.{name} links nobody."


def _read_tables(register: Register, students: Students) -> dict[str, Table]:
    ids = pd.Series(pd.Categorical(students.frame.index, students.frame.index), register.lines)
    tables = {"students": Table("students", students.frame.set_axis(register.lines), ids)}
    for name, spec in register.study.settings.tables.items():
        with going_on_past_mistakes():
            tables[name] = register.table(name, spec)
    for name, table in tables.items():
        # A protected column stays out of reach in whichever table repeats it.
        barred = students.refused if name == "students" else students.with_role("protected")
        refused = {
            column: f"{register.study.path}: {students.refused[twin]}"
            for column in table.frame.columns
            if (twin := find_spelling(column, barred))
        }
        refused |= table.refused
        tables[name] = replace(
            table, frame=table.frame.drop(columns=list(refused)), refused=refused
        )
    return tables
