"""Reading back what a study's last run learnt."""

import json
from typing import Any

from gradpath.learning.memory import Memory, Receipt
from gradpath.store.runs import Store, StoredRun, staged_name


def last_memories(store: Store, study: str) -> tuple[dict[str, Memory], dict[str, str]]:
    """The last run's cached stages by their model's key, and the versions of its plugins."""
    for run in store.runs(study)[-1:]:
        receipts: list[Receipt] = [row["content"] for row in run.rows("receipts")]
        stored = {row["name"]: row["content"] for row in run.rows("artifacts")}
        forecasts, memories = run.forecasts(), {}
        # A student's record is the largest note, and is written anew by each run.
        names = {name for receipt in receipts for name in receipt["notes"]}
        notes = _notes(run, names)
        for receipt in receipts:
            artifacts = {n: stored[staged_name(n, receipt["cohort"])] for n in receipt["artifacts"]}
            memories[receipt["model_key"]] = Memory(receipt, forecasts, artifacts, notes)
        return memories, run.record["versions"]
    return {}, {}


def _notes(run: StoredRun, names: set[str]) -> dict[str, dict[str, Any]]:
    """A run's notes of these names, by name and student."""
    sql = f"""SELECT name, student, content FROM notes
        WHERE run = ? AND name IN ({", ".join("?" * len(names))})"""
    with run.store.file.opened() as db:
        rows = db.execute(sql, [run.id, *names]).fetchall()
    contents = json.loads(f"[{','.join([content for *_, content in rows])}]")
    notes: dict[str, dict[str, Any]] = {}
    for (name, student, _), content in zip(rows, contents, strict=True):
        notes.setdefault(name, {})[student] = content
    return notes
