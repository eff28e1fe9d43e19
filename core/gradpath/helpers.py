"""Helpers with which a plugin matches names, words errors and judges data as the core does."""

from gradpath.clock import moment
from gradpath.config import configure
from gradpath.data.conditions import as_expression
from gradpath.data.expressions import Expression, quote_name
from gradpath.data.guards import leak_sign
from gradpath.data.holds import BY_THE_CALENDAR, IN_QUESTIONS
from gradpath.data.meanings.answers import is_no_answer, says_no, says_yes
from gradpath.data.meanings.contact import is_about_contact, names_opt_outs
from gradpath.data.meanings.grades import grades_in_order, names_marks
from gradpath.data.meanings.headers import detail_topic
from gradpath.data.meanings.identifiers import identifier_sign
from gradpath.data.meanings.sensitive import sensitive_topic
from gradpath.data.meanings.terms import terms_in_order
from gradpath.data.opportunities import opportunity_columns
from gradpath.data.reading.accounts import Account
from gradpath.data.reading.cells import cell_text, is_among
from gradpath.data.reading.loader import inspect_table
from gradpath.data.reading.numbers import likely_missing_codes, read_numbers
from gradpath.data.reading.recode_files import (
    guard_cell,
    recode_encoding,
    recode_pairs,
    unguard_cell,
)
from gradpath.data.reading.typed_values import TypedValues, typed_values
from gradpath.data.variants import plain_variants
from gradpath.errors import missing_extra
from gradpath.files import can_write_in, path_from
from gradpath.learning.artifacts import Artifact
from gradpath.learning.quoting import Quoting, is_bare_code
from gradpath.learning.run import CONTRARY
from gradpath.letters.office_rules import load_office_rules
from gradpath.letters.own_records import RECORD
from gradpath.letters.promises import singles_out
from gradpath.mistakes import gathering_mistakes, going_on_past_mistakes
from gradpath.parallel import in_parallel
from gradpath.pipeline import check_letters
from gradpath.progress import begin_phase, doing, track
from gradpath.registry import KINDS
from gradpath.text import find_spelling, fold, match, one_line, plain_words, split_address, suggest

DONE = Artifact[dict[str, dict[str, float]]]("done so far", writer="steps", personal=True)
"""The key of how far each student has got with each activity that went with better outcomes."""

__all__ = [
    "BY_THE_CALENDAR",
    "CONTRARY",
    "DONE",
    "IN_QUESTIONS",
    "KINDS",
    "RECORD",
    "Account",
    "Expression",
    "Quoting",
    "TypedValues",
    "as_expression",
    "begin_phase",
    "can_write_in",
    "cell_text",
    "check_letters",
    "configure",
    "detail_topic",
    "doing",
    "find_spelling",
    "fold",
    "gathering_mistakes",
    "going_on_past_mistakes",
    "grades_in_order",
    "guard_cell",
    "identifier_sign",
    "in_parallel",
    "inspect_table",
    "is_about_contact",
    "is_among",
    "is_bare_code",
    "is_no_answer",
    "leak_sign",
    "likely_missing_codes",
    "load_office_rules",
    "match",
    "missing_extra",
    "moment",
    "names_marks",
    "names_opt_outs",
    "one_line",
    "opportunity_columns",
    "path_from",
    "plain_variants",
    "plain_words",
    "quote_name",
    "read_numbers",
    "recode_encoding",
    "recode_pairs",
    "says_no",
    "says_yes",
    "sensitive_topic",
    "singles_out",
    "split_address",
    "suggest",
    "terms_in_order",
    "track",
    "typed_values",
    "unguard_cell",
]
