"""Plugins' values as plain JSON data."""

import json
from collections.abc import Mapping
from typing import Any

from gradpath.errors import GradpathError

_ENCODER = json.JSONEncoder(ensure_ascii=False, allow_nan=False, check_circular=False)


def plain(value: Any) -> Any:
    """The value with NumPy's and pandas' numbers and arrays as Python's, at any depth."""
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, Mapping):
        return {plain(key): plain(item) for key, item in value.items()}
    return [plain(item) for item in value] if isinstance(value, list | tuple) else value


def to_json(value: Any) -> str:
    try:  # Most values are plain already, and walking is slow.
        return _ENCODER.encode(value)
    except (TypeError, ValueError):
        pass
    try:
        return _ENCODER.encode(plain(value))
    except (TypeError, ValueError) as error:
        raise GradpathError(f"A plugin gave data that is not plain JSON: {error}.") from None
