"""Asking the recognisers what a table is."""

from collections.abc import Iterator
from copy import deepcopy
from dataclasses import dataclass, field, replace
from typing import Any

import pandas as pd

import gradpath
from gradpath import Export, Reading
from gradpath.helpers import find_spelling
from gradpath_plugins.setup.editing import SEPARATE_KEYS, STUDENT_KEYS

_MOST_ROWS_LOOKED_AT = 200_000


@dataclass
class Recognised:
    """What the recognisers said of a table by itself. The sure roles are the export's own."""

    proposed: dict[str, Any] = field(default_factory=dict)
    """The header that is proposed for each other role."""
    kinds: dict[str, Any] = field(default_factory=dict)
    readings: list[Reading] = field(default_factory=list)
    """The sure readings that say what the whole table is."""
    doubtful: list[Reading] = field(default_factory=list)
    """The readings of the whole table that wait for the office's yes."""


class Recognisers:
    """The recognisers that a study can see: other people's first, then ours in their order."""

    def __init__(
        self, plugins: gradpath.Plugins, answers: dict[str, tuple[Recognised, Any]]
    ) -> None:
        working = plugins.working("recogniser")
        self.plugins, self._answers = plugins, answers
        self._each = {
            name: plugins.make("recogniser", name, {}, f"the recogniser {name!r}")
            for name in plugins.names("recogniser")
            if name in working
        }

    def readings(self, export: Export) -> Iterator[Reading]:
        for name, recogniser in self._each.items():
            with self.plugins.explaining_crashes(name):
                offered = list(recogniser.recognise(export))
                if not all(isinstance(reading, Reading) for reading in offered):
                    raise gradpath.GradpathError(f"The recogniser {name!r} must yield Readings.")
            yield from offered

    def recognise(self, export: Export, is_accepted: bool = False) -> Recognised:
        """Give a table its sure roles. The first reading to name a role or a column has it.

        `is_accepted` says that the office has agreed to what the whole table was taken for.
        """
        # Each answer brings a new plan, in which most tables stand as they did.
        case = repr(
            [export.keys, export.roles, sorted(export.declined), export.meanings, is_accepted]
        )
        if case not in self._answers:
            self._answers[case] = self._recognise(export, is_accepted), deepcopy(export.roles)
        found, roles = deepcopy(self._answers[case])
        export.roles.update(roles)
        return found

    def _recognise(self, export: Export, is_accepted: bool) -> Recognised:
        found, step = Recognised(), len(export.text) // _MOST_ROWS_LOOKED_AT + 1
        for reading in self.readings(
            replace(export, text=export.text[::step], typed=export.typed[::step])
        ):
            is_sure = reading.sure or bool(reading.what and is_accepted)
            if reading.what:
                (found.readings if is_sure else found.doubtful).append(reading)
            if is_sure or not reading.what:
                _take_roles(reading, export, export.roles if is_sure else found.proposed)
            if is_sure and export.roles.get("outcome") == reading.roles.get("outcome"):
                found.kinds = reading.kinds | found.kinds
        if any(reading.opportunities for reading in found.readings):
            found.proposed.clear()  # An opening's kind, such as "Job", reads like an outcome.
        return found


def _take_roles(reading: Reading, export: Export, roles: dict[str, Any]) -> None:
    taken = {*pd.Series(list(export.roles.values()), dtype=object).explode(), *export.declined}
    for role, named in reading.roles.items():
        headers = [
            find_spelling(header, export.text.columns) for header in pd.Series([named]).explode()
        ]
        if role not in STUDENT_KEYS | SEPARATE_KEYS or None in headers:
            raise gradpath.GradpathError(
                f"A recogniser gave {named!r} the role {role!r}, but there is no such role or "
                f"{export.title} has no such column."
            )
        if role not in export.roles and taken.isdisjoint(headers):
            roles.setdefault(role, headers if len(headers) > 1 else headers[0])
