"""Invites every student to meet an adviser, and notes for advisers why some need support."""

from collections.abc import Iterator
from typing import Any

import gradpath
from gradpath_plugins.advisers.influence import forecasts_without, influence, strongest


class InvitationAdviser:
    def advise(self, run: gradpath.Run) -> Iterator[gradpath.Finding]:
        # The weakest record of all may be the one that is unlike any graduate's.
        unknown = run.students.current.difference(run.forecasts.index, sort=False)
        no_forecast = {
            "risk": None,
            "reasons": ["no forecast: an unusual or mostly missing record"],
        }
        run.notes["outreach"] = _outreach_notes(run) | dict.fromkeys(unknown, no_forecast)
        for student, soon in run.needs_support.items():
            yield gradpath.Finding(
                str(student), "invitation", "findings/invitation.txt", {"soon": soon},
                particular=False, evidence={"needs support": soon, "support_at": run.support_at},
            )  # fmt: skip


def _outreach_notes(run: gradpath.Run) -> dict[str, Any]:
    students, ids = run.students, run.needs_support.index[run.needs_support]
    # What the office keeps out of letters, such as money or health, stays off this list too.
    names = [name for name in students.having("input") if students.columns[name].quote]
    weights = {
        name: influence(
            run,
            forecasts_without(run, name, ids[students.inputs[name][ids].notna()]),
            list(students.adverse),
        )
        for name in gradpath.track(names, "Finding reasons for outreach")
    }
    reasons, records = strongest(weights, least=0.05, most=3), students.record(ids, names)

    def in_words(name: str, value: Any) -> str:
        column = students.columns[name]
        shown = (
            column.values.get(value, value) if isinstance(value, str) else f"{round(value, 2):g}"
        )
        return f"{column.label or name}: {shown}"

    risk = run.forecasts.loc[ids, list(students.adverse)].sum(axis=1)
    return {
        id: {
            "risk": risk[id],
            "reasons": [in_words(n, records[id][n]) for n in reasons.get(id, ())],
        }
        for id in ids
    }


@gradpath.hookimpl
def gradpath_advisers() -> dict[str, Any]:
    return {"invitation": InvitationAdviser}
