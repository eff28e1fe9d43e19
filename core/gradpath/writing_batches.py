"""Writing a stage's letters in batches, each on a core of its own, as rows to store."""

import math
from collections.abc import Callable, Mapping
from functools import partial

from gradpath.learning.background import in_background
from gradpath.learning.run import Run
from gradpath.letters.correspondence import Correspondence
from gradpath.letters.findings import Finding
from gradpath.letters.plan import Veto
from gradpath.parallel import workers
from gradpath.store.student_records import StudentRecords, record_students

_WORTH_A_FORK = 500
_WORTH_SPLITTING = 1_500


def start_writing(
    correspondence: Correspondence,
    run: Run,
    offered: Mapping[str, list[Finding]],
    had: set[str],
    vetoes: list[Veto],
    is_last: bool,
) -> list[Callable[[], StudentRecords]]:
    """Start on a stage's letters, and return a function for each batch that waits for it.

    The last stage's last batch is written here and now, as this process has nothing else to do.
    """
    students = run.students.current.tolist()
    size = math.ceil(len(students) / min(workers(), len(students) // _WORTH_SPLITTING + 1)) or 1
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

    *batches, last = range(math.ceil(len(students) / size) or 1)
    is_here = is_last or len(students) < _WORTH_A_FORK
    batches += [] if is_here else [last]
    waiting = [in_background(partial(write, batch), run.context, ["adviser"]) for batch in batches]
    if is_here:
        records = write(last)
        waiting.append(lambda: records)
    return waiting
