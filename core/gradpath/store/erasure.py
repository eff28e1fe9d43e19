"""Remembering who was erased, by keyed hashes, so that later runs leave them out."""

import hmac
import re
import secrets
from collections.abc import Collection, Iterable
from functools import cached_property
from pathlib import Path

from sqlite_utils import Database

from gradpath.errors import GradpathError
from gradpath.files import write_whole
from gradpath.store.people import address_key, name_key
from gradpath.text import fold, id_key

_NOT_AN_ID = 0
_ANY_WIDTH = range(1, 21)


class Erased:
    """The hashes of erased ids, addresses and names.

    Their key lies outside the database, which alone therefore cannot be searched for a student.
    """

    def __init__(self, db: Database, path: Path) -> None:
        self._db, self._key_path = db, path.with_name(f"{path.name}.key")
        self._widths: dict[str, int | None] = dict(db.execute("SELECT hash, width FROM erased"))

    def __eq__(self, other: object) -> bool:
        """Whether both had the same marks when they were made, and have the same key."""
        return isinstance(other, Erased) and self._state == other._state

    def __hash__(self) -> int:
        return hash(self._state)

    @cached_property
    def _state(self) -> tuple[frozenset[tuple[str, int | None]], bytes]:
        return frozenset(self._widths.items()), self._key if self._widths else b""

    def add(
        self, ids: Collection[tuple[str, str]], addresses: Collection[str], names: Iterable[str]
    ) -> None:
        """Mark one person's ids, addresses and names. Each id is a pair of study and id."""
        if not self._widths and not self._key_path.exists():
            write_whole(self._key_path, secrets.token_hex(32).encode())
        self._db.execute("INSERT OR IGNORE INTO erasure_key VALUES (?)", [self._check(self._key)])
        for study, student in ids:
            self._mark(self._hash(fold(student)), len(fold(student)))
            self._db.execute("DELETE FROM erased WHERE hash = ?", [self._spared(study, student)])
        for address in addresses:
            self._mark(self._hash(f"\0{address}"), _NOT_AN_ID)
        for name in filter(None, map(name_key, names)):
            self._mark(self._hash(f"\1{name}"), _NOT_AN_ID)
            for mark in [*(id_key(student) for _, student in ids), *addresses]:
                self._mark(self._hash(f"\2{mark}"), _NOT_AN_ID)

    def had_name(self, name: str) -> bool:
        """Whether someone who was erased had this name."""
        return bool(self._widths and name) and self._hash(f"\1{name_key(name)}") in self._widths

    def knows_name(self, student: str, address: str) -> bool:
        """Whether a name was marked along with this id or address. Early erasures marked none."""
        return any(self._hash(f"\2{mark}") in self._widths for mark in (id_key(student), address))

    def spare(self, study: str, student: str) -> None:
        """Let a study go on using an erased id, which there means someone else."""
        self._mark(self._spared(study, student), _NOT_AN_ID)

    def among(self, study: str, people: Iterable[tuple[str, object]]) -> set[str]:
        """The ids of those who were erased, among these pairs of an id and an address."""
        if not self._widths:
            return set()
        people = list(people)
        hashes = {student: self._hash(fold(student)) for student, _ in people}
        found = {student for student, hash in hashes.items() if hash in self._widths}
        # An erased id that is not in the file may be there with more or fewer leading zeros.
        missing = self._widths.keys() - hashes.values()
        known = {self._widths[hash] for hash in missing}
        for width in _ANY_WIDTH if None in known else filter(None, known):
            found |= {
                student
                for student in hashes
                if len(key := id_key(student)) <= width and self._hash(key.zfill(width)) in missing
            }
        found = {student for student in found if self._spared(study, student) not in self._widths}
        return found | {
            student
            for student, email in people
            if self._hash(f"\0{address_key(email)}") in self._widths
        }

    def key_files(self) -> list[Path]:
        """The file of the key, if anyone was erased. A missing or changed key is an error."""
        return [self._key_path] if self._widths and self._key else []

    def _mark(self, hash: str, width: int) -> None:
        self._db.execute("REPLACE INTO erased VALUES (?, ?)", [hash, width])

    def _spared(self, study: str, student: str) -> str:
        return self._hash(f"\0{study}\0{id_key(student)}")

    def _hash(self, text: str) -> str:
        return hmac.digest(self._key, text.encode(), "sha256").hex()

    @staticmethod
    def _check(key: bytes) -> str:
        return hmac.digest(key, b"\0", "sha256").hex()

    @cached_property
    def _key(self) -> bytes:
        path = self._key_path
        if not path.is_file():
            raise GradpathError(
                f"{path} is missing, so erased students cannot be left out. Restore it."
            )
        key = path.read_bytes()
        checks = {check for (check,) in self._db.execute("SELECT hash FROM erasure_key")}
        if not re.fullmatch(b"[0-9a-f]{64}", key) or checks - {self._check(key)}:
            fix = "Restore it." if self._widths else "Delete it, and a new one is made."
            raise GradpathError(
                f"{path} is not the key as gradpath wrote it, which is 64 characters and no line "
                f"break, so erased students cannot be left out. {fix}"
            )
        return key
