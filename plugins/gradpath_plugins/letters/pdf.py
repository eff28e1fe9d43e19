"""Letters as PDF, set by Typst. Their text goes in as data, so none of it is ever markup."""

import json
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import gradpath
from gradpath_plugins.letters.fonts import NoFont
from gradpath_plugins.letters.typesetting import Typesetter


class _Press:
    def __init__(self, run: gradpath.StoredRun, templates: gradpath.Templates) -> None:
        self.typesetter = Typesetter(templates, "letter.typ")
        self.language = run.record["language"]
        self._missing: dict[str, str] = {}

    def set(self, letters: list[gradpath.Letter]) -> bytes:
        # Typst takes a language without its region.
        codes = [(letter.language or self.language).partition("_")[0] for letter in letters]
        fields = [
            vars(letter) | {"language": code} for letter, code in zip(letters, codes, strict=True)
        ]
        data = {"letters": json.dumps(fields), "language": next(iter(codes), "en")}
        return self.typesetter.set(data)

    def set_each(self, letters: list[gradpath.Letter]) -> Iterator[tuple[gradpath.Letter, bytes]]:
        """Each letter with its own PDF, leaving out those with text that no font has."""
        from joblib import cpu_count  # It heeds a container's limit, but is slow to import.

        # Typst lets go of Python's lock as it works, so threads use every core.
        threads = ThreadPoolExecutor(cpu_count())
        try:
            for letter, pdf in zip(letters, threads.map(self._set_one, letters), strict=True):
                if isinstance(pdf, NoFont):
                    self._missing[letter.student] = pdf.text
                else:
                    yield letter, pdf
        finally:
            threads.shutdown(cancel_futures=True)

    def _set_one(self, letter: gradpath.Letter) -> bytes | NoFont:
        try:
            return self.set([letter])
        except NoFont as error:
            return error

    def name_those_left_out(self) -> None:
        if self._missing:
            texts = list(dict.fromkeys(self._missing.values()))
            raise NoFont(", ".join(texts[:5]), list(self._missing))


class PdfLetters:
    """The report generator that writes each letter as a PDF file."""

    def generate(
        self, run: gradpath.StoredRun, templates: gradpath.Templates
    ) -> Iterator[gradpath.Document]:
        press = _Press(run, templates)
        for letter, pdf in press.set_each(run.letters()):
            yield gradpath.Document(letter.student, ".pdf", pdf)
        press.name_those_left_out()


class PrintRun:
    """The report generator that writes one PDF for printing, of all letters that are not held."""

    def generate(
        self, run: gradpath.StoredRun, templates: gradpath.Templates
    ) -> Iterator[gradpath.Document]:
        held = {row["student"] for row in run.statuses() if row["status"] == "held"}
        letters = [letter for letter in run.letters() if letter.student not in held]
        press, pdf = _Press(run, templates), None
        try:
            pdf = press.set(letters)
        except NoFont:  # Typst does not say whose letter it was.
            if letters := [letter for letter, _ in press.set_each(letters)]:
                pdf = press.set(letters)
        if pdf:
            yield gradpath.Document("letters", ".pdf", pdf)
        press.name_those_left_out()


@gradpath.hookimpl
def gradpath_report_generators() -> dict[str, Any]:
    return {"pdf": PdfLetters, "print": PrintRun}
