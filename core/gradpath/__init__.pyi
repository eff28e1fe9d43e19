from . import cli, contracts, helpers, testing
from .cli.commands import Commands
from .cli.opening import find_run
from .cli.options import DEFAULT_STUDY, DbOption, Format, FormatOption, StudyOption
from .cli.output import print_rows
from .clock import today
from .data.calendar import Calendar
from .data.conditions import Condition
from .data.dataset import Dataset
from .data.framed_study import make_study
from .data.holds import Hold
from .data.meanings.headers import read_header
from .data.meanings.kinds import read_kind
from .data.opportunities import Opportunity
from .data.reading.loader import read_table
from .data.recognising import Export, Link, Reading
from .data.relations import Graph, Relations
from .data.sources import Chunk, Location
from .data.standards import Category, Counting, Standard
from .data.student_filter import StudentFilter
from .data.students import Students
from .data.study import Study, load_study
from .data.tables import Features, Table
from .errors import GradpathError
from .hookspecs import hookimpl
from .learning.analysed import Analysed
from .learning.artifacts import Artifact
from .learning.evaluation import Evaluation, evaluate
from .learning.models import Context, Model
from .learning.run import Run
from .learning.sent import SentLetter
from .letters.documents import Document
from .letters.findings import Finding
from .letters.letter import Letter
from .letters.templates import Templates
from .packs import Lexicon, lexicon
from .pages import Page
from .pipeline import load_dataset, run
from .plugins import Plugins
from .store.ledger import Ledger
from .store.plugin_tables import Saving
from .store.runs import Store, StoredRun
from .text import id_key
from .word_lists import WordList

__all__ = [
    "DEFAULT_STUDY",
    "Analysed",
    "Artifact",
    "Calendar",
    "Category",
    "Chunk",
    "Commands",
    "Condition",
    "Context",
    "Counting",
    "Dataset",
    "DbOption",
    "Document",
    "Evaluation",
    "Export",
    "Features",
    "Finding",
    "Format",
    "FormatOption",
    "GradpathError",
    "Graph",
    "Hold",
    "Ledger",
    "Letter",
    "Lexicon",
    "Link",
    "Location",
    "Model",
    "Opportunity",
    "Page",
    "Plugins",
    "Reading",
    "Relations",
    "Run",
    "Saving",
    "SentLetter",
    "Standard",
    "Store",
    "StoredRun",
    "StudentFilter",
    "Students",
    "Study",
    "StudyOption",
    "Table",
    "Templates",
    "WordList",
    "cli",
    "contracts",
    "evaluate",
    "find_run",
    "helpers",
    "hookimpl",
    "id_key",
    "lexicon",
    "load_dataset",
    "load_study",
    "make_study",
    "print_rows",
    "read_header",
    "read_kind",
    "read_table",
    "run",
    "testing",
    "today",
]

__version__: str
