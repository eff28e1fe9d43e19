"""What the students of a new run have been sent, from the copies that the ledger keeps."""

from collections.abc import Iterable, Mapping
from functools import cache

from gradpath.data.dataset import Dataset
from gradpath.data.opportunities import untracked
from gradpath.learning.artifacts import Artifact
from gradpath.learning.sent import SentLetter
from gradpath.letters.letter import Letter
from gradpath.store.mailings import day_of
from gradpath.store.runs import Store

OPENINGS = Artifact[dict[str, int]]("gradpath openings", writer="gradpath")
"""By each opening's key, the first run that had it. Each run hands it on, so pruning loses none."""


def openings_so_far(store: Store, study: str, keys: Iterable[str]) -> dict[str, int]:
    """What the next run is to store as `OPENINGS`."""
    known = next((run.get(OPENINGS) for run in store.runs(study)[-1:]), None) or {}
    known = {untracked(key): first for key, first in known.items()}
    number = max((run.id for run in store.runs()), default=0) + 1
    return {key: known.get(key, number) for key in keys}


def earlier_letters(
    store: Store,
    dataset: Dataset,
    persons: Mapping[str, int],
    mailing: str,
    openings: Mapping[str, int],
) -> tuple[dict[str, list[SentLetter]], set[str]]:
    """By id, the letters of other mailings that arrived; and who has had this mailing's.

    A finalist's are only those of this academic year, so that the first of it is whole.
    """
    calendar = dataset.classes.calendar
    finalists = {
        id for stage in dataset.stages if not stage.is_early for id in stage.students.current
    }
    ids = {person: student for student, person in persons.items()}
    listed_by = cache(lambda run: frozenset(k for k, first in openings.items() if first <= run))
    earlier: dict[str, list[SentLetter]] = {}
    had = set()
    for row in store.file.query("SELECT * FROM deliveries ORDER BY id"):
        if (student := ids.get(row["person"])) is None:
            continue
        day = day_of(row["at"]) if row["at"] else None
        is_forgotten = student in finalists and day and calendar.has_turned_since(day)
        if row["mailing"] == mailing:
            had.add(student)
        elif row["state"] == "sent" and not is_forgotten:
            parts, findings = row["parts"] or [], row["findings"] or []
            for said in findings:
                if said.get("opening"):
                    said["opening"] = untracked(said["opening"])
            earlier.setdefault(student, []).append(
                SentLetter(
                    row["mailing"],
                    day.isoformat() if day else None,
                    Letter(student, "", parts).language,
                    findings,
                    listed_by(row["run"] or 0),
                )
            )
    return earlier, had
