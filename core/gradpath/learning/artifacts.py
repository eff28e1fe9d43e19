"""Artifacts: what was learnt in a run, as plain data under typed keys."""

from collections import UserDict
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from gradpath.errors import GradpathError

T = TypeVar("T")


@dataclass(frozen=True)
class Artifact(Generic[T]):
    """The key of something that one analysis learns, typed by its value, which is plain JSON.

    The analysis `writer` returns the value under this key, and others get it with `run.read(key)`.

    >>> COUNTS = Artifact[dict[str, int]]("counts", writer="my-analysis")
    """

    name: str
    writer: str
    """The name of the analysis that learns the value. No other plugin may write it."""
    personal: bool = False
    """Whether the value is a dict by current student's id, whose entries are erased with them."""


class MissingArtifact(GradpathError):
    """The error for an artifact whose analysis took no part in the run."""

    def __init__(self, artifact: Artifact[Any]) -> None:
        super().__init__(
            f"This needs the analysis {artifact.writer!r}, which took no part in the run. "
            "See `gradpath plugins list`, switch it on, and run again."
        )
        self.artifact = artifact


class WriteOnce(UserDict[str, Any]):
    """Values by name, of which those that have a writer cannot be replaced."""

    def __init__(self) -> None:
        super().__init__()
        self.writers: dict[str, str] = {}

    def __setitem__(self, name: str, value: Any) -> None:
        if name in self.writers:
            raise GradpathError(
                f"The artifact {name!r} is written by {self.writers[name]!r}, and another plugin "
                "tried to write it too. Give one of them another name."
            )
        super().__setitem__(name, value)

    def take_over(self, other: "WriteOnce") -> None:
        """Hold what `other` holds, which is a later state of these values."""
        self.data, self.writers = other.data, other.writers

    def write(self, name: str, value: Any, writer: str) -> None:
        self[name] = value
        self.writers[name] = writer
