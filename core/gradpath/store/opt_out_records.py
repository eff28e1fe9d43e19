"""Recording opt-outs, whether a person asked in the office or the study's files list them."""

from pathlib import Path

from sqlite_utils import Database

from gradpath.data.sources import Location
from gradpath.data.study import Study, load_study
from gradpath.plugins import Plugins
from gradpath.store.connection import now
from gradpath.store.events import log_event
from gradpath.store.runs import Store

THE_FILE = "the opt-out file"
"""Who is logged as having made an opt-out that the study's files list."""


def record_opt_out(
    db: Database, who: str, study: str, student: str, person: int, scope: str, note: str = ""
) -> None:
    """Record an opt-out. An earlier one can widen from "letters" to "all", but never narrow."""
    changed = db.execute(
        """INSERT INTO opt_outs VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET scope = 'all'
        WHERE scope = 'letters' AND excluded.scope = 'all'""",
        [person, student, study, scope, who == THE_FILE, now()],
    ).rowcount
    if changed:
        log_event(db, who, "opt out", study, student, person, f"{scope}: {note}" if note else scope)


def listed_in_files(store: Store, study: Study) -> dict[int, tuple[str, str]]:
    """The known people whom the study's opt-out lists name, each with their id and scope."""
    sql = (
        "SELECT person, student AS id, email, name, seen FROM people WHERE study = ? ORDER BY seen"
    )
    rows = store.file.query(sql, study.path.name) if study.settings.students.exclude else []
    if not rows:
        return {}
    import pandas as pd

    from gradpath.data.reading.loader import Loader
    from gradpath.data.reading.opt_out_lists import read_lists

    people = pd.DataFrame(rows).set_index("person")
    ids = people["id"].to_dict()
    for column in ("id", "email"):  # One that has passed to someone else means only them.
        last_seen = people.groupby(column)["seen"].transform("max")
        people[column] = people[column].where(people["seen"] == last_seen, "")
    listed = read_lists(study, Loader(study.path, Plugins(study.folder)), people)
    return {int(person): (ids[person], scope) for person, scope in listed.scopes.items()}


def heed_opt_out_lists(store: Store, path: Path) -> None:
    """Take in what has been added to a study's opt-out lists, so that it counts before any run."""
    if not path.is_file() or not (lists := (study := load_study(path)).settings.students.exclude):
        return
    locations = [
        Location(file.path, study.folder) for spec in lists for file in [spec, *spec.more_files]
    ]
    are_files = all(not place.is_url and place.path.is_file() for place in locations)
    state = (study.text, [place.path.read_bytes() for place in locations]) if are_files else None
    if state is not None and store.heeded.get(path.name) == state:
        return
    scopes = {row["person"]: row["scope"] for row in store.file.query("SELECT * FROM opt_outs")}
    news = [
        (student, person, scope)
        for person, (student, scope) in listed_in_files(store, study).items()
        if scopes.get(person) not in (scope, "all")
    ]
    if news:
        with store.file.writing() as db:
            for student, person, scope in news:
                record_opt_out(db, THE_FILE, path.name, student, person, scope)
    store.heeded[path.name] = state
