"""The fourth layer: the database, with its runs and the ledger."""

import importlib
import sys

# sqlite-utils imports pandas if it can, only to learn a column's type for a `Timestamp`. That would
# double the time of a command that reads no data frame, so plugin_tables.py teaches it instead.
if "pandas" not in sys.modules:
    sys.modules["pandas"] = None  # type: ignore[assignment]
    try:
        importlib.import_module("sqlite_utils")
    finally:
        del sys.modules["pandas"]
