"""The adviser that invites each student to a meeting at the career office."""

from collections.abc import Iterator
from typing import Any

import gradpath
from gradpath.helpers import is_bare_code, is_no_answer
from gradpath_plugins.guidance.once import SharedValues

_REASONS = {
    True: "The student's chance of a poor outcome is at least {:.0%}, so they need support.",
    False: "Every student is invited.",
}


class InvitationAdviser:
    """The adviser that invites every student to a meeting, and sooner if they need support."""

    def advise(self, run: gradpath.Run) -> Iterator[gradpath.Finding]:
        students, contact = run.students, run.study.settings.study.contact
        advisers = students.by_role("adviser").dropna().astype("str").to_dict()
        adviser_contacts = students.contacts.reindex(
            students.current, columns=["booking_link", "email"]
        )
        contacts = (
            adviser_contacts["booking_link"].fillna(adviser_contacts["email"]).dropna().to_dict()
        )
        shared = SharedValues()
        for student, soon in zip(students.current, run.needs_support.tolist(), strict=True):
            name, its_contact = advisers.get(student), contacts.get(student, contact)
            names = (
                [None] if name is None or is_bare_code(name) or is_no_answer(name) else [name, None]
            )
            said = filter(
                None, (letter.on("invitation") for letter in run.earlier.get(student, ()))
            )
            was_urged = any(finding["values"].get("soon") for finding in said)
            # The plain one speaks if the other is withheld, as when a student has the same name.
            for adviser in names:
                yield gradpath.Finding(
                    student,
                    "invitation",
                    "findings/invitation.txt",
                    shared({"soon": soon, "adviser": adviser, "contact": its_contact}),
                    particular=False,
                    routine=was_urged or not soon,
                    news=("soon",),
                    priority=100 * soon,
                    reason=_REASONS[soon].format(run.support_at),
                    evidence=shared({"needs support": soon, "support_at": run.support_at}),
                )


@gradpath.hookimpl
def gradpath_advisers() -> dict[str, Any]:
    return {"invitation": InvitationAdviser}
