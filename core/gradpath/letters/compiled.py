"""The built-in templates' compiled code, kept on disk between commands as Python keeps its own.

It lies in Jinja2's private folder among the user's temporary files, and holds no office's words.
"""

import pickle
from contextlib import suppress
from pathlib import Path
from types import CodeType

import jinja2

from gradpath.resources import resource

_BUILT_IN = resource("templates")
_UNUSABLE = (OSError, RuntimeError, EOFError, pickle.UnpicklingError)
"""What a full disk, a folder that is not private or a broken file raises. They only cost time."""


class KeptCode:
    """The place for one template's code, which is empty if anything that shapes it has changed."""

    def __init__(
        self, environment: jinja2.Environment, source: str, name: str, filename: str | None
    ) -> None:
        self._bucket = None
        if filename and Path(filename).is_relative_to(_BUILT_IN):
            with suppress(*_UNUSABLE):
                self._cache = jinja2.FileSystemBytecodeCache(pattern="gradpath-%s.cache")
                shape = _shape_of(environment, name)
                self._bucket = self._cache.get_bucket(environment, name, filename, shape + source)

    @property
    def code(self) -> CodeType | None:
        return self._bucket.code if self._bucket else None

    def keep(self, code: CodeType) -> None:
        if self._bucket:
            self._bucket.code = code
            with suppress(*_UNUSABLE):
                self._cache.set_bucket(self._bucket)


def _shape_of(environment: jinja2.Environment, name: str) -> str:
    """What a template's code depends on, besides its source."""
    escapes = environment.autoescape
    options = [
        escapes(name) if callable(escapes) else escapes, environment.sandboxed,
        environment.trim_blocks, environment.lstrip_blocks, environment.policies,
    ]  # fmt: skip
    # A filter that takes the context is called in another way.
    filters = {key: getattr(f, "jinja_pass_arg", None) for key, f in environment.filters.items()}
    return repr([jinja2.__version__, sorted(environment.extensions), options, filters])
