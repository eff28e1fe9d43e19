"""gradpath's whole API, for plugins and for scripts.

Each name is imported on first use, so that the command line starts without pandas.
"""

import importlib.util
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from gradpath.api import *  # noqa: F403

# Names that plugins need as soon as they are imported, from modules that are quick to import.
_LIGHT = {
    "errors": ["GradpathError"],
    "hookspecs": ["hookimpl"],
    "names": ["find", "fold", "match", "one_line", "suggest"],
    "progress": ["track"],
    "plugins": ["API_VERSION", "HOOKS"],
    "contracts": ["Analysed", "Chunk", "Document", "Features", "Location"],
    "cli.output": ["note", "format_table", "print_rows", "printable"],
    "cli.commands": [
        "DEFAULT_STUDY", "Commands", "DbOption", "Format", "FormatOption", "RunOption",
        "StudyOption",
    ],
}  # fmt: skip

if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        module = next((module for module, names in _LIGHT.items() if name in names), "api")
        # `from gradpath import submodule` asks here first, and must not load the whole API.
        is_submodule = importlib.util.find_spec(f"gradpath.{name}") is not None
        if name.startswith("_") or is_submodule:
            raise AttributeError(f"module 'gradpath' has no attribute {name!r}")
        globals()[name] = getattr(importlib.import_module(f"gradpath.{module}"), name)
        return globals()[name]
