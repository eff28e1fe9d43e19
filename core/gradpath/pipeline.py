"""The main job: from a study's files to letters in the store."""

from collections import Counter, defaultdict
from dataclasses import replace
from pathlib import Path
from typing import Any, get_args

from gradpath.contracts import Analysed
from gradpath.dataset import Dataset, load_dataset
from gradpath.errors import GradpathError
from gradpath.evaluation import evaluate
from gradpath.findings import Finding, LetterSection
from gradpath.letters import Letter, LetterWriter
from gradpath.models import Context, Model
from gradpath.plugins import expect
from gradpath.progress import track
from gradpath.promises import Promises
from gradpath.recording import Findings, records_of
from gradpath.rules import OfficeRule, load_rules
from gradpath.standing import mostly_missing, unlike_any_graduate
from gradpath.store import Store, StoredRun, default_database
from gradpath.students import OPTED_OUT, PLACED, Students
from gradpath.study import Study, load_study
from gradpath.templating import Templates
from gradpath.trained import Run


def run(
    study: Study | str | Path = "study.toml",
    db: str | Path | None = None,
    classifier: str | None = None,
    rehearse: bool = False,
) -> StoredRun:
    """Learn from the graduates and store a draft letter for each current student, or nothing."""
    study = study if isinstance(study, Study) else load_study(study)
    store = Store(Path(db) if db else default_database(study.path))
    store.check_writable()
    dataset = replace(
        load_dataset(study, rehearse, db=store.path), tables={}
    )  # Card logs are large.
    _refuse_no_current(dataset)
    rules, writer = check_letters(dataset)
    trained = train(dataset, classifier or study.settings.model.classifier, rules)
    trained.artifacts["analyses"] = _analyse(trained)
    findings, withheld = _advise(replace(trained, students=trained.students.without("protected")))
    letters = _write(trained.students, findings, writer)
    return store.save(records_of(dataset, trained, findings, withheld, letters, writer))


def check_letters(dataset: Dataset) -> tuple[list[OfficeRule], LetterWriter]:
    """Find what would stop the letters, before any time goes into training."""
    study = dataset.study
    dataset.refuse_drift()
    rules = load_rules(study, dataset.students)
    dataset.plugins.working("adviser")  # Loads their templates.
    templates = Templates(dataset.plugins, study, study.settings.study.language)
    templates.check()
    writer = LetterWriter(templates, study, dataset.rehearsal)
    writer.write("", None, []).html(templates)
    return rules, writer


def _refuse_no_current(dataset: Dataset) -> None:
    if dataset.question:
        raise GradpathError(dataset.question)
    if dataset.students.current.empty:
        if len(dataset.students.who(PLACED, OPTED_OUT)):
            seen = "each one has an outcome already or has opted out"
        else:
            seen = (
                "the study's `current` picks nobody" if dataset.confirmed else "all have an outcome"
            )
        raise GradpathError(
            f"{dataset.study.path}: there are no current students to write to: {seen}. Add the "
            "students who are still studying, or try the letters on graduates with --rehearse."
        )


def train(dataset: Dataset, classifier: str, rules: list[OfficeRule]) -> Run:
    students, context = dataset.students, Context.of(dataset)
    evaluation = evaluate(lambda: context.make_classifier(classifier), context, students.outcome)
    model = _fit(context.make_classifier(classifier), students)
    forecasts = model.forecast(students.inputs.loc[students.current], students.outcomes)
    notices = list(dataset.notices)
    for reason, who in {
        "most of the record is missing": mostly_missing(students),
        "the record is unlike any graduate's": unlike_any_graduate(students),
    }.items():
        if count := who[forecasts.index].sum():
            notices.append(f"Students with no forecast, since {reason}: {count:,}.")
            forecasts = forecasts[~who[forecasts.index]]
    if not evaluation.beats_base_rates:
        notices.append(
            f"{classifier} did not beat the base rates on held-out graduates, "
            "so no letter carries a forecast or a mined rule."
        )
    if not students.adverse:
        notices.append(
            "No outcome is listed in outcome.adverse, so nobody is marked for support, and "
            "only numbers with `improve` are quoted."
        )
    if not dataset.confirmed and not dataset.rehearsal:
        notices.append(
            "Students with an empty outcome were taken as current. Some may be graduates who did "
            "not answer: before sending any letter, say who is current with study.current."
        )
    artifacts = dict(model.artifacts())
    return Run(
        dataset.study, students, context, model, evaluation, forecasts, rules, artifacts, notices
    )


def _fit(model: Model, students: Students) -> Model:
    for _ in track([model], f"Training {model.name}"):
        model.fit(students.past, students.outcome)
    return model


def _analyse(run: Run) -> dict[str, dict[str, Any]]:
    results, plugins = {}, run.context.plugins
    for name in track(plugins.working("analysis"), "Analysing"):
        analysis = run.context.make("analysis", name)
        with plugins.noting(name):  # The letters do not need it.
            try:
                result = analysis.analyze(run)
            except GradpathError as reason:  # Such as a regression where there is no pay.
                results[name] = {"skipped": str(reason)}
            else:
                results[name] = vars(expect(result, Analysed, name))
    return results


def _advise(run: Run) -> tuple[Findings, Counter[str]]:
    """Each student's findings with their advisers, in the letter's order, and those withheld."""
    promises, withheld = Promises(run), Counter[str]()
    by_topic: dict[str, dict[str, tuple[str, Finding]]] = defaultdict(dict)
    plugins = run.context.plugins
    for name in track(plugins.working("adviser"), "Advising"):
        with plugins.blaming(name):
            found = [
                expect(one, Finding, name) for one in run.context.make("adviser", name).advise(run)
            ]
        for finding in found:
            if reason := promises.broken_by(finding):
                withheld[f"{name}: {reason}"] += 1
                continue
            rival = by_topic[finding.student].get(finding.topic)
            if rival is None or finding.priority > rival[1].priority:
                by_topic[finding.student][finding.topic] = name, finding
    sections = get_args(LetterSection)
    return {
        student: sorted(
            by_topic[student].values(), key=lambda pair: sections.index(pair[1].section)
        )
        for student in run.students.current
    }, withheld


def _write(students: Students, findings: Findings, writer: LetterWriter) -> list[Letter]:
    known = students.by_role("name").dropna().astype("str")
    names = known[~known.str.fullmatch(r"(?i)#?n/a|null|unknown|[-?.]+")].to_dict()
    return [
        writer.write(student, names.get(student), [finding for _, finding in own])
        for student, own in track(findings.items(), "Writing letters")
    ]
