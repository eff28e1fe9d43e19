"""Advisers' passwords and students' passcodes, which are stored only as hashes."""

import re
import secrets
from collections.abc import Iterable
from functools import cache

from werkzeug.security import check_password_hash, generate_password_hash

import gradpath

LEAST_PASSWORD = 12
_ALPHABET = "ABCDEFGHJKMNPQRSTUVWXYZ23456789"  # No 0, O, 1, I or L to mistake.
# A passcode has 79 random bits, so it needs no slow hash, and thousands can be issued at once.
_PASSCODE_HASH = "pbkdf2:sha256:1"


@cache
def _decoy(role: str) -> str:
    return generate_password_hash(
        secrets.token_hex(), "scrypt" if role == "adviser" else _PASSCODE_HASH
    )


class Accounts:
    def __init__(self, store: gradpath.Store, study: str) -> None:
        self.store, self.study = store, study

    def set_adviser(self, name: str, password: str) -> None:
        if len(password) < LEAST_PASSWORD:
            raise gradpath.GradpathError(f"A password needs at least {LEAST_PASSWORD} characters.")
        with self.store.writing() as db:
            db.execute(
                "REPLACE INTO advisers VALUES (?, ?)", [name, generate_password_hash(password)]
            )

    def issue_passcodes(self, students: Iterable[str]) -> dict[str, str]:
        codes = {
            s: "-".join("".join(secrets.choice(_ALPHABET) for _ in range(4)) for _ in range(4))
            for s in students
        }
        rows = [
            (self.study, s, generate_password_hash(_bare(code), _PASSCODE_HASH))
            for s, code in codes.items()
        ]
        with self.store.writing() as db:
            db.conn.executemany("REPLACE INTO passcodes VALUES (?, ?, ?)", rows)
        return codes

    def stored_hash(self, role: str, name: str) -> str | None:
        if role == "adviser":
            rows = self.store.query("SELECT hash FROM advisers WHERE name = ?", name)
        else:
            rows = self.store.query(
                "SELECT hash FROM passcodes WHERE study = ? AND student = ?", self.study, name
            )
        return rows[0]["hash"] if rows else None

    def check(self, role: str, name: str, secret: str) -> str | None:
        """The stored hash if the secret is right. An unknown name takes just as long."""
        stored = self.stored_hash(role, name)
        is_right = check_password_hash(
            stored or _decoy(role), secret if role == "adviser" else _bare(secret)
        )
        return stored if is_right else None


def _bare(passcode: str) -> str:
    return re.sub(r"[\s-]", "", passcode).upper()
