from .app import main
from .commands import Commands
from .documents import generate, write_documents, write_private, write_shared
from .inputs import files_named_by
from .opening import find_run, open_ledger, open_store, study_name
from .options import (
    DEFAULT_STUDY,
    AdviserOption,
    ByOption,
    CohortOption,
    DbOption,
    Format,
    FormatOption,
    GroupOption,
    IdArgument,
    RunOption,
    StudyOption,
    is_listing,
)
from .output import format_table, note, print_rows, printable, spreadsheet_safe
from .selection import list_columns, select_students

__all__ = [
    "DEFAULT_STUDY",
    "AdviserOption",
    "ByOption",
    "CohortOption",
    "Commands",
    "DbOption",
    "Format",
    "FormatOption",
    "GroupOption",
    "IdArgument",
    "RunOption",
    "StudyOption",
    "files_named_by",
    "find_run",
    "format_table",
    "generate",
    "is_listing",
    "list_columns",
    "main",
    "note",
    "open_ledger",
    "open_store",
    "print_rows",
    "printable",
    "select_students",
    "spreadsheet_safe",
    "study_name",
    "write_documents",
    "write_private",
    "write_shared",
]
