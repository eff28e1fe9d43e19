"""What is stored of a run."""

import hashlib
import json
from collections import Counter
from collections.abc import Iterator
from typing import Any

import pandas as pd

from gradpath.data.dataset import Dataset
from gradpath.data.students import Role
from gradpath.data.study import Study
from gradpath.learning.evaluation import Evaluation, base_rates
from gradpath.learning.learner import StageLearner
from gradpath.learning.models import spread_over
from gradpath.letters.correspondence import Correspondence, Written
from gradpath.letters.plan import Planned
from gradpath.masking import without_secrets
from gradpath.plain import to_json
from gradpath.store.earlier_letters import OPENINGS
from gradpath.store.runs import staged_name
from gradpath.store.sent_copies import fingerprint_of, gist_of

_STORED_ROLES: list[Role] = ["name", "email", "cohort", "adviser", "goal"]


def _summary(
    dataset: Dataset, stages: list[Written], correspondence: Correspondence
) -> dict[str, Any]:
    """The summary that is stored with a run: its counts, scores and notices.

    Counts are of all stages. Where there can be only one value, it is the finalists'.
    """
    run, findings, students = stages[0].run, _planned(stages), dataset.students
    columns = {n: c for stage in stages[::-1] for n, c in stage.run.students.columns.items()}
    notices = [*dataset.notices, *correspondence.notices, *_notices(stages)]
    scores = [run.evaluation, run.evaluation.majority]
    hidden = dataset.hidden_outcomes[dataset.hidden_outcomes.index.isin(run.forecasts.index)]
    if dataset.rehearsal and len(hidden):
        outcomes = sorted({*students.outcomes, *hidden})
        rates = base_rates(students.outcome, hidden.index, outcomes)
        forecasts = spread_over(run.forecasts.loc[hidden.index], outcomes)
        rehearsed = Evaluation(run.evaluation.classifier, hidden, forecasts, rates, "rehearsal")
        scores += [rehearsed, rehearsed.majority]
    reached = Counter(f.rule for planned in findings.values() for _, f in planned)
    contents = Counter(
        key
        for planned in findings.values()
        for key in {name for adviser, f in planned for name in (adviser, f.topic.partition(":")[0])}
    )
    # Each part of the record that a finding quotes is one thing said.
    particulars = [
        sum(len(f.quotes) or 1 for _, f in planned if f.particular) for planned in findings.values()
    ]
    return {
        "standing": students.standing.value_counts().to_dict(),
        "accounts": [account.summary() for account in dataset.accounts],
        "scores": [evaluation.scores() for evaluation in scores],
        "labels": {name: c.label for name, c in columns.items() if c.label},
        "left_out": students.left_out,
        "decided": _decided_columns(dataset),
        "personal_artifacts": list(
            dict.fromkeys(name for stage in stages for name in stage.run.notes)
        ),
        "has_ids": bool(students.with_role("id")),
        "has_records": bool(students.has_record.any() or run.uses_relations),
        "min_group": run.study.settings.study.min_group,
        "letters": len(findings),
        "needs_support": sum(int(stage.run.needs_support.sum()) for stage in stages),
        "nothing_new": len(students.current) - len(findings),
        "stages": [_stage_summary(stage) for stage in stages],
        "languages": dict(Counter(correspondence.languages[student] for student in findings)),
        "reached": {rule.name: reached[rule.name] for rule in correspondence.rules},
        "contents": dict(sorted(contents.items())),
        "nothing_particular": particulars.count(0),
        "two_or_more_particulars": sum(count >= 2 for count in particulars),
        "base_rates": students.outcome.value_counts(normalize=True).to_dict(),
        "withheld": dict(sum((stage.plan.withheld for stage in stages), Counter())),
        "notices": [*notices, *dataset.plugins.failures.values()],
    }


def _decided_columns(dataset: Dataset) -> list[str] | None:
    """For a study with no `inputs`, the columns by which the next run can tell new ones."""
    if dataset.study.settings.students.inputs is not None:
        return None
    return [name for name, column in dataset.students.columns.items() if column.role != "undecided"]


def _stage_summary(stage: Written) -> dict[str, Any]:
    run = stage.run
    return {
        "cohort": run.cohort,
        "is_early": run.is_early,
        "students": len(run.students.current),
        "letters": len(stage.letters),
        "needs_support": int(run.needs_support.sum()),
        "scores": [run.evaluation.scores(), run.evaluation.majority.scores()],
        "left_out": run.students.left_out,
        "has_records": run.has_records,
    }


def _notices(stages: list[Written]) -> Iterator[str]:
    """The notices of all stages. One that only some stages have begins with their cohorts."""
    for notice in dict.fromkeys(notice for stage in stages for notice in stage.run.notices):
        cohorts = [str(stage.run.cohort) for stage in stages if notice in stage.run.notices]
        yield notice if len(cohorts) == len(stages) else f"Cohort {', '.join(cohorts)}: {notice}"


def _planned(stages: list[Written]) -> dict[str, list[Planned]]:
    return {student: planned for stage in stages for student, planned in stage.plan.letters.items()}


def records_of(
    learner: StageLearner,
    stages: list[Written],
    correspondence: Correspondence,
    openings: dict[str, int],
    mailing: str,
) -> dict[str, list[Any]]:
    """The rows to store for a finished run, by table."""
    dataset = learner.dataset
    study, students, spec = dataset.study, dataset.students, dataset.study.settings.study
    findings, runs = _planned(stages), [stage.run for stage in stages]
    people = pd.DataFrame({role: students.by_role(role) for role in _STORED_ROLES})
    people["group"] = students.roster["group"].astype("str").replace("", None)
    people = people.loc[students.current].assign(
        language=pd.Series(correspondence.languages),
        school_year=pd.concat([run.school_years for run in runs]),
        needs_support=pd.concat([run.needs_support for run in runs]),
    )
    people["reached"] = [
        any(f.rule for _, f in findings.get(student, ())) for student in people.index
    ]
    people = people.astype(object).where(people.notna(), None)
    emails = people["email"].to_dict()
    inputs = {without_secrets(account.address): account.digest for account in dataset.accounts}
    summary = _summary(dataset, stages, correspondence) | {"reused": learner.reused}
    return {
        "runs": [
            {
                "study": study.path.name,
                "name": spec.name,
                "rehearsal": dataset.rehearsal,
                "confirmed": dataset.confirmed,
                "classifier": runs[0].evaluation.classifier,
                "seed": spec.seed,
                "language": spec.language,
                "mailing": mailing or None,
                "study_text": without_secrets(study.text),
                "inputs": inputs | _wording_digests(study),
                "versions": dataset.plugins.versions,
                "summary": json.loads(without_secrets(to_json(summary))),
            }
        ],
        "receipts": [{"content": receipt} for receipt in learner.receipts],
        "students": people.rename_axis("student").reset_index().to_dict("records"),
        "forecasts": [
            {"student": student, "predicted": max(row, key=row.__getitem__), "probabilities": row}
            for run in runs
            for student, row in run.forecasts.to_dict("index").items()
        ],
        "findings": [
            {
                "student": student,
                "position": position,
                "adviser": adviser,
                "topic": finding.topic,
                "section": finding.section,
                "template": finding.template,
                "values": finding.values,
                "figure": finding.figure,
                "group_size": finding.group_size,
                "evidence": dict(finding.evidence),
                "text": correspondence.word(finding),
                "reason": finding.reason or None,
                "rule": finding.rule,
                "opening": finding.opportunity and finding.opportunity.key,
            }
            for student, planned in findings.items()
            for position, (adviser, finding) in enumerate(planned)
        ],
        "letters": [
            vars(letter)
            | {"text": letter.text, "fingerprint": fingerprint_of(letter, emails[letter.student])}
            | {"gist": gist_of(letter.undated_text), "expires": _expiry(findings[letter.student])}
            for stage in stages
            for letter in stage.letters
        ],
        "notes": [
            {"student": student, "name": name, "content": content}
            for run in runs
            for name, notes in run.notes.items()
            for student, content in notes.items()
        ],
        "artifacts": [
            {"name": staged_name(name, run.cohort if run.finalists else None), "content": value}
            for run in runs
            for name, value in run.artifacts.items()
        ]
        + [{"name": OPENINGS.name, "content": openings}],
    }


def _expiry(planned: list[Planned]) -> str | None:
    """The last day on which all of a letter is true."""
    days = [finding.expires.isoformat() for _, finding in planned if finding.expires]
    return min(days, default=None)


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
