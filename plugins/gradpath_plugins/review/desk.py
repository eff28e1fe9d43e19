"""The changes that a person can make to a run's letters."""

from collections.abc import Iterable
from typing import Any

from sqlite_utils import Database

import gradpath


def latest_real_run(store: gradpath.Store, study: str | None) -> gradpath.StoredRun:
    runs = [run for run in store.runs(study) if not run.record["rehearsal"]]
    if not runs:
        raise gradpath.GradpathError(
            f"{store.path} holds no real run of this study, and a rehearsal is never approved or "
            "sent. Make one with `gradpath run`."
        )
    refuse_row_numbers(runs[-1])
    return runs[-1]


def refuse_row_numbers(run: gradpath.StoredRun) -> None:
    """What outlasts a run needs real ids, since a row's number passes to someone else."""
    if not run.summary["has_ids"]:
        raise gradpath.GradpathError(
            f"{run.record['study']}: students are known only by their row. Set students.id, "
            "and run again."
        )


class Desk:
    def __init__(self, run: gradpath.StoredRun, who: str) -> None:
        self.run, self.store, self.who = run, run.store, who
        self.study = run.record["study"]

    def approve(self, fingerprints: dict[str, str], detail: str = "") -> None:
        """Approve these students' exact texts and addresses, which lifts any hold on them."""
        with self.store.writing() as db:
            for student, fingerprint in fingerprints.items():
                self._review(db, student, fingerprint)
                self.record(db, "approve", student, detail or f"run {self.run.id}")

    def hold(self, students: Iterable[str], reason: str = "") -> None:
        with self.store.writing() as db:
            for student in students:
                self._review(db, student, None)
                self.record(db, "hold", student, reason)

    def _review(self, db: Database, student: str, approved: str | None) -> None:
        sql = "SELECT email FROM students WHERE run = ? AND student = ?"
        (email,) = db.execute(sql, [self.run.id, student]).fetchone()
        db.execute("UPDATE reviews SET held = 0 WHERE student = ? AND email = ?", [student, email])
        db.execute(
            "REPLACE INTO reviews VALUES (?, ?, ?, ?, ?)",
            [self.study, student, approved, not approved, email],
        )

    def note(self, student: str, text: str) -> None:
        with self.store.writing() as db:
            self.record(db, "note", student, text)

    def record(self, db: Database, action: str, student: str | None, detail: str = "") -> None:
        db.execute(
            "INSERT INTO events (at, who, action, study, student, detail) VALUES (?, ?, ?, "
            "?, ?, ?)",
            [gradpath.now(), self.who, action, self.study, student, detail],
        )

    def events(self, student: str | None = None) -> list[dict[str, Any]]:
        sql = "SELECT at, who, action, student AS id, detail FROM events WHERE study = ?"
        if student is None:
            return self.store.query(f"{sql} ORDER BY events.id", self.study)
        return self.store.query(f"{sql} AND student = ? ORDER BY events.id", self.study, student)

    def status(self, student: str) -> dict[str, Any]:
        self.run.letter(student)  # Refuses an unknown id.
        return self.run.statuses(student)[0]

    def sample(self) -> list[dict[str, Any]]:
        """A letter for each combination of rules, then one for each topic still unseen."""
        statuses = {row["student"]: row for row in self.run.statuses()}
        rules: dict[str, list[str]] = {student: [] for student in statuses}
        topics: dict[str, set[str]] = {student: set() for student in statuses}
        for row in self.run.rows("findings", columns="student, topic, evidence"):
            topics[row["student"]].add(row["topic"])
            rules[row["student"]] += [row["evidence"]["rule"]] if "rule" in row["evidence"] else []
        alike: dict[tuple[Any, ...], list[str]] = {}
        for student, row in statuses.items():
            alike.setdefault((row["needs_support"], *sorted(rules[student])), []).append(student)
        chosen = {max(own, key=lambda id: len(topics[id])): len(own) for own in alike.values()}
        seen = set[str]().union(*(topics[student] for student in chosen))
        for student in statuses:
            if topics[student] - seen:
                chosen[student] = 0
                seen |= topics[student]
        return [
            {"id": id, "status": statuses[id]["status"], "stands_for": count}
            | {"needs_support": bool(statuses[id]["needs_support"]), "rules": "; ".join(rules[id])}
            for id, count in sorted(chosen.items(), key=lambda pair: -pair[1])
        ]
