"""From findings to a letter's words.

letter.txt is the one source of a letter's wording. Its output is split into parts, from which
the text, the HTML and any other form are set, so they cannot differ.
"""

import json
import re
from collections.abc import Mapping, Sequence
from functools import cache
from itertools import groupby
from typing import Any

from gradpath.clock import today
from gradpath.data.study import Study
from gradpath.errors import GradpathError
from gradpath.letters.fields import GAP, fill, with_fields
from gradpath.letters.filters import END_OF_LEAD
from gradpath.letters.findings import SECTIONS, Finding
from gradpath.letters.letter import Letter
from gradpath.letters.templates import Templates
from gradpath.plain import to_json
from gradpath.text import one_line

_MARKS = {
    "# ": "heading",
    "- ": "steps",
    "* ": "paths",
    "! ": "stamp",
    "^ ": "letterhead",
    "@ ": "date",
}
_SHIELD = "\u2060"
_BETWEEN_BLOCKS = re.compile(r"\n\s*\n")


class LetterWriter:
    """The maker of letters from findings, by a study's templates."""

    def __init__(self, templates: Templates, study: Study, rehearsal: bool) -> None:
        self.templates, self.rehearsal = templates, rehearsal
        spec, self.today = study.settings.study, today().isoformat()
        self.study: dict[str, Any] = {
            "name": _plain(spec.name),
            "contact": spec.contact and _plain(spec.contact),
        }
        find, letters = templates.vocabulary.find, study.settings.letters
        # A letterhead is a name and an address, so it stands as it is if it has no translation.
        signature = [find(line) for line in letters.signature.splitlines() if line.strip()]
        self._lines = {
            "letterhead": [
                with_fields(find(line) or line) for line in letters.letterhead.splitlines()
            ],
            "signature": [] if None in signature else list(map(with_fields, signature)),
        }
        self._by_identity: dict[tuple[str, int], tuple[object, str]] = {}
        self._worded: dict[tuple[str, str], str] = {}
        self._parts_of, self._plain = cache(_parts), cache(_plain)  # Most recur in many letters.

    def word(self, finding: Finding, fields: Mapping[str, str] | None = None) -> str:
        """A finding's sentences."""
        return fill(self.marked(finding), fields or {}).replace(END_OF_LEAD, "")

    def marked(self, finding: Finding) -> str:
        """A finding's sentences with their fields unfilled. Many are alike, so they are cached."""
        if known := self._by_identity.get((finding.template, id(finding.values))):
            return known[1]
        values = to_json(dict(finding.values))
        key = finding.template, values
        if key not in self._worded:
            lines = self.templates.render(finding.template, **json.loads(values)).splitlines()
            self._worded[key] = self.templates.sentences(map(one_line, lines))
        # Holding the values keeps their id from passing to others.
        self._by_identity[finding.template, id(finding.values)] = finding.values, self._worded[key]
        return self._worded[key]

    def write(
        self,
        student: str,
        name: str | None,
        findings: Sequence[Finding],
        fields: Mapping[str, str] | None = None,
        occasion: Mapping[str, Any] | None = None,
    ) -> Letter:
        """Write one student's letter from their findings.

        `occasion` has any of `is_early`, `is_later` and `last_written`, for letter.txt.
        """
        fields = fields or {}
        values: dict[str, Any] = {section: [] for section in SECTIONS}
        for finding in findings:
            values[finding.section].append(self._plain(fill(self.marked(finding), fields)))
        values["name"] = name and _plain(name)
        values["student"] = {key: value and _plain(value) for key, value in fields.items()}
        values["study"] = self.study | {
            key: [line for unfilled in lines if (line := _plain(fill(unfilled, fields)))]
            for key, lines in self._lines.items()
        }
        values |= {"is_early": False, "is_later": False, "last_written": None, **(occasion or {})}
        values["today"] = self.today
        values["has_figures"] = any(finding.speaks_of_outcomes for finding in findings)
        taken = [bool(f.group_size) for f in findings if f.section == "paths"]
        values |= {"others_took": any(taken), "others_took_all": all(taken)}
        subject = one_line(self.templates.render_block("letter.txt", "subject", **values))
        if GAP in subject:
            subject = self.templates.catalog.gettext("Planning your next step")
        body = self.templates.render("letter.txt", **values)
        if not body.strip():
            raise GradpathError("letter.txt gives an empty letter. Mend the template.")
        if self.rehearsal:  # Outside letter.txt, so that no override can lose it.
            body = f"! {one_line(self.templates.render('rehearsal.txt'))}\n\n{body}"
        language = {"language": self.templates.language}
        blocks = _BETWEEN_BLOCKS.split(body.strip())
        parts = [part | language for block in blocks for part in self._parts_of(block)]
        return Letter(student, subject, parts)


def _plain(text: str) -> str:
    """The text on one line, shielded so that it cannot be taken for a heading or a step."""
    text = one_line(text)
    return _SHIELD + text if text[:2] in _MARKS else text


def _parts(block: str) -> list[dict[str, Any]]:
    """The parts of some lines that have no empty line between them."""
    parts = []
    lines = [line.strip() for line in block.splitlines()]
    for mark, run in groupby(lines, lambda line: line[:2] if line[:2] in _MARKS else ""):
        kind = _MARKS.get(mark, "paragraph")
        marked = [one_line(line[len(mark) :]) for line in run]
        # An empty field takes its line with it, or its paragraph, where a sentence may run on.
        whole = [line for line in marked if GAP not in line]
        if not (marked := whole if mark or whole == marked else []):
            continue
        parts.append({"kind": kind, "lines": [line.replace(END_OF_LEAD, "") for line in marked]})
        if kind == "paths":
            leads = [line.partition(END_OF_LEAD) for line in marked]
            parts[-1]["leads"] = [lead if found else "" for lead, found, _ in leads]
    return parts
