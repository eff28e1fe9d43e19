"""What is stored of some students: their letters, findings, forecasts and notes.

This is most of the work of storing a run. It needs no database, so any process may do it.
"""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from gradpath.letters.correspondence import Correspondence, Written
from gradpath.letters.plan import Planned
from gradpath.plain import to_json
from gradpath.store.run_rows import FindingRow, RunRows
from gradpath.store.sent_copies import letter_row


@dataclass(frozen=True)
class StudentRecords:
    """Some students' rows, with their share of the run's counts. It can be pickled."""

    rows: RunRows
    reached: list[str]
    """The students whose letter carries one of the office's rules."""
    rules: Counter[str]
    """How many findings speak for each rule."""
    contents: Counter[str]
    """How many letters have a finding of each adviser, and of each kind of topic."""
    particulars: Counter[int]
    """How many letters say each number of things that are particular to their student."""
    withheld: Counter[str]
    note_names: list[str]


Batch = Callable[[], list[StudentRecords]]
"""A function that waits for some students' records."""


def record_students(
    written: Written, correspondence: Correspondence, students: list[str]
) -> StudentRecords:
    """The records of the `students` for whom `written` was planned, with a letter or without."""
    run, plans = written.run, written.plan.letters
    emails = run.students.by_role("email")[students].dropna().to_dict()
    json_of, known = _JsonCache(), dict[FindingRow, FindingRow]()

    def finding_row(planned: Planned) -> FindingRow:
        adviser, f = planned
        row = FindingRow(
            adviser, f.topic, f.section, f.template, f.figure, f.group_size, f.rule,
            json_of(f.values), json_of(f.evidence), correspondence.word(f), f.reason or None,
            f.opportunity.key if f.opportunity else None,
        )  # fmt: skip
        return known.setdefault(row, row)  # Equal rows are then held, and pickled, once.

    forecasts: Any = run.forecasts[run.forecasts.index.isin(students)]
    rows = RunRows(
        forecasts=[
            (student, max(chances, key=chances.__getitem__), to_json(chances))
            for student, chances in forecasts.to_dict("index").items()
        ],
        letters=[
            letter_row(letter, emails.get(letter.student), _expiry(plans[letter.student]))
            for letter in written.letters
        ],
        findings={student: list(map(finding_row, plan)) for student, plan in plans.items()},
    )
    notes = dict(run.notes)
    for student in students:
        if named := {name: json_of(of[student]) for name, of in notes.items() if student in of}:
            rows.notes[student] = named
    rules = [(student, f.rule) for student, plan in plans.items() for _, f in plan if f.rule]
    return StudentRecords(
        rows,
        reached=[student for student, _ in rules],
        rules=Counter(rule for _, rule in rules),
        contents=Counter(key for plan in plans.values() for key in _contents(plan)),
        particulars=Counter(map(_particulars, plans.values())),
        withheld=written.plan.withheld,
        note_names=list(notes),
    )


class _JsonCache:
    """The JSON of values, many of which are the very same object."""

    def __init__(self) -> None:
        self._known: dict[int, tuple[Any, str]] = {}

    def __call__(self, value: Any) -> str:
        if (known := self._known.get(id(value))) is None:
            # Holding the value keeps its id from passing to another.
            known = self._known[id(value)] = value, to_json(value)
        return known[1]


def _contents(plan: list[Planned]) -> set[str]:
    return {name for adviser, f in plan for name in (adviser, f.topic.partition(":")[0])}


def _particulars(plan: list[Planned]) -> int:
    """Each part of the record that a finding quotes is one thing said."""
    return sum([len(f.quotes) or 1 for _, f in plan if f.particular])


def _expiry(plan: list[Planned]) -> str | None:
    """The last day on which all of a letter is true."""
    return min([f.expires.isoformat() for _, f in plan if f.expires], default=None)
