"""Writing a stage's letters in batches, each on a core of its own, as rows to store."""

import math
from collections.abc import Callable, Mapping
from functools import partial

from gradpath.learning.background import in_background
from gradpath.learning.run import Run
from gradpath.letters.correspondence import Correspondence
from gradpath.letters.findings import Finding
from gradpath.letters.plan import Veto
from gradpath.parallel import can_fork, workers
from gradpath.store.student_records import StudentRecords, record_students

_WORTH_A_FORK = 500
_WORTH_SPLITTING = 3_000


def start_writing(
    correspondence: Correspondence,
    run: Run,
    offered: Mapping[str, list[Finding]],
    had: set[str],
    vetoes: list[Veto],
) -> list[Callable[[], StudentRecords]]:
    """Start on a stage's letters, and return a function for each batch that waits for it."""
    students = run.students.current.tolist()
    is_here = len(students) < _WORTH_A_FORK or not can_fork()
    is_here |= run.context.plugins.has_third_party("adviser")  # Its veto may keep state.
    count = 1 if is_here else min(2 * workers(), len(students) // _WORTH_SPLITTING + 1)
    size = math.ceil(len(students) / count) or 1
    batch_of = {student: place // size for place, student in enumerate(students)}

    def write(batch: int) -> StudentRecords:
        ids = students[batch * size : (batch + 1) * size]
        # A finding for anyone else goes to the first batch, to be withheld and counted once.
        theirs = {
            adviser: [finding for finding in findings if batch_of.get(finding.student, 0) == batch]
            for adviser, findings in offered.items()
        }
        written = correspondence.write(run, ids, theirs, had, vetoes)
        return record_students(written, correspondence, ids)

    if is_here:
        records = write(0)
        return [lambda: records]
    # The later batches give way, so that the first are stored while those are still being written.
    return [
        in_background(partial(write, batch), run.context, [], cores=int(batch < workers()))
        for batch in range(math.ceil(len(students) / size))
    ]
