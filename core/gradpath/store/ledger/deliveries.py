"""Who may be sent a letter now, and what each was sent."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from gradpath.data.study import Study
from gradpath.errors import GradpathError
from gradpath.letters.letter import Letter
from gradpath.store.connection import Row, now, rows_of
from gradpath.store.enrolment import Enrolment
from gradpath.store.ledger.base import LedgerBase
from gradpath.store.mailed_files import MailedFile
from gradpath.store.mailings import find_mailing
from gradpath.store.people import address_key
from gradpath.store.runs import StoredRun
from gradpath.store.sent_copies import keep_copy, keep_record
from gradpath.store.statuses import APPROVED_AND_UNSENT

if TYPE_CHECKING:
    from gradpath.data.dataset import Dataset
    from gradpath.letters.own_records import Record

_SENDABLE = """
    SELECT * FROM statuses s WHERE run = ?1 AND student = ?2 AND status = 'approved'
    AND (?3 OR NOT repeats)
    AND NOT EXISTS (SELECT 1 FROM deliveries d WHERE d.email = s.email AND d.mailing = ?4)"""


@dataclass(frozen=True)
class Released:
    """A letter that its student may read, with the run that wrote it if that is still stored."""

    letter: Letter
    run: StoredRun | None
    findings: list[Row] = field(default_factory=list)
    """The `text` of each thing that it says, with the key of any `opening` that this names."""
    record: Record | None = None
    """The student's record as the letter used it."""


class Deliveries(LedgerBase):
    """The part of the ledger that decides what may be sent, and records what was."""

    SHARED_ADDRESS = "address shared with another student"
    OPEN_QUESTION = "a question is open"

    def check_sending(self, dataset: Dataset, fresh_start: bool = False) -> None:
        """Refuse to send if the study, its file or this database is not what the run knew."""
        study = dataset.study
        mailing = find_mailing(self.store, study.settings.study.mailing, dataset.classes.calendar)
        if mailing.name != self._mailing:
            raise GradpathError(
                f"{study.at('study.mailing')} has changed since the run, or a new academic year "
                "has begun. Run again."
            )
        if dataset.question:
            raise GradpathError(dataset.question)
        if not dataset.students.with_role("email"):
            raise GradpathError(
                f"{study.at('students.email')}: name the addresses' column, and run again."
            )
        enrolment = Enrolment(self.store, dataset)
        enrolment.check(carry_over=False)
        enrolment.record_opt_outs()
        if not fresh_start:
            MailedFile(self._file, study).refuse_other_databases()

    def record_sending(self, study: Study) -> None:
        """Note beside the students' file that this database is mailing it."""
        MailedFile(self._file, study).record()

    def obstacles(self, dataset: Dataset, again: bool = False) -> dict[str, str]:
        """Why an approved letter must not go now, by id, judged on the files as they are.

        `again` lets a student have the very letter that an earlier mailing gave them.
        """
        from gradpath.data.opportunities import untracked

        students, still_open = (
            dataset.students,
            {opening.key for opening in dataset.opportunities if opening.is_open},
        )
        named = self.run.rows("findings", columns="student, opening")
        stale = {
            row["student"]
            for row in named
            if row["opening"] and untracked(row["opening"]) not in still_open
        }
        emails = students.by_role("email").dropna().astype("str").to_dict()
        users = Counter(address_key(emails.get(student)) for student in students.not_yet_left)
        sql = "SELECT email FROM deliveries WHERE mailing = ?"
        mailed = {address_key(row["email"]) for row in self._file.query(sql, self._mailing)}
        current, found = set(students.current), {}
        persons = Enrolment(self.store, dataset).persons()
        waiting = {student for hold in dataset.holds for student in hold.students}
        was_early = {s["cohort"]: s["is_early"] for s in self.run.summary.get("stages", ())}
        moved_on = {
            student
            for stage in dataset.stages
            if was_early.get(stage.cohort, stage.is_early) != stage.is_early
            for student in stage.students.current
        }
        for row in self.run.statuses():
            student, address = row["student"], address_key(row["email"])
            if student not in current:
                found[student] = "has opted out or left"
            elif student in waiting:
                found[student] = self.OPEN_QUESTION
            elif student in moved_on:
                found[student] = "their year of study has changed since the run. Run again"
            elif row["email"] != emails.get(student):
                found[student] = "address changed since the run"
            elif persons.get(student) != row["person"]:
                found[student] = "this id has passed to someone else. Run again"
            elif student in stale or row["status"] == "out of date":
                found[student] = "an opening in it has closed or changed. Run again"
            elif address and users[address] > 1:
                found[student] = self.SHARED_ADDRESS
            elif row["repeats"] and not again:
                found[student] = "had this very letter in an earlier mailing"
            elif address in mailed and not row["delivery"]:
                found[student] = "this address has had a letter in this mailing"
        return found

    def sendable(self, student: str, again: bool = False) -> Letter | None:
        """The student's letter, if it may be sent at this moment."""
        run = self.live(self.run)  # A sending can take hours, in which someone may opt out.
        if not self._file.query(_SENDABLE, run.id, student, again, self._mailing):
            return None
        return next(iter(run.letters(student)), None)

    def begin_delivery(self, student: str, again: bool = False) -> bool:
        """Record that a letter is about to be sent, or return False if it may no longer go.

        A copy is kept, and the delivery's state is "unknown" until `end_delivery`.
        """
        run, mailing = self.run.id, self._mailing
        with self._file.writing() as db:
            for row in rows_of(db, _SENDABLE, run, student, again, mailing):
                delivery = db.execute(
                    """INSERT INTO deliveries (student, mailing, study, email, state, fingerprint,
                    person, at) VALUES (:student, :mailing, :study, :email, 'unknown',
                    :fingerprint, :person, :at)""",
                    row | {"mailing": mailing, "study": self.study, "at": now()},
                ).lastrowid
                keep_copy(db, delivery or 0, run, student)
                keep_record(db, delivery or 0, run, student)
                return True
        return False

    def end_delivery(self, student: str, arrived: bool, detail: str = "") -> None:
        """Turn an unknown delivery into a sent one, or forget it so that it can be sent."""
        change = "UPDATE deliveries SET state = 'sent'" if arrived else "DELETE FROM deliveries"
        if row := self.find(student):  # They may have been erased in the meantime.
            with self._file.writing() as db:
                db.execute(f"{change} WHERE id = ? AND state = 'unknown'", [row["delivery"]])
                self._log(db, "sent" if arrived else "not sent", row, detail or self._mailing)

    def record_bounces(self, students: Collection[str]) -> list[str]:
        """Take back this mailing's letters to these ids or addresses, all or none. Return the ids.

        Each is a draft again, so that no scheduled sending repeats it before it is approved.
        """
        rows = {typed: self.identify(typed) or self.status(typed) for typed in students}
        with self._file.writing() as db:
            for typed, row in rows.items():
                sql = "SELECT email FROM deliveries WHERE id = ?"
                went_to = [address_key(to) for (to,) in db.execute(sql, [row["delivery"]])]
                is_an_id = typed == row["student"] or not address_key(typed)
                # An old bounce must not take back the letter that went to the corrected address.
                if not (went_to if is_an_id else address_key(typed) in went_to):
                    raise GradpathError(
                        f"Nothing was changed: no letter of this mailing went to {typed!r}."
                    )
            bounced = {row["student"]: row for row in rows.values()}
            for row in bounced.values():
                db.execute("DELETE FROM deliveries WHERE id = ?", [row["delivery"]])
                db.execute("UPDATE reviews SET approved = NULL WHERE person = ?", [row["person"]])
                self._log(db, "not sent", row, "bounced")
        return list(bounced)

    def record_refusal(self, student: str, reason: str) -> None:
        """Log the server's reason for refusing a letter before it had the text."""
        if row := self.find(student):
            with self._file.writing() as db:
                self._log(db, "not sent", row, reason)

    def last_refusals(self) -> dict[int, int]:
        """By person, the number of the last event in which their letter was not sent."""
        sql = "SELECT person, max(id) AS id FROM events WHERE action = 'not sent' GROUP BY person"
        return {row["person"]: row["id"] for row in self._file.query(sql)}

    def sent_to(self, student: str) -> list[Row]:
        """The student's rows of `deliveries`, earliest first, each with its `letter` if kept."""
        sql = "SELECT * FROM deliveries WHERE person = ? ORDER BY id"
        return [
            row | {"letter": row["parts"] and Letter(row["student"], row["subject"], row["parts"])}
            for row in self._file.query(sql, self._person(student))
        ]

    def sent_copy(self, student: str, run: StoredRun | None) -> Row | None:
        """The row of `sent_to` that stands for the student's letter in this run, if any does.

        It is the one of the run's mailing, or the last of all if the run has no letter for them.
        """
        copies = [row for row in self.sent_to(student) if row["letter"]]
        for status in run.statuses(student) if run else ():
            if status["delivery"] or not status["opted_out"]:
                return next((row for row in copies if row["id"] == status["delivery"]), None)
        return copies[-1] if copies else None

    def released(self, student: str) -> Released | None:
        """What this student may read: the approved letter, or else the last one released.

        That is one which was sent, or was approved until a new run rewrote it.
        """
        status = self.find(student)
        if status and not (status["hold"] or status["delivery"] or status["opted_out"] == "all"):
            sql = f"{APPROVED_AND_UNSENT} AND s.student = ?2"
            for row in self._file.query(sql, status["run"], status["student"]):
                return self._released(row)
            sql = "SELECT * FROM superseded WHERE person = ? AND study = ?"
            for row in self._file.query(sql, status["person"], self.study):
                return self._released(row)
        sent = [row for row in self.sent_to(student) if row["letter"]]
        if status and status["delivery"]:
            sent.sort(key=lambda row: row["id"] == status["delivery"])
        for row in sent[::-1]:
            if row["state"] == "sent" or not (status and (status["hold"] or status["opted_out"])):
                return self._released(row)
        return None

    def _released(self, copy: Row) -> Released:
        run = next((run for run in self.store.runs() if run.id == copy["run"]), None)
        letter = Letter(copy["student"], copy["subject"], copy["parts"])
        return Released(letter, run, copy["findings"] or [], copy["record"])
