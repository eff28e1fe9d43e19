"""The shapes that a file can have, besides a row for each person with every fact in it."""

import re

import pandas as pd

import gradpath
from gradpath import Export
from gradpath.helpers import plain_words
from gradpath_plugins.setup.cohorts import YEAR
from gradpath_plugins.setup.recognisers.activities import activity_named
from gradpath_plugins.setup.recognisers.choosing import is_row_number
from gradpath_plugins.setup.vocabulary import setup_words

_MOST_QUESTIONS = 200


def keys_for_answers(export: Export) -> tuple[dict[str, str], bool]:
    """The file keys for a table with a row for each answer, if it is one, and whether surely so."""
    cells = export.text
    headers = {name: gradpath.read_header(name).whole for name in cells.columns}
    ids = [
        name
        for name in cells.columns
        if headers[name] & {"id", "serial"} or cells[name].head(50).str.contains("@").all()
        if 1 < cells[name].nunique() <= len(cells) / 1.5
    ]
    for question in export.columns_of("O") if ids else ():
        asked = export.typed[question].cat.categories
        if question == ids[0] or not 1 < len(asked) <= _MOST_QUESTIONS:
            continue
        is_named = "question" in headers[question]
        roles = (gradpath.read_header(text) for text in asked)
        is_asked_once = cells.duplicated([ids[0], question]).mean() < 0.1
        if is_asked_once and (is_named or any("outcome" in header.whole for header in roles)):
            others = [
                n
                for n in cells.columns
                if n not in (ids[0], question) and not is_row_number(cells[n])
            ]
            named = [name for name in others if "answer" in headers[name]]
            varied = sorted(others, key=lambda name: -cells.groupby(ids[0])[name].nunique().mean())
            for answer in (named or varied)[:1]:
                return {"id": ids[0], "question": question, "answer": answer}, is_named and bool(
                    named
                )
    return {}, False


def cohort_in_name(export: Export) -> tuple[str | None, bool]:
    """The one year in a table's name, and whether the name says that it is the class's."""
    for name in filter(None, [export.keys.get("sheet"), export.keys["path"].rpartition("/")[2]]):
        words = plain_words(name.rpartition(".")[0] or name)
        if len(years := set(re.findall(YEAR.replace(r"(?:\D|$)", r"(?!\d)"), words))) == 1:
            class_of, year = setup_words("class_of").regex.pattern, min(years)
            return year, bool(re.search(f"{class_of} ?{year}|{year} ?{class_of}", words))
    return None, False


def outcome_in_name(export: Export) -> tuple[str | None, bool]:
    """The kind of outcome in a table's name, and whether the name says nothing else."""
    unwanted = setup_words("list_of") | setup_words("class_of")
    words = re.sub(r"\d+", " ", unwanted.removed_from(export.words)).split()
    for start in range(len(words)):
        reading = gradpath.read_kind(" ".join(words[start:]))
        if reading.sure and reading.kind != "no answer":
            return reading.kind, start == 0 and not activity_named(export.words)
    return None, False


def names_employers(export: Export) -> bool:
    """Whether a table with no outcome has an employer in most rows, as a list of the placed has."""
    return any(
        "employer" in gradpath.read_header(name).whole and (export.text[name] != "").mean() > 0.8
        for name in export.columns_of("O")
    )


def repeated_ids(export: Export) -> tuple[int, bool]:
    """How many ids have rows that differ, and whether each one's last surely counts."""
    if not (column := export.roles.get("id")) or export.text[column].is_unique:
        return 0, False
    cells = export.text[export.text[column] != ""].drop_duplicates()
    repeats = cells[cells[column].duplicated(False)]
    telling = [name for name in cells.columns if not is_row_number(export.text[name])]
    are_copies = repeats.drop_duplicates(telling)[column].is_unique
    dates = export.typed.get(export.roles.get("date"), pd.Series([1, 0])).dropna()
    return repeats[column].nunique(), bool(are_copies or dates.is_monotonic_increasing)
