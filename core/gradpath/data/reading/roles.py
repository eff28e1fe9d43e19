"""Giving each of the students' columns its role: as the study says, or else on the safe side."""

from collections.abc import Collection
from dataclasses import dataclass, field

import pandas as pd

from gradpath.data.meanings.identifiers import identifier_sign, name_keys, names_people
from gradpath.data.meanings.sensitive import NEVER_BY_DEFAULT, sensitive_topic
from gradpath.data.reading.sheets import Sheet
from gradpath.data.students import AFTER_LEAVING, Role, full_names
from gradpath.data.study import Study
from gradpath.errors import GradpathError
from gradpath.mistakes import going_on_past_mistakes
from gradpath.text import find_spelling

Naming = tuple[str, str, Role]
"""A key of the study, the column that it names, and the role that it gives."""


@dataclass
class Roles:
    """The role of each column of a sheet."""

    of: dict[str, Role]
    reasons: dict[str, str] = field(default_factory=dict)
    """By column, why it is no input although the study would have it as one."""
    unquotable: set[str] = field(default_factory=set)


def after_leaving(study: Study) -> list[Naming]:
    """The columns that are known only once a student has left."""
    outcome = study.settings.outcome
    named: list[Naming] = [("outcome.questions", name, "question") for name in outcome.questions]
    named += [("outcome.details", column, "detail") for column in outcome.details]
    named += [(f"outcome.{topic}", column, "detail") for topic, column in outcome.topics.items()]
    if outcome.salary:
        named.append(("outcome.salary", outcome.salary, "salary"))
    return [*named, ("outcome.column", outcome.column, "outcome")]


def settle_roles(
    study: Study,
    sheet: Sheet,
    id_column: str,
    groupings: dict[str, str],
    decided_before: Collection[str] | None,
) -> Roles:
    """Give each column of the students' sheet its role.

    `groupings` has the columns of the group, school and level, which are inputs too.
    `decided_before` has the columns that had a role in the last run, if there was one.
    """
    spec, group = study.settings.students, groupings.get("group")
    stated = _stated(study, sheet, id_column)
    for key, name in groupings.items():
        if stated.setdefault(name, "input") in ("protected", *AFTER_LEAVING):
            raise GradpathError(
                f"{study.at(f'students.{key}')}: students cannot be grouped by {name!r}, whose "
                f"role is {stated[name]}. Pick another column."
            )
    unstated: Role = "input" if spec.inputs is None else "undecided"
    # The parts of a name stay in the order in which the study lists them.
    parts = [name for name in stated if stated[name] == "name"]
    in_order = [*parts, *sheet.columns] if len(parts) > 1 else sheet.columns
    roles = Roles({name: stated.get(name, unstated) for name in in_order})
    text = pd.DataFrame({name: sheet.columns[name].text() for name in parts})
    names = name_keys(full_names(text.drop_duplicates()).dropna()) if parts else set()
    described = study.settings.columns
    for name in [name for name, role in roles.of.items() if role == "input"]:
        cells = sheet.columns[name].text()
        if name != group and names and names_people(cells, names):
            roles.unquotable.add(name)
        if name not in stated:
            _screen(name, cells, roles)
            is_new = decided_before is not None and not find_spelling(name, decided_before)
            if is_new and roles.of[name] == "input" and not find_spelling(name, described):
                roles.of[name] = "undecided"
    return roles


def _screen(name: str, cells: pd.Series, roles: Roles) -> None:
    """Protect or ignore a column that is an input only by default, if sensitive or identifying."""
    if (topic := sensitive_topic(name, cells)) in NEVER_BY_DEFAULT:
        roles.of[name], roles.reasons[name] = "protected", f"it seems to be about {topic}"
    elif held := ("names" if name in roles.unquotable else identifier_sign(name, cells)):
        roles.of[name], roles.reasons[name] = "ignored", f"it seems to hold {held}"


def _stated(study: Study, sheet: Sheet, id_column: str) -> dict[str, Role]:
    roles: dict[str, Role] = {}
    for key, column, role in _namings(study, sheet, id_column):
        with going_on_past_mistakes():
            name = sheet.name_of(column, study.at(key))
            before = roles.get(name)
            if before == "protected" and role != "protected":
                raise GradpathError(f"{study.at(key)}: {name!r} is protected. Pick another.")
            if before in ("id", "cohort") and role in AFTER_LEAVING:
                raise GradpathError(f"{study.at(key)}: {name!r} is the {before} already.")
            roles[name] = role
    return roles


def _namings(study: Study, sheet: Sheet, id_column: str) -> list[Naming]:
    """Each column that the study names, with its key and role. Of two roles, the later counts."""
    settings, spec = study.settings, study.settings.students
    # A feature's columns are inputs already, and are not in the sheet.
    inputs = [
        column
        for column in spec.inputs or ()
        if not find_spelling(column.partition(".")[0], settings.features)
        or find_spelling(column, sheet.columns)
    ]
    joiners = {key: file.matches for key, file in settings.outcome.surveys.items()}
    joiners |= {f"tables.{name}": table.matches for name, table in settings.tables.items()}
    advisers = settings.advisers
    contacts = ("email", "booking_link") if advisers and not advisers.path else ()
    named: list[tuple[str, str | None, Role]] = [
        *(("students.inputs", column, "input") for column in inputs),
        *(("students.keep", find_spelling(c, sheet.columns), "input") for c in spec.keep),
        *(("students.ignore", column, "ignored") for column in spec.ignore),
        *((f"advisers.{key}", getattr(advisers, key), "ignored") for key in contacts),
        ("students.adviser", spec.adviser, "adviser"),
        ("students.language", spec.language, "language"),
        ("students.goal", spec.goal, "goal"),
        *((f"{key}.matches", column, "key") for key, column in joiners.items()),
        *(("students.name", column, "name") for column in spec.name),
        ("students.email", spec.email, "email"),
        *(("students.protected", column, "protected") for column in spec.protected),
        ("students.count", spec.count, "count"),
        ("students.cohort", spec.cohort, "cohort"),
        ("students.id", id_column, "id"),
    ]
    named += [
        naming
        for naming in after_leaving(study)
        if not settings.outcome.surveys or find_spelling(naming[1], sheet.columns)
    ]
    return [(key, column, role) for key, column, role in named if column is not None]
