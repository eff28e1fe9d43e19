"""Columns about who a student is, which must not shape what they are told."""

import pandas as pd

from gradpath.packs import lexicon
from gradpath.text import plain_words

NEVER_BY_DEFAULT = (
    "sex", "ethnicity", "origin", "religion", "sexuality", "health", "disability", "convictions",
    "foster care",
)  # fmt: skip
"""The sensitive topics that are never inputs by default, even in a study with no `inputs`."""


def sensitive_topic(header: str, cells: pd.Series) -> str | None:
    """The sensitive topic that a column's `header` or text `cells` show it to be about, or None.

    >>> sensitive_topic("Religion", pd.Series(["a", "b"]))
    'religion'
    """
    words = lexicon()
    topic = words.first_in("sensitive.headers", header)
    if topic and not words.words("sensitive.course").occurs_in(header):
        return topic
    shares = cells[cells != ""].value_counts(normalize=True).head(20)
    commonest = [plain_words(text) for text in shares.index]
    for topic, values in words.table("sensitive.values").items():
        known = shares[[bool(values.regex_for(text).fullmatch(text)) for text in commonest]]
        if len(known) >= 2 and known.sum() >= 0.6:
            return topic
    return None
