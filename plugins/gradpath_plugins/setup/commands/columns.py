"""`gradpath columns` and `columns set`."""

from itertools import product
from typing import Annotated

import typer

import gradpath
from gradpath import cli
from gradpath_plugins.setup.commands.groups import add_list_and_set, open_draft, save
from gradpath_plugins.setup.questions import topics
from gradpath_plugins.setup.questions.answers import ColumnKey, MayContact, RoleOf, SameColumn


def list_columns(
    context: typer.Context,
    study: cli.StudyOption = cli.DEFAULT_STUDY,
    db: cli.DbOption = None,
    format: cli.FormatOption = cli.Format.table,
) -> None:
    """List each column's role and label, or change them."""
    if cli.is_listing(context, study, db):
        from gradpath_plugins.setup.column_roles import column_rows

        cli.print_rows(column_rows(open_draft(study, db)), format)


def set_columns(
    columns: Annotated[
        list[str] | None,
        typer.Argument(metavar="[COLUMN]...", help="With none, it asks about each undecided one."),
    ] = None,
    role: Annotated[
        str | None,
        typer.Option(
            help="input, protected, ignored, undecided; id, name, email, cohort, group, school, "
            "level, count, adviser, language, goal; outcome, job, occupation, employer, industry, "
            "course, degree, institution, place, hours, salary, date, detail or question."
        ),
    ] = None,
    label: Annotated[str | None, typer.Option(help="What a letter calls it.")] = None,
    improve: Annotated[
        str | None, typer.Option(help="higher, lower, or a value that a student can still reach.")
    ] = None,
    same_as: Annotated[
        str | None, typer.Option(metavar="COLUMN", help="The students' input that it stands for.")
    ] = None,
    may_contact: Annotated[
        list[str] | None,
        typer.Option(metavar="VALUE=yes|no", help="Whether those with a value may get letters."),
    ] = None,
    table: Annotated[
        str | None, typer.Option(help="Its file or table, where several have such a column.")
    ] = None,
    study: cli.StudyOption = cli.DEFAULT_STUDY,
    db: cli.DbOption = None,
) -> None:
    """Change columns' roles or labels in the study, keeping its comments."""
    from gradpath_plugins.setup.column_roles import column_rows
    from gradpath_plugins.setup.questions import terminal

    draft, keys = open_draft(study, db), {"label": label, "improve": improve}
    keys = {key: value for key, value in keys.items() if value is not None}
    own_table = gradpath.helpers.find_spelling(table or "", draft.study.get("tables"))
    if not columns:
        columns = draft.dataset().students.with_role("undecided")
        if not columns or not terminal.can_ask():
            raise gradpath.GradpathError(
                "Name a column, as in `gradpath columns set COLUMN --role input`. "
                f"Undecided columns: {', '.join(map(repr, columns)) or 'none'}."
            )
        terminal.ask_questions(draft, [topics.ROLE, topics.UNDECIDED])
    elif may_contact:
        for column, pair in product(columns, may_contact):
            cell, _, answer = pair.rpartition("=")
            MayContact(column, cell, table).give(draft, answer)
    elif not (role or keys or same_as):
        raise gradpath.GradpathError("Say what to change, with --role, --label or --improve.")
    elif role and own_table:
        raise gradpath.GradpathError(
            f"--role: a column of {own_table} is used where a feature or a relation names it."
        )
    elif table and not own_table and table != "outcome":
        draft.titles_meant_by(table)
    file = None if table == "outcome" else table
    for column in columns if role or keys or same_as else ():
        if role:
            RoleOf(column, file).give(draft, role)
        if same_as:
            SameColumn(column, file).give(draft, same_as)
        for key, value in keys.items():
            ColumnKey(column, key, own_table).give(draft, str(value))
    save(draft)
    if may_contact:
        print(cli.printable(f"Saved in {study}: {', '.join(may_contact)}."))
        return
    rows = column_rows(draft)
    cli.print_rows(row for row in rows if gradpath.helpers.find_spelling(row["column"], columns))


@gradpath.hookimpl
def gradpath_commands(commands: cli.Commands) -> None:
    add_list_and_set(commands, "columns", list_columns, set_columns)
