"""What is stored of a run, but for its students' letters, forecasts and notes."""

import hashlib
import json
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import Any

import pandas as pd

from gradpath.data.dataset import Dataset
from gradpath.data.students import Role
from gradpath.data.study import Study
from gradpath.learning.evaluation import Evaluation, base_rates
from gradpath.learning.learner import StageLearner
from gradpath.learning.models import spread_over
from gradpath.learning.run import Run
from gradpath.letters.correspondence import Correspondence
from gradpath.masking import without_secrets
from gradpath.plain import to_json
from gradpath.progress import track
from gradpath.store.connection import Row
from gradpath.store.earlier_letters import OPENINGS
from gradpath.store.mailings import year_began
from gradpath.store.run_rows import RunRows
from gradpath.store.runs import Records, staged_name
from gradpath.store.student_records import Batch, StudentRecords

_STORED_ROLES: list[Role] = ["name", "email", "cohort", "adviser", "goal"]


def records_of(
    dataset: Dataset,
    stages: Sequence[StageLearner],
    batches: Sequence[Batch],
    correspondence: Correspondence,
    openings: dict[str, int],
    mailing: str,
) -> Records:
    """All that is stored of a run, from its stages and the batches of their students."""
    runs = [stage.run.without_protected() for stage in stages]
    study, spec = dataset.study, dataset.study.settings.study
    inputs = {without_secrets(account.address): account.digest for account in dataset.accounts}
    run = {
        "study": study.path.name,
        "name": spec.name,
        "rehearsal": dataset.rehearsal,
        "confirmed": dataset.confirmed,
        "classifier": runs[0].evaluation.classifier,
        "seed": spec.seed,
        "language": spec.language,
        "mailing": mailing or None,
        "year_began": year_began(dataset.classes.calendar),
        "study_text": without_secrets(study.text),
        "inputs": inputs | _wording_digests(study),
        "versions": {},
        "summary": {},
    }

    def rows() -> Iterator[RunRows]:
        for batch in track(batches, "Writing letters"):
            yield from (part.rows for part in batch())
        for stage in stages:
            stage.finish()
        artifacts = {
            staged_name(name, run.cohort if run.finalists else None): to_json(value)
            for run in runs
            for name, value in run.artifacts.items()
        }
        receipts = [to_json(stage.receipt) for stage in stages]
        yield RunRows(artifacts=artifacts | {OPENINGS.name: to_json(openings)}, receipts=receipts)

    def totals() -> tuple[Row, list[str]]:
        parts = [part for batch in batches for part in batch()]
        summary = _summary(dataset, runs, parts, correspondence)
        summary["reused"] = [stage.reused for stage in stages]
        summary = json.loads(without_secrets(to_json(summary)))
        reached = [student for part in parts for student in part.reached]
        return {"summary": summary, "versions": dataset.plugins.versions}, reached

    students = _students(dataset, runs, correspondence)
    batches[0]()  # A mistake in a template then shows before the database is touched.
    return Records(run, students, rows(), totals)


def _students(dataset: Dataset, runs: Sequence[Run], correspondence: Correspondence) -> list[Row]:
    students = dataset.students
    people = pd.DataFrame({role: students.by_role(role) for role in _STORED_ROLES})
    people["group"] = students.roster["group"].astype("str").replace("", None)
    people = people.loc[students.current].assign(
        language=pd.Series(correspondence.languages),
        school_year=pd.concat([run.school_years for run in runs]),
        needs_support=pd.concat([run.needs_support for run in runs]),
        reached=False,
    )
    people = people.rename_axis("student").reset_index()
    names, cells = (
        people.columns.tolist(),
        people.astype(object).where(people.notna(), None).to_numpy(),
    )
    return [dict(zip(names, row, strict=True)) for row in cells.tolist()]


def _summary(
    dataset: Dataset,
    runs: Sequence[Run],
    parts: Sequence[StudentRecords],
    correspondence: Correspondence,
) -> dict[str, Any]:
    """The summary that is stored with a run: its counts, scores and notices.

    Counts are of all stages. Where there can be only one value, it is the finalists'.
    """
    run, students = runs[0], dataset.students
    written = [letter.student for part in parts for letter in part.rows.letters]
    columns = {n: c for stage in runs[::-1] for n, c in stage.students.columns.items()}
    notices = [*dataset.notices, *correspondence.notices, *_notices(runs)]
    scores = [run.evaluation, run.evaluation.majority]
    hidden = dataset.hidden_outcomes[dataset.hidden_outcomes.index.isin(run.forecasts.index)]
    if dataset.rehearsal and len(hidden):
        outcomes = sorted({*students.outcomes, *hidden})
        rates = base_rates(students.outcome, hidden.index, outcomes)
        forecasts = spread_over(run.forecasts.loc[hidden.index], outcomes)
        rehearsed = Evaluation(run.evaluation.classifier, hidden, forecasts, rates, "rehearsal")
        scores += [rehearsed, rehearsed.majority]
    rules = sum((part.rules for part in parts), Counter[str]())
    particulars = sum((part.particulars for part in parts), Counter[int]())
    return {
        "standing": students.standing.value_counts().to_dict(),
        "accounts": [account.summary() for account in dataset.accounts],
        "scores": [evaluation.scores() for evaluation in scores],
        "labels": {name: c.label for name, c in columns.items() if c.label},
        "left_out": students.left_out,
        "decided": _decided_columns(dataset),
        "personal_artifacts": list(dict.fromkeys(chain(*(part.note_names for part in parts)))),
        "has_ids": bool(students.with_role("id")),
        "has_records": run.has_records,
        "min_group": run.study.settings.study.min_group,
        "letters": len(written),
        "needs_support": sum(int(stage.needs_support.sum()) for stage in runs),
        "nothing_new": len(students.current) - len(written),
        "stages": [_stage_summary(stage, set(written)) for stage in runs],
        "languages": dict(Counter(correspondence.languages[student] for student in written)),
        "reached": {rule.name: rules[rule.name] for rule in correspondence.rules},
        "contents": dict(sorted(sum((part.contents for part in parts), Counter[str]()).items())),
        "nothing_particular": particulars[0],
        "two_or_more_particulars": len(written) - particulars[0] - particulars[1],
        "base_rates": students.outcome.value_counts(normalize=True).to_dict(),
        "withheld": dict(sum((part.withheld for part in parts), Counter[str]())),
        "notices": [*notices, *dataset.plugins.failures.values()],
    }


def _decided_columns(dataset: Dataset) -> list[str] | None:
    """For a study with no `inputs`, the columns by which the next run can tell new ones."""
    if dataset.study.settings.students.inputs is not None:
        return None
    return [name for name, column in dataset.students.columns.items() if column.role != "undecided"]


def _stage_summary(run: Run, written: set[str]) -> dict[str, Any]:
    return {
        "cohort": run.cohort,
        "is_early": run.is_early,
        "students": len(run.students.current),
        "letters": len(written.intersection(run.students.current.tolist())),
        "needs_support": int(run.needs_support.sum()),
        "scores": [run.evaluation.scores(), run.evaluation.majority.scores()],
        "left_out": run.students.left_out,
        "has_records": run.has_records,
    }


def _notices(runs: Sequence[Run]) -> Iterator[str]:
    """The notices of all stages. One that only some stages have begins with their cohorts."""
    for notice in dict.fromkeys(notice for run in runs for notice in run.notices):
        cohorts = [str(run.cohort) for run in runs if notice in run.notices]
        yield notice if len(cohorts) == len(runs) else f"Cohort {', '.join(cohorts)}: {notice}"


def _wording_digests(study: Study) -> dict[str, str]:
    spec = study.settings.letters
    paths = {spec.rules: study.folder / spec.rules} if spec.rules else {}
    if spec.templates:
        folder = study.folder / spec.templates
        templates = [
            path for suffix in ("txt", "html", "typ", "po") for path in folder.rglob(f"*.{suffix}")
        ]
        paths |= {f"{spec.templates}/{path.relative_to(folder)}": path for path in templates}
    return {name: hashlib.sha256(path.read_bytes()).hexdigest() for name, path in paths.items()}
