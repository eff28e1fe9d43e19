"""Taking each stage from its model to its letters, on every core, as rows to store."""

import math
from dataclasses import dataclass, replace
from functools import cache, partial

from gradpath.advising import Advisers
from gradpath.background import in_background
from gradpath.learning.learner import ANALYSES_USE, StageLearner, StageResults
from gradpath.letters.correspondence import Correspondence
from gradpath.letters.own_records import RECORD
from gradpath.parallel import can_fork, workers
from gradpath.progress import begin_phase
from gradpath.store.student_records import Batch, StudentRecords, record_students

_WORTH_A_BATCH = 2_000


@dataclass
class StageWriter:
    """The writer of a run's letters. `had` holds the students who were sent this mailing already.

    With `again`, earlier letters are not heeded. Nobody has a record to see in a `rehearsal`.
    """

    advisers: Advisers
    correspondence: Correspondence
    had: set[str]
    again: bool
    rehearsal: bool

    def start(self, stages: list[StageLearner]) -> list[Batch]:
        """The batches of all stages' students, some of which may still be at work.

        The lower years need the finalists' artifacts. After that, each goes on by itself.
        """
        finalists, *lower_years = stages
        begin_phase("learning")
        finalists.learn()
        begin_phase("writing")
        run = finalists.run
        is_apart = not run.context.plugins.has_third_party(*ANALYSES_USE, "adviser")
        if can_fork() and is_apart and not self.advisers.use_the_ledger(run):
            later = [self._elsewhere(stage, workers() // len(stages)) for stage in lower_years]
            return [*self._write(finalists), *later]
        batches = self._write(finalists)
        for stage in lower_years:
            stage.learn()
            batches += self._write(stage)
        return batches

    def _elsewhere(self, stage: StageLearner, cores: int) -> Batch:
        """Start a lower year's analyses, advisers and letters in a fork."""

        def work() -> tuple[list[StudentRecords], StageResults]:
            stage.learn()
            return [part for batch in self._write(stage) for part in batch()], stage.results

        _ = stage.training.results  # A fork cannot wait for another fork.
        done = in_background(work, stage.run.context.plugins, cores=cores)

        @cache
        def parts() -> list[StudentRecords]:
            records, stage.results = done()
            return records

        return parts

    def _write(self, stage: StageLearner) -> list[Batch]:
        """Ask the advisers, and then write the letters here or start them in batches."""
        run, correspondence = stage.run.without_protected(), self.correspondence
        run = replace(run, earlier={}) if self.again else run
        if not self.rehearsal:
            run.notes.write(RECORD.name, correspondence.records(run), RECORD.writer)
        offered, vetoes = self.advisers.ask(run)
        students = run.students.current.tolist()
        # A third party's veto may keep state.
        may_fork = can_fork() and not run.context.plugins.has_third_party("adviser")
        count = min(2 * workers(), len(students) // _WORTH_A_BATCH + 1) if may_fork else 1
        size = math.ceil(len(students) / count) or 1
        batch_of = {student: place // size for place, student in enumerate(students)}

        def write(batch: int) -> list[StudentRecords]:
            ids = students[batch * size : (batch + 1) * size]
            # A finding for anyone else goes to the first batch, to be withheld and counted once.
            theirs = {
                adviser: [one for one in findings if batch_of.get(one.student, 0) == batch]
                for adviser, findings in offered.items()
            }
            written = correspondence.write(run, ids, theirs, self.had, vetoes)
            return [record_students(written, correspondence, ids)]

        if count == 1:
            records = write(0)
            return [lambda: records]
        # The later batches give way, so that the first are stored while those are being written.
        return [
            in_background(partial(write, batch), run.context.plugins, cores=int(batch < workers()))
            for batch in range(count)
        ]
