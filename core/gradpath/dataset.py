"""From a study to its students, ready for a model, with an account of every row."""

from dataclasses import dataclass, field, replace
from pathlib import Path

import pandas as pd

from gradpath.config import configure
from gradpath.contracts import Features
from gradpath.erasure import Erased
from gradpath.errors import GradpathError
from gradpath.guards import find_drift, leave_out_unfit
from gradpath.names import find, match
from gradpath.outcomes import settle_outcomes
from gradpath.plugins import Plugins, expect
from gradpath.progress import track
from gradpath.reading.accounts import Account
from gradpath.reading.loader import Loader
from gradpath.reading.register import Register, describe
from gradpath.relations import Relations, build_relations
from gradpath.standing import set_sparse_aside, settle_standing
from gradpath.store import Store, default_database
from gradpath.students import OTHER, Students
from gradpath.study import ColumnSpec, Study
from gradpath.tables import Table


@dataclass(frozen=True)
class Dataset:
    study: Study
    plugins: Plugins
    students: Students
    relations: Relations
    tables: dict[str, Table]
    accounts: list[Account]
    rehearsal: bool
    hidden: pd.Series
    """The outcomes of current students: all in a rehearsal, else any early answers."""
    confirmed: bool
    question: str | None
    notices: list[str] = field(default_factory=list)

    def refuse_drift(self) -> None:
        accepted, where = (
            self.study.settings.study.accept_drift,
            self.study.at("study.accept_drift"),
        )
        if accepted is True:
            return
        names = [match(name, self.students.columns, "column", where) for name in accepted or ()]
        drift = {
            name: seen for name, seen in find_drift(self.students).items() if name not in names
        }
        if drift:
            name, seen = next(iter(drift.items()))
            raise GradpathError(
                f"{name!r} differs grossly for current students: {seen}. Mend the data, give the "
                "column a role such as cohort or ignore, or, if the change is real, set "
                f"{where} = {list(drift)}."
            )


def load_dataset(
    study: Study,
    rehearse: bool = False,
    plugins: Plugins | None = None,
    db: Path | None = None,
    relations: bool = True,
) -> Dataset:
    """Read, clean and join everything that the study names. This trains nothing.

    Students who were erased from the database `db` are left out.
    """
    plugins = plugins or Plugins(study.folder)
    loader = Loader(study.path, plugins)
    register = Register(study, loader, Erased(Store(db or default_database(study.path))).among)
    frame = register.frame
    students = Students(
        frame,
        register.columns,
        standing=pd.Series(OTHER, index=frame.index),
        filled=pd.DataFrame(index=frame.index),
        group_column=register.group,
    )
    tables = _read_tables(register, students)
    notices = [
        f"{a.address}: opt-outs that match no student: {len(a.unjoined):,}, such as "
        f"{a.unjoined[-3:]}."
        for a in loader.accounts
        if a.table == "exclude" and a.unjoined
    ]
    students = _with_features(students, tables, study, plugins, notices)
    for name in study.settings.columns:
        match(name, [*students.columns, *study.settings.features], "column", study.at("columns"))
    columns = {n: register.improved(c, students.frame[n]) for n, c in students.columns.items()}
    students = replace(students, columns=columns)
    standing = settle_outcomes(
        settle_standing(students, study, register.no_letters, rehearse), study
    )
    where = study.at("students.keep")
    keep = [match(name, columns, "column", where) for name in study.settings.students.keep]
    students = set_sparse_aside(leave_out_unfit(standing.students, standing.studying, keep))
    notices += [
        f"{name!r} is left out, since {students.columns[name].reason}."
        for name in students.having("left out")
    ]
    built = (
        build_relations(study, plugins, tables, students.roster)
        if relations
        else Relations(frame.index)
    )
    for name, graph in built.graphs.items():
        if counts := ", ".join(f"{len(n):,} {why}" for why, n in graph.set_aside.items() if len(n)):
            notices.append(f"relations.{name}: rows set aside: {counts}.")
        if not graph.weights.nnz:
            notices.append(f"relations.{name} links nobody.")
    return Dataset(
        study, plugins, students, built, tables, loader.accounts, rehearse,
        standing.hidden, standing.confirmed, standing.question, notices,
    )  # fmt: skip


def _read_tables(register: Register, students: Students) -> dict[str, Table]:
    ids = pd.Series(pd.Categorical(students.frame.index, students.frame.index), register.lines)
    tables = {"students": Table("students", students.frame.set_axis(register.lines), ids)}
    for name, spec in register.study.settings.tables.items():
        tables[name] = register.table(name, spec)
    for name, table in tables.items():
        # A protected column stays out of reach in whichever table repeats it.
        barred = students.refused if name == "students" else students.having("protected")
        refused = {
            column: f"{register.study.path}: {students.refused[twin]}"
            for column in table.frame.columns
            if (twin := find(column, barred))
        }
        refused |= table.refused
        tables[name] = replace(
            table, frame=table.frame.drop(columns=list(refused)), refused=refused
        )
    return tables


def _with_features(
    students: Students, tables: dict[str, Table], study: Study, plugins: Plugins, notices: list[str]
) -> Students:
    frames, filled, columns = [students.frame], [students.filled], dict(students.columns)
    ids, specs = students.frame.index, study.settings.columns
    for name, spec in track(study.settings.features.items(), "Preparing features"):
        where = study.at(f"features.{name}")
        maker = configure(plugins.get("preparer", spec.preparer, where), spec.options, where)
        if not hasattr(maker, "features"):
            raise GradpathError(f"{where}: {spec.preparer} belongs in model.transformers.")
        table = tables[match(spec.table, tables, "table", where)].where(spec.where, where)
        with plugins.blaming(spec.preparer):
            made = expect(maker.features(table, students.roster), Features, spec.preparer)
        notices += [f"features.{name}: {notice}" for notice in made.notices]
        if made.filled is not None:
            filled.append(made.filled.reindex(ids, fill_value=False).add_prefix(f"{name}."))
        for short, values in made.frame.reindex(ids).items():
            full = f"{name}.{short}"
            if find(full, columns):
                raise GradpathError(f"{where}: there is a column {full!r} already. Rename one.")
            stated = {"label": made.labels.get(str(short))}
            for key in (name, full):
                stated |= specs.get(find(key, specs) or "", ColumnSpec()).model_dump(
                    exclude_unset=True
                )
            if unusable := stated.keys() - {"label", "quote", "improve", "advice"}:
                raise GradpathError(
                    f"{study.at(f'columns.{name}')}: set {min(unusable)} on the table's own "
                    f"column, under tables.{spec.table}.columns."
                )
            is_number = pd.api.types.is_numeric_dtype(values)
            frames.append(values.astype(float if is_number else "category").to_frame(full))
            columns[full] = describe(
                full, "input", "number" if is_number else "category", f"features.{name}",
                ColumnSpec.model_validate(stated),
            )  # fmt: skip
    return replace(
        students, frame=pd.concat(frames, axis=1), columns=columns, filled=pd.concat(filled, axis=1)
    )
