"""Sending each approved letter at most once.

A delivery is stored as "unknown" just before its text goes to the server, and as "sent" once the
server has taken it. So a crash between the two leaves a question, and never a second copy.
"""

import smtplib
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from email.headerregistry import Address
from typing import Any

import gradpath
from gradpath_plugins.mail.message import compose, plain_address
from gradpath_plugins.mail.server import Server
from gradpath_plugins.review.desk import Desk

Row = dict[str, Any]
READY, SENT, SHARED = "to send", "sent", "held: address shared with another student"
UNKNOWN = "unknown: settle it with `letters resolve`"
_MOST_DROPS_IN_A_ROW = 5


def plan(desk: Desk, students: gradpath.Students) -> list[Row]:
    """Each letter with its `result` so far, judged against the students' file as it is now."""
    emails = students.by_role("email").dropna().astype("str").to_dict()
    current, rows = set(students.current), desk.run.statuses()
    studying = students.not_yet_left
    users = Counter((plain_address(emails.get(student)) or "").casefold() for student in studying)

    def result(row: Row) -> str:
        address = plain_address(row["email"])
        if row["status"] != "approved":
            return {"unknown": UNKNOWN, "sent": "sent earlier"}.get(
                row["status"], str(row["status"])
            )
        if row["student"] not in current:
            return "skipped: has opted out or left"
        if row["email"] != emails.get(row["student"]):
            return "skipped: address changed since the run"
        if address is None:
            return "skipped: bad address"
        return SHARED if users[address.casefold()] > 1 else READY

    return [row | {"result": result(row)} for row in rows]


class Postman:
    def __init__(
        self, desk: Desk, server: Server, sender: Address, templates: gradpath.Templates
    ) -> None:
        self.desk, self.server, self.sender, self.templates = desk, server, sender, templates
        self.mailing = desk.run.record["mailing"] or ""
        self.smtp: smtplib.SMTP | None = None

    def deliver(self, rows: list[Row]) -> Iterator[tuple[Row, str]]:
        drops = 0
        try:
            for row in gradpath.track(rows, "Sending"):
                yield row, self._deliver(row)
                drops = 0 if self.smtp else drops + 1
                if drops == _MOST_DROPS_IN_A_ROW:
                    raise gradpath.GradpathError(
                        "The server keeps dropping the connection. Send again later."
                    )
        finally:
            if self.smtp:
                with suppress(OSError):
                    self.smtp.quit()

    def _deliver(self, row: Row) -> str:
        to = str(plain_address(row["email"]))
        message = compose(
            self.desk.run.letter(row["student"]), self.templates, self.sender, to
        ).as_bytes()
        reply: bytes | str
        for _ in range(2):  # Before the text has gone, trying again is safe.
            smtp = self.smtp = self.smtp or self.server.connect()
            try:
                code, reply = smtp.mail(self.sender.addr_spec)
                if code >= 500:
                    raise gradpath.GradpathError(
                        f"The server refuses the sender {self.sender}: {_words(code, reply)}."
                    )
                code, reply = smtp.rcpt(to) if code == 250 else (code, reply)
                if code != 421:
                    break
            except OSError:
                pass
            self._hang_up()
        else:
            return "not sent: the connection dropped"
        if code not in (250, 251):
            return self._refused(_words(code, reply))
        if not self._claim(row):
            self._reset()
            return "skipped: changed by someone else"
        try:
            code, reply = smtp.data(message)
        except smtplib.SMTPDataError as error:
            code, reply = error.smtp_code, error.smtp_error
        except OSError:
            code = -1
        if code != 250 and not 400 <= code < 600:
            self._hang_up()
            return UNKNOWN
        settle(self.desk, row["student"], code == 250, "" if code == 250 else _words(code, reply))
        return SENT if code == 250 else self._refused(_words(code, reply))

    def _claim(self, row: Row) -> bool:
        """Whether this process is the one to send it, and it is still approved."""
        with self.desk.store.writing() as db:
            claimed = db.execute(
                """INSERT INTO deliveries SELECT student, ?, ?, email, 'unknown', fingerprint
                FROM statuses WHERE run = ? AND student = ? AND status = 'approved'""",
                [self.mailing, self.desk.study, self.desk.run.id, row["student"]],
            )
            return bool(claimed.rowcount)

    def _refused(self, reason: str) -> str:
        self._reset()
        return f"refused: {reason}"

    def _reset(self) -> None:
        try:
            if self.smtp:
                self.smtp.rset()
        except OSError:
            self._hang_up()

    def _hang_up(self) -> None:
        if self.smtp:
            self.smtp.close()
        self.smtp = None


def settle(desk: Desk, student: str, arrived: bool, detail: str) -> None:
    """Turn an unknown delivery into a sent one, or forget it so that it can be sent."""
    change = "UPDATE deliveries SET state = 'sent'" if arrived else "DELETE FROM deliveries"
    mailing = desk.run.record["mailing"] or ""
    with desk.store.writing() as db:
        db.execute(
            f"""{change} WHERE student = ?1 AND mailing = ?2 AND state = 'unknown' AND (study = ?3
            OR email = (SELECT email FROM students WHERE run = ?4 AND student = ?1))""",
            [student, mailing, desk.study, desk.run.id],
        )
        desk.record(db, "sent" if arrived else "not sent", student, detail or mailing)


def _words(code: int, reply: bytes | str) -> str:
    return gradpath.one_line(
        f"{code} {reply.decode(errors='replace') if isinstance(reply, bytes) else reply}"
    )
