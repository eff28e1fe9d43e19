"""Where the templates and the built-in registry lie."""

from pathlib import Path


def resource(name: str) -> Path:
    """A wheel holds these inside the package; a checkout holds them at its root."""
    package = Path(__file__).parent
    return package / name if (package / name).exists() else package.parents[1] / name
