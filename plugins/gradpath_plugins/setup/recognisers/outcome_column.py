"""Finding the column that says where graduates went, and the kinds of its answers."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

import gradpath
from gradpath import Export
from gradpath.helpers import cell_text, says_no, says_yes, sensitive_topic
from gradpath_plugins.setup.recognisers.activities import activity_named

_MOST_WORDINGS = 60
_MOSTLY = 0.6
_PLACED = {"work", "part-time work", "study", "service"}


def answers_in(export: Export, column: str) -> pd.Series:
    """A column's answers by line, without the gaps."""
    return export.typed[column].dropna().map(cell_text).astype("str")


def kind_of(answer: str, question: str) -> tuple[str | None, bool]:
    """An answer's kind, and whether it is sure. A yes or a no takes its sense from the question."""
    reading = gradpath.read_kind(answer)
    if reading.kind or not (says_yes(answer) or says_no(answer)):
        return reading.kind, reading.sure
    asked = gradpath.read_kind(gradpath.lexicon().words("headers.filler").removed_from(question))
    if not asked.sure or asked.kind not in ("work", "seeking"):
        return None, False
    if says_yes(answer):
        return asked.kind, True
    # Whoever is not working may be studying, and whoever is not looking may have a job.
    return "seeking" if asked.kind == "work" else None, False


@dataclass(frozen=True)
class _Candidate:
    """A column that may be the outcome, with the evidence for it."""

    column: str
    is_named: bool
    """Whether a pack accounts for its header as an outcome's."""
    is_another_matter: bool
    kinds: set[str]
    sure_share: float

    @property
    def speaks_for_itself(self) -> bool:
        return self.sure_share >= 0.9 and len(self.kinds) > 1

    @property
    def rank(self) -> tuple[bool, bool, bool, float]:
        has_seekers = "seeking" in self.kinds
        return (
            not self.is_another_matter,
            self.is_named,
            has_seekers,
            self.sure_share * len(self.kinds),
        )


def find_outcome(export: Export, columns: list[str]) -> tuple[str | None, bool]:
    """The likeliest column of outcomes, and whether that is sure. With a rival, it never is."""
    found = [candidate for column in columns if (candidate := _candidate(export, column))]
    if not found:
        return None, False
    best = max(found, key=lambda candidate: candidate.rank)
    rivals = [
        candidate
        for candidate in found
        if candidate is not best and (candidate.speaks_for_itself or candidate.is_named)
    ]
    is_plain = best.is_named or (best.speaks_for_itself and "seeking" in best.kinds)
    is_plain &= best.kinds != {"study"}  # A roster's "Status" may say "Studying" too.
    if best.is_another_matter and "seeking" not in best.kinds:
        return None, False
    return best.column, is_plain and not (rivals or best.is_another_matter)


def _candidate(export: Export, column: str) -> _Candidate | None:
    counts, question = export.typed[column].value_counts(), export.wording(column)
    if export.typed[column].dtype.kind not in "Of" or (counts > 1).sum() > _MOST_WORDINGS:
        return None
    counts = counts[counts > 0].head(_MOST_WORDINGS)
    answers, header = [cell_text(value) for value in counts.index], gradpath.read_header(question)
    answered = max(export.typed[column].count(), 1)

    def share(rows: list[bool]) -> float:
        return float(counts.to_numpy()[np.array(rows, bool)].sum() / answered)

    if counts.sum() / answered <= _MOSTLY and "outcome" not in header.whole:
        return None  # Each person's own words, which would be slow to read, are no list of kinds.
    read = [kind_of(answer, question) for answer in answers]
    kinds = {kind for kind, _ in read if kind not in (None, "no answer")}
    is_named = "outcome" in header.whole or (len(answers) == 2 and all(map(_is_yes_or_no, answers)))
    known, sure = share([kind is not None for kind, _ in read]), share([sure for _, sure in read])
    is_career = bool(kinds & _PLACED) and known > _MOSTLY and (len(kinds) > 1 or is_named)
    # A job's title or a subject has a word such as "work" in it now and then.
    is_career &= sure > 0.2 or "outcome" in {*header.whole, *header.hinted}
    if "outcome" in header.whole and "seeking" in kinds and sure and not is_career:
        return _Candidate(column, False, False, {str(kind) for kind in kinds}, sure)
    if not is_career or known <= 2 * share([bool(activity_named(answer)) for answer in answers]):
        return None
    # A parent's job has the same answers as an outcome, and a job's hours have some of them.
    if sensitive_topic(question, export.text[column]) or (
        kinds <= {"work", "part-time work"} and len(kinds) > 1 and not is_named
    ):
        return None
    is_another_matter = header.is_another_matter or "goal" in header.whole
    is_named &= sure > 0 or len(kinds) > 1 or len(answers) == 1
    return _Candidate(column, is_named, is_another_matter, {str(kind) for kind in kinds}, sure)


def _is_yes_or_no(text: str) -> bool:
    return says_yes(text) or says_no(text)
