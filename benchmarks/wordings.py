"""Reads labelled answers to "what are you doing now?", and counts how often their kind is right.

python benchmarks/wordings.py CSV

CSV has the columns wording, language, kind and source. The kind is one of docs/study.md's, or
"ambiguous" where none can be sure, so that any sure reading of that wording is wrong.
"""

import argparse
from pathlib import Path

import pandas as pd

import gradpath

AMBIGUOUS = "ambiguous"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("csv", type=Path)
    wordings = pd.read_csv(parser.parse_args().csv, dtype=str, keep_default_na=False)
    readings = [gradpath.read_kind(wording) for wording in wordings.wording]
    wordings["read_as"] = [reading.kind for reading in readings]
    sure = pd.Series([reading.sure for reading in readings])
    right = wordings.read_as == wordings.kind
    ambiguous = wordings.kind == AMBIGUOUS
    counts = pd.DataFrame(
        {
            "wordings": 1,
            "sure": sure,
            "sure_and_wrong": sure & ~right,
            "with_a_kind": ~ambiguous,
            "sure_or_proposed_rightly": right,
            "ambiguous": ambiguous,
            "ambiguous_and_asked": ambiguous & ~sure,
        }
    )
    table = counts.groupby(wordings.language).sum()
    table.loc["all"] = counts.sum()
    print(f"{len(wordings)} wordings from {wordings.source.nunique()} sources")
    print(table.to_string())
    print(f"Sure or proposed rightly: {right[~ambiguous].mean():.1%} of those with a kind")
    for title, rows in (
        ("Sure and wrong", counts.sure_and_wrong),
        ("Asked, with a wrong proposal or none", ~sure & ~right & ~ambiguous),
    ):
        if rows.any():
            print(f"\n{title}:\n{wordings[rows].to_string(index=False, na_rep='')}")


if __name__ == "__main__":
    main()
