"""The names that `import gradpath` gives. Use them from there."""

from gradpath.cli.commands import (
    DEFAULT_STUDY,
    Commands,
    DbOption,
    Format,
    FormatOption,
    RunOption,
    StudyOption,
    find_run,
    open_store,
    study_name,
)
from gradpath.cli.output import format_table, note, print_rows, printable, spreadsheet_safe
from gradpath.config import configure
from gradpath.contracts import (
    Adviser,
    Analysed,
    Analysis,
    Chunk,
    Classifier,
    Document,
    FeatureMaker,
    Features,
    Location,
    RelationBuilder,
    ReportGenerator,
    Source,
    Transformer,
)
from gradpath.dataset import Dataset, load_dataset
from gradpath.erasure import Erased
from gradpath.errors import GradpathError, missing_extra
from gradpath.evaluation import Z_95, Evaluation, evaluate
from gradpath.exporting import generate, write_documents, write_private
from gradpath.expressions import Expression, quote_name
from gradpath.findings import Finding
from gradpath.guards import leak_sign
from gradpath.hookspecs import hookimpl
from gradpath.letters import Letter
from gradpath.models import Context, Model
from gradpath.names import find, fold, match, one_line, suggest
from gradpath.pipeline import check_letters, run
from gradpath.plugins import API_VERSION, BUILT_IN, HOOKS, Plugins
from gradpath.progress import track
from gradpath.promises import singles_out
from gradpath.quoting import Quoting, is_bare_code
from gradpath.reading.accounts import Account
from gradpath.reading.cells import cell_text
from gradpath.reading.loader import read_table
from gradpath.reading.numbers import likely_missing_codes
from gradpath.relations import Graph, Relations
from gradpath.resources import resource
from gradpath.rules import Condition, OfficeRule, as_expression, load_rules
from gradpath.store import Store, StoredRun, now
from gradpath.students import CURRENT, OPTED_OUT, PLACED, Column, Students
from gradpath.study import Study, load_study
from gradpath.tables import Table
from gradpath.templating import Templates
from gradpath.testing import check_plugin
from gradpath.trained import Run

__all__ = [
    "API_VERSION",
    "BUILT_IN",
    "CURRENT",
    "DEFAULT_STUDY",
    "HOOKS",
    "OPTED_OUT",
    "PLACED",
    "Z_95",
    "Account",
    "Adviser",
    "Analysed",
    "Analysis",
    "Chunk",
    "Classifier",
    "Column",
    "Commands",
    "Condition",
    "Context",
    "Dataset",
    "DbOption",
    "Document",
    "Erased",
    "Evaluation",
    "Expression",
    "FeatureMaker",
    "Features",
    "Finding",
    "Format",
    "FormatOption",
    "GradpathError",
    "Graph",
    "Letter",
    "Location",
    "Model",
    "OfficeRule",
    "Plugins",
    "Quoting",
    "RelationBuilder",
    "Relations",
    "ReportGenerator",
    "Run",
    "RunOption",
    "Source",
    "Store",
    "StoredRun",
    "Students",
    "Study",
    "StudyOption",
    "Table",
    "Templates",
    "Transformer",
    "as_expression",
    "cell_text",
    "check_letters",
    "check_plugin",
    "configure",
    "evaluate",
    "find",
    "find_run",
    "fold",
    "format_table",
    "generate",
    "hookimpl",
    "is_bare_code",
    "leak_sign",
    "likely_missing_codes",
    "load_dataset",
    "load_rules",
    "load_study",
    "match",
    "missing_extra",
    "note",
    "now",
    "one_line",
    "open_store",
    "print_rows",
    "printable",
    "quote_name",
    "read_table",
    "resource",
    "run",
    "singles_out",
    "spreadsheet_safe",
    "study_name",
    "suggest",
    "track",
    "write_documents",
    "write_private",
]  # fmt: skip
