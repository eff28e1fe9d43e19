"""A written letter. Reading one needs neither the study nor the templates."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from gradpath.letters.templates import Templates


@dataclass(frozen=True)
class Letter:
    """One student's letter, in parts from which its text, HTML and PDF are set.

    A report generator makes a file of one like this:

        Document(letter.student, ".txt", letter.text.encode())
    """

    student: str
    subject: str
    parts: list[dict[str, Any]]
    """The letter's parts in order, each with a `kind`, `lines` and `language`.

    A kind is "heading", "paragraph" or "steps", for example. A part of the kind "paths" also has
    `leads`: the words at the start of each line that name the path.
    """

    @property
    def language(self) -> str | None:
        """The code of the letter's language, or None for an old letter, which is in its run's."""
        return next((part["language"] for part in self.parts if "language" in part), None)

    @property
    def text(self) -> str:
        return self._text(self.parts)

    @property
    def undated_text(self) -> str:
        """The letter's text without its date, which is the same whichever day it is written on."""
        return self._text([part for part in self.parts if part["kind"] != "date"])

    @staticmethod
    def _text(parts: list[dict[str, Any]]) -> str:
        written = []
        for part in parts:
            lines = part["lines"]
            if part["kind"] == "steps":
                lines = [f"{number}. {line}" for number, line in enumerate(lines, 1)]
            elif part["kind"] == "paths":
                lines = [f"- {line}" for line in lines]
            written.append("\n".join(lines) + ("\n" if part["kind"] == "heading" else "\n\n"))
        return "".join(written).rstrip() + "\n"

    def html(self, templates: "Templates") -> str:
        translated = templates.in_language(self.language)
        return translated.render("letter.html", subject=self.subject, parts=self.parts)
