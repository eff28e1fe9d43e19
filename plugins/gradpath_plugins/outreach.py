"""`gradpath outreach`: the students whom advisers should see first."""

from typing import Any

import gradpath


def outreach_rows(run: "gradpath.StoredRun") -> list[dict[str, Any]]:
    notes = run.notes("outreach")
    rows = [
        {
            "id": row["student"],
            "name": row["name"],
            "email": row["email"],
            "risk": notes.get(row["student"], {}).get("risk"),
            "reasons": "; ".join(notes.get(row["student"], {}).get("reasons", ())),
        }
        for row in run.rows("students")
        if row["needs_support"] or row["student"] in notes
    ]
    return sorted(rows, key=lambda row: -(row["risk"] or 0))


def outreach(
    study: gradpath.StudyOption = gradpath.DEFAULT_STUDY,
    db: gradpath.DbOption = None,
    run: gradpath.RunOption = None,
    format: gradpath.FormatOption = gradpath.Format.table,
) -> None:
    """The students who need support, most in need first; then any with no forecast."""
    rows = outreach_rows(gradpath.find_run(study, db, run))
    gradpath.print_rows(rows, format, ["id", "name", "email", "risk", "reasons"])


@gradpath.hookimpl
def gradpath_commands(commands: gradpath.Commands) -> None:
    commands.add("outreach", outreach)
