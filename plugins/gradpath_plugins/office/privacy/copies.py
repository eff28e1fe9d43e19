"""Naming the places outside the database that may still hold what was removed from it."""

from pathlib import Path

import gradpath
from gradpath import cli


def print_copies(
    ledger: "gradpath.Ledger", study: Path, runs: "list[gradpath.StoredRun]", is_compacted: bool
) -> None:
    """List the files that these runs read, and every place to which students' data was written."""
    places = list(dict.fromkeys(a["path"] for run in runs for a in run.summary["accounts"]))
    places += [f"{row['path']} (export as {row['form']})" for row in ledger.exports()]
    if any((work := study.with_name(f".{study.name}.work")).glob("*/*")):
        places.append(f"{work}, the last work done in the office's pages")
    if not is_compacted:
        places.append(f"{ledger.store.path}, in its bytes, until the program that reads it closes")
    places.append("any other exports and uploads in the office's folder")
    print("These were not cleaned, and may still hold them:")
    for place in [*places, "mail already sent, lists saved from commands, and backups"]:
        print(cli.printable(f"  {place}"))
