"""The main job: from a study's files to letters in the store."""

import gc
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from sqlite_utils import Database

from gradpath.advising import Advisers
from gradpath.background import in_background
from gradpath.data.dataset import Dataset, read_dataset
from gradpath.data.finding_holds import find_holds
from gradpath.data.students import OPTED_OUT, PLACED
from gradpath.data.study import Study, load_study
from gradpath.errors import GradpathError
from gradpath.learning.learner import start_learning
from gradpath.learning.models import Context
from gradpath.letters.correspondence import Correspondence
from gradpath.letters.office_rules import load_office_rules
from gradpath.letters.templates import Templates
from gradpath.mistakes import gathering_mistakes, going_on_past_mistakes
from gradpath.packs import use_packs
from gradpath.parallel import Task, can_fork, workers
from gradpath.plugins import Plugins
from gradpath.progress import begin_phase
from gradpath.stage_writer import StageWriter
from gradpath.store.earlier_letters import earlier_letters, openings_so_far
from gradpath.store.enrolment import Enrolment
from gradpath.store.ledger import Ledger
from gradpath.store.mailings import find_mailing
from gradpath.store.memories import last_memories
from gradpath.store.recording import records_of
from gradpath.store.runs import Store, StoredRun, default_database


@contextmanager
def _collecting_seldom() -> Iterator[None]:
    """Make Python's garbage collector run less often.

    A run keeps millions of small objects, and Python would search them all again and again.
    """
    usual = gc.get_threshold()
    gc.set_threshold(2_000_000, 1_000, 1_000)
    try:
        yield
    finally:
        gc.set_threshold(*usual)


@_collecting_seldom()
def run(
    study: Dataset | Study | str | Path = "study.toml",
    db: str | Path | None = None,
    classifier: Any = None,
    rehearse: bool = False,
    carry_over: bool = False,
    show_remark: Callable[[str], None] = lambda remark: None,
    again: bool = False,
    fresh: bool = False,
) -> StoredRun:
    """Learn from the graduates and store a draft letter for each current student, or nothing.

    `classifier` is a plugin's name, or a scikit-learn classifier. `carry_over` accepts that many
    students' ids have changed since the last run. `show_remark` is told what was guessed in reading
    the files, which may quote names and so is never stored. `again` writes everyone a whole letter,
    whatever earlier mailings told them. `fresh` reuses nothing that the last run learnt. A
    `study` that `load_dataset` has read, with the same `db` and `rehearse`, is not read again.

        stored = gradpath.run("study.toml", classifier="logistic")
        print(stored.letters()[0].text)
    """
    begin_phase("reading")
    read, study = (study, study.study) if isinstance(study, Dataset) else (None, study)
    with gathering_mistakes():
        study = study if isinstance(study, Study) else load_study(study)
        classifier = study.settings.model.classifier if classifier is None else classifier
        store = Store(Path(db) if db else default_database(study.path))
        store = store if db or study.has_file else Store.temporary()
        store.check_writable()
        is_first = fresh or not store.runs(study.path.name)
        recalling = Task(partial(last_memories, store, study.path.name), may_fork=not is_first)
        ledger = Ledger(store, study.path.name)
        dataset = replace(read, tables={}) if read else _read(study, rehearse, store, is_first)
        dataset = ledger.with_goals(dataset)
        # A run with nothing to learn need not import the classifier. Training checks it otherwise.
        correspondence = _checked(dataset, classifier if is_first else None)
        _refuse_no_current(dataset)
    for remark in dataset.remarks:
        show_remark(remark)
    enrolment = Enrolment(store, dataset)
    dataset.notices.extend(enrolment.check(carry_over))
    persons = {} if rehearse else enrolment.persons()
    openings = openings_so_far(
        store, study.path.name, (opening.key for opening in dataset.opportunities)
    )
    mailing = find_mailing(store, study.settings.study.mailing, dataset.classes.calendar).name
    earlier, had = earlier_letters(store, dataset, persons, mailing, openings)
    dataset.notices.extend(hold.notice for hold in dataset.holds if hold.students)
    if had and not (study.settings.study.leaves or dataset.classes.years_to_go):
        dataset.notices.append(
            "Each academic year is a new mailing. Say when one ends with "
            "`gradpath study set leaves MONTH`."
        )
    memories, versions = ({}, {}) if fresh else recalling()
    stages = start_learning(dataset, classifier, earlier, memories)
    advisers = Advisers(ledger, persons)
    batches = StageWriter(advisers, correspondence, had, again, rehearse).start(stages)
    if any(stage.has_cached_model for stage in stages):
        dataset.plugins.versions |= versions
    _ = enrolment.sightings  # Now, and not once the other cores have nothing left to do.
    records = records_of(dataset, stages, batches, correspondence, openings, mailing)
    begin_phase("storing")

    def record(db: Database, number: int) -> None:
        enrolment.record(db, number)
        if not rehearse:
            advisers.save(db, number)

    return store.save(records, with_it=record)


def _read(study: Study, rehearse: bool, store: Store, will_learn: bool) -> Dataset:
    """A run's data. If it will learn, another core reads while this one imports the libraries."""
    plugins = Plugins(study.folder)

    def read() -> Dataset:
        # The tables have done their work, and card logs are large.
        return replace(load_dataset(study, rehearse, plugins, store.path), tables={})

    if not (will_learn and study.has_file and can_fork()):
        return read()
    kinds = ["source", "preparer", "relation-builder"]
    reading = in_background(read, plugins, kinds, workers())
    model = study.settings.model
    plugins.preload("adviser", "analysis", names=[model.classifier, model.rules, model.clusterer])
    use_packs(plugins)  # As reading does in the fork.
    with suppress(GradpathError):
        Templates(plugins, study, study.settings.study.language).gaps()
    return reading()


def load_dataset(
    study: Study,
    rehearse: bool = False,
    plugins: Plugins | None = None,
    db: Path | None = None,
    relations: bool = True,
) -> Dataset:
    """Read, clean and join everything that the study names. This trains nothing.

    Students whom the database `db` has as erased or opted out are left out. `rehearse` hides some
    graduates' outcomes, and without `relations` no graph is built.

        students = load_dataset(load_study("study.toml")).students
    """
    store = Store(db or default_database(study.path))
    ledger, decided = Ledger(store, study.path.name), None
    for last in store.runs(study.path.name)[-1:] if study.settings.students.inputs is None else ():
        decided = last.summary.get("decided")
    plugins = plugins or Plugins(study.folder)
    dataset = read_dataset(study, plugins, ledger.left_out_among, rehearse, relations, decided)
    if rehearse:
        return dataset
    mailing = find_mailing(store, study.settings.study.mailing, dataset.classes.calendar)
    holds = find_holds(dataset, mailing.is_in_a_later_year, Enrolment(store, dataset).doubts())
    return replace(dataset, holds=list(holds))


def check_letters(dataset: Dataset, classifier: Any = None) -> Correspondence:
    """Check that a dataset's letters can be written, and return their writer.

    This takes no training, so mistakes show early. `classifier` replaces the study's.

        notices = check_letters(load_dataset(load_study("study.toml"))).notices
    """
    stated = dataset.study.settings.model.classifier
    return _checked(dataset, stated if classifier is None else classifier)


def _checked(dataset: Dataset, classifier: Any) -> Correspondence:
    study, office_rules = dataset.study, []
    with going_on_past_mistakes():
        dataset.refuse_drift()
    with going_on_past_mistakes():
        context = Context.of(dataset)
        if classifier is not None:
            context.make_classifier(classifier)
    with going_on_past_mistakes():
        office_rules = load_office_rules(study, dataset.students)
    return Correspondence(dataset, office_rules)


def _refuse_no_current(dataset: Dataset) -> None:
    if dataset.question:
        raise GradpathError(dataset.question)
    if dataset.students.current.empty:
        if len(dataset.students.with_standing(PLACED, OPTED_OUT)):
            seen = "each one has an outcome already or has opted out"
        else:
            seen = (
                "the study's `current` picks nobody" if dataset.confirmed else "all have an outcome"
            )
        raise GradpathError(
            f"{dataset.study.path}: there are no current students to write to: {seen}. Add the "
            "students who are still studying, or try the letters on graduates with --rehearse."
        )
