"""SQL on a run's tables gives the same answers once they are views over shared rows."""

# ruff: noqa: F811  (pytest finds the imported fixtures by name)

import sqlite3
from contextlib import closing

import pytest
from sqlite_utils import Database

from gradpath.store.run_views import RUN_VIEWS
from gradpath.store.schema import migrations
from released.offices import either, format_2, sql  # noqa: F401  (fixtures)


def upgrade_until_rows_are_shared():
    with closing(sqlite3.connect("gradpath.db")) as connection:
        migrations.apply(Database(connection), stop_before="keep_years")


@pytest.mark.parametrize("is_as_released", [True, False])
def test_every_cell_and_column_stays_and_in_its_place(either, cli, is_as_released):
    if not is_as_released:
        upgrade_until_rows_are_shared()
    columns = {
        view: [name for (name,) in sql("SELECT name FROM pragma_table_info(?)", view)]
        for view in RUN_VIEWS
    }
    if either == "format-1" and is_as_released:  # Earlier migrations change its artifacts.
        del columns["artifacts"], columns["receipts"]

    def cells():
        return {
            view: [row[: len(names)] for row in sql(f"SELECT * FROM {view} ORDER BY 1, 2")]
            for view, names in columns.items()
        }

    before = {view: sorted(rows) for view, rows in cells().items()}
    assert before["letters"] and before["findings"]
    cli("runs")
    assert {view: sorted(rows) for view, rows in cells().items()} == before
    for view, names in columns.items():
        now = [name for (name,) in sql("SELECT name FROM pragma_table_info(?)", view)]
        assert now[: len(names)] == names
    assert sql("PRAGMA freelist_count") == [(0,)] and not sql("PRAGMA foreign_key_check")


def test_an_institutions_own_view_goes_on_working(format_2, cli):
    sql(
        """CREATE VIEW ours AS SELECT s.run, student, length(l.text), count(f.position),
        (SELECT json_array_length(content) FROM notes n
            WHERE (n.run, n.student, n.name) = (s.run, s.student, 'record'))
        FROM students s LEFT JOIN letters l USING (run, student)
        LEFT JOIN findings f USING (run, student) GROUP BY 1, 2"""
    )
    before = sql("SELECT * FROM ours")
    cli("runs")
    assert sql("SELECT * FROM ours") == before != []


def test_a_mailing_that_was_named_for_its_year_still_owes_a_letter_anew(format_2, cli):
    upgrade_until_rows_are_shared()
    sql("UPDATE deliveries SET at = '2020-01-01T00:00:00+00:00'")
    sql("UPDATE runs SET mailing = iif(id = 1, '2028', 'later')")
    cli("runs")
    assert sql("SELECT run, max(repeats) FROM statuses GROUP BY 1") == [(1, 0), (2, 1)]
