"""Rules: the conditions that trees and advisers state, and the office's rule file."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, Self

import pandas as pd
from pydantic import model_validator

from gradpath.config import Section, parse_toml, read_text
from gradpath.errors import GradpathError
from gradpath.expressions import Expression, quote_name
from gradpath.names import match
from gradpath.students import Students
from gradpath.study import Study, Text

_BOUNDS = {"<": pd.Series.lt, "<=": pd.Series.le, ">": pd.Series.gt, ">=": pd.Series.ge}


@dataclass(frozen=True)
class Condition:
    """One thing about a student's record: a bound on a number, or a choice of categories."""

    column: str
    op: Literal["<", "<=", ">", ">=", "in"]
    value: float | tuple[str, ...]

    def __str__(self) -> str:
        name = quote_name(self.column)
        if not isinstance(self.value, tuple):
            return f"{name} {self.op} {repr(float(self.value)).removesuffix('.0')}"
        one = len(self.value) == 1
        return f"{name} == {self.value[0]!r}" if one else f"{name} in {list(self.value)!r}"

    def holds(self, frame: pd.DataFrame) -> pd.Series:
        """The rows for which this is known to be true."""
        values = frame[self.column]
        return (
            values.isin(self.value)
            if isinstance(self.value, tuple)
            else _BOUNDS[self.op](values, self.value)
        )


def as_expression(conditions: Iterable[Condition]) -> str:
    return " and ".join(map(str, conditions)) or "True"


class _RuleSpec(Section):
    name: str
    when: str
    say: str
    topic: str | None = None
    outcome: Text | None = None
    priority: int = 0

    @model_validator(mode="after")
    def _says_something(self) -> Self:
        if not self.say.strip():
            raise ValueError("say is empty. Write what the student should read.")
        return self


class _RuleFile(Section):
    rule: list[_RuleSpec] = []


@dataclass(frozen=True)
class OfficeRule:
    name: str
    when: Expression
    say: str
    topic: str
    outcome: str | None
    priority: int
    columns: list[str]

    def reaches(self, students: Students, forecasts: pd.DataFrame) -> pd.Series:
        """Whom the rule is known to fit. Anyone not in `forecasts` has an unknown forecast."""
        return self.when.holds(students.frame, forecasts, students.refused)


def load_rules(study: Study, students: Students) -> list[OfficeRule]:
    """The office's rules, checked against the data, with the one that speaks first in front."""
    if study.settings.letters.rules is None:
        return []
    path = study.folder / study.settings.letters.rules
    no_forecasts = pd.DataFrame(columns=students.outcomes, dtype=float)
    rules: dict[str, OfficeRule] = {}
    for spec in parse_toml(read_text(path), _RuleFile, path).rule:
        where = f"{path}: rule {spec.name!r}"
        if spec.name in rules:
            raise GradpathError(f"{where}: two rules have this name. Rename one.")
        when = Expression(spec.when, where)
        _, columns = when.evaluate(students.frame, no_forecasts, students.refused)
        outcome = spec.outcome and match(spec.outcome, students.outcomes, "outcome", where)
        if outcome and when.uses_forecast:
            raise GradpathError(
                f"{where}: graduates have no forecast to bear this out. Remove `outcome`."
            )
        topic = spec.topic or spec.name
        rules[spec.name] = OfficeRule(
            spec.name, when, spec.say, topic, outcome, spec.priority, columns
        )
    return sorted(rules.values(), key=lambda rule: -rule.priority)
