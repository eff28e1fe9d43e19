"""Sending each approved letter at most once.

A delivery is stored as "unknown" just before its text goes to the server, and as "sent" once the
server has taken it. So a crash between the two leaves a question, and never a second copy.
"""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from typing import Any

import gradpath
from gradpath.helpers import track
from gradpath_plugins.mail.links import Links, Tokens
from gradpath_plugins.mail.persistence import Persistence
from gradpath_plugins.mail.smtp.replies import Refusal
from gradpath_plugins.mail.smtp.server import FateUnknown, Server
from gradpath_plugins.mail.smtp.stationery import Stationery, plain_address

Row = dict[str, Any]
READY, SENT = "to send", "sent"
SHARED = f"held: {gradpath.Ledger.SHARED_ADDRESS}"
WAITING = f"waiting: {gradpath.Ledger.OPEN_QUESTION}"
UNKNOWN = "unknown: settle it with `letters resolve`"
BY_HAND = "resolved by hand"
_CHANGED = "skipped: changed by someone else"


def plan(
    ledger: gradpath.Ledger, run: gradpath.StoredRun, dataset: gradpath.Dataset, again: bool
) -> list[Row]:
    """Each letter with its `result` so far, judged against the files as they are now."""
    obstacles = ledger.obstacles(dataset, again)

    def result(row: Row) -> str:
        status, obstacle = row["status"], obstacles.get(row["student"])
        if status not in ("approved", "out of date"):
            return {"unknown": UNKNOWN, "sent": "sent earlier"}.get(status, str(status))
        if obstacle == ledger.OPEN_QUESTION:
            return WAITING
        if obstacle:
            return SHARED if obstacle == ledger.SHARED_ADDRESS else f"skipped: {obstacle}"
        return READY if plain_address(row["email"]) else "skipped: bad address"

    return [row | {"result": result(row)} for row in run.statuses()]


class Mailer:
    """The sender of a ledger's approved letters, over one connection at a time."""

    def __init__(
        self,
        ledger: gradpath.Ledger,
        study: gradpath.Study,
        server: Server,
        stationery: Stationery,
        again: bool = False,
    ) -> None:
        assert stationery.sender is not None
        self._ledger, self._study, self._server = ledger, study, server
        self._stationery, self._sender, self._again = stationery, stationery.sender, again
        self._persistence = Persistence(server.per_minute)
        self._has_begun = False

    def deliver(self, rows: list[Row]) -> Iterator[tuple[Row, str]]:
        """Send these letters, and yield each with what became of it."""
        # Those that were refused before go last, so that they never stand in the others' way.
        refusals = self._ledger.last_refusals()
        rows = sorted(rows, key=lambda row: refusals.get(row["person"], 0))
        try:
            for row in track(rows, "Sending", time_left=True):
                yield row, self._persistence.keep_trying(partial(self._deliver, row))
        finally:
            self._server.hang_up()

    def show(self, letters: list[gradpath.Letter], to: str) -> Iterator[tuple[str, str]]:
        """Send test copies to the office, recording nothing. Yield each student and result."""
        try:
            for letter in letters:
                marked = self._stationery.marked_as_test(letter)
                yield letter.student, self._persistence.keep_trying(partial(self._show, marked, to))
        finally:
            self._server.hang_up()

    def _show(self, letter: gradpath.Letter, to: str) -> str:
        self._server.address(self._sender.addr_spec, to)
        with suppress(FateUnknown):
            self._server.hand_over(self._stationery.compose(letter, to).as_bytes())
            return SENT
        return "unknown: the connection was lost"

    def _deliver(self, row: Row) -> str:
        ledger, student, to = self._ledger, row["student"], str(plain_address(row["email"]))
        if (letter := ledger.sendable(student, self._again)) is None:
            return _CHANGED
        tokens = Tokens()
        message = self._stationery.compose(letter, to, row["language"], tokens).as_bytes()
        try:
            self._server.address(self._sender.addr_spec, to)
        except Refusal as refusal:
            if refusal.is_about_the_letter:
                ledger.record_refusal(student, str(refusal))
            raise
        if not self._has_begun:
            ledger.record_sending(self._study)
            self._has_begun = True
        if not ledger.begin_delivery(student, self._again):
            self._server.abandon()
            return _CHANGED
        if self._stationery.public:
            Links(ledger).keep(tokens, student, row["email"])
        try:
            self._server.hand_over(message)
        except FateUnknown:
            return UNKNOWN
        except Refusal as refusal:
            ledger.end_delivery(student, False, str(refusal))
            raise
        ledger.end_delivery(student, True)
        if self._stationery.public:
            Links(ledger).end_earlier(tokens, student)
        return SENT
