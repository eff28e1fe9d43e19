"""`gradpath student erase`."""

from typing import Annotated

import typer

import gradpath
from gradpath import cli
from gradpath_plugins.office.privacy.copies import print_copies
from gradpath_plugins.office.privacy.files import dataset_if_readable


def erase(
    student: cli.IdArgument,
    yes: Annotated[
        bool, typer.Option("--yes", help="Erase, and not only show what would go.")
    ] = False,
    everywhere: Annotated[
        bool | None,
        typer.Option(
            "--every-study/--this-study", help="Whom to erase, if the id means several people."
        ),
    ] = None,
    by: cli.ByOption = None,
    study: cli.StudyOption = cli.DEFAULT_STUDY,
    db: cli.DbOption = None,
) -> None:
    """Remove a student from every run in the database, and leave them out of later ones."""
    ledger = cli.open_ledger(study, db, by)
    subjects = ledger.subjects(student, dataset_if_readable(study, db))
    if len(subjects) > 1 and everywhere is None:
        people = [f"  {subject}" for subject in subjects]
        raise gradpath.GradpathError(
            "\n".join(
                [
                    f"{student!r} means {len(subjects)} people, and nobody was erased.",
                    *people,
                    "Which do you mean? Add --this-study for the one in --study, or --every-study.",
                ]
            )
        )
    if everywhere is False:
        subjects = [subject for subject in subjects if study.name in subject.studies]
        if not subjects:
            raise gradpath.GradpathError(f"{study} has no student {student!r}. Check --study.")
    if not yes:
        cli.note(f"This would erase {'; and '.join(map(str, subjects))}. Add --yes to do it.")
        return
    runs = ledger.store.runs()
    is_compacted = ledger.erase(subjects)
    count = sum(subject.runs for subject in subjects)
    found = f"Erased from {count} run{'s' * (count > 1)}."
    found = found if count else "No stored run held a letter for them."
    print(f"{found} Later runs leave them out.")
    print_copies(ledger, study, runs, is_compacted)
