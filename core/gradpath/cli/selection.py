"""`--group`, `--cohort` and `--adviser`, which narrow a command to some students."""

from dataclasses import replace

from gradpath.data.student_filter import StudentFilter
from gradpath.store.connection import Row
from gradpath.store.live_run import LiveRun
from gradpath.store.runs import StoredRun

_COLUMNS = ("group", "cohort", "adviser")


def select_students(
    run: StoredRun, group: list[str] | None, cohort: list[str] | None, adviser: list[str] | None
) -> StoredRun:
    """The run, narrowed to the students of these groups, cohorts and advisers.

    A student must have one of the values in each list that is given. None narrows nothing.

        lawyers = select_students(run, group=["Law"], cohort=None, adviser=None)
    """
    if not (wanted := StudentFilter(group, cohort, adviser)):
        return run
    rows = StoredRun(run.store, run.id, run.record).rows("students")
    values = wanted.values_among(lambda column: (row[column] for row in rows))
    chosen = (row["student"] for row in rows if all(row[name] in values[name] for name in values))
    return replace(LiveRun.of(run), chosen=frozenset(chosen))


def list_columns(run: StoredRun) -> dict[str, Row]:
    """By id, each student's group, cohort and adviser, as far as the study has those columns.

    list_columns(run)["0401"]  # {"group": "Law", "cohort": "2026"}
    """
    rows = StoredRun(run.store, run.id, run.record).rows("students")
    columns = [column for column in _COLUMNS if any(row[column] for row in rows)]
    return {row["student"]: {column: row[column] for column in columns} for row in rows}
