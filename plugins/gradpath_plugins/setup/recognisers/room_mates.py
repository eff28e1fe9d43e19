"""The recogniser of who shares a room or a class, and of lists of friends."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

import gradpath
from gradpath import Export, Link, Reading
from gradpath.helpers import is_among
from gradpath_plugins.setup.vocabulary import setup_words

Relations = dict[str, dict[str, Any]]
_SAID = {"room": "who shares a room", "class": "who shares a class", "pairs": "pairs"}


class RoomMates:
    """The recogniser of columns that show who shares a room or a class, or who are friends."""

    def recognise(self, export: Export) -> Iterator[Reading]:
        if not (link := export.link):
            return
        relations = {} if link.is_register else _pairs(export, link)
        if len(link.students) <= 5 * link.students.nunique():  # A timetable has rooms too.
            relations |= _rooms(export, link) | _classes(export, link)
        if relations:
            yield Reading(" and ".join(_SAID[name] for name in relations), relations=relations)


def _rooms(export: Export, link: Link) -> Relations:
    rooms = list(filter(setup_words("room").occurs_in, link.columns))
    buildings = filter(setup_words("building").occurs_in, link.columns)
    rooms.sort(key=lambda name: -export.text[name].nunique())
    by = list(dict.fromkeys([*(name for name in buildings if name not in rooms[:1]), *rooms[:1]]))
    if not rooms and setup_words("housing").occurs_in(export.words):
        by = [name for name in export.columns_of("Of") if name in link.columns][:2]
    elif not rooms:
        return {}
    return _shared("room", export.text[by], link.cohorts, 2, 12) if by else {}


def _classes(export: Export, link: Link) -> Relations:
    named = filter(setup_words("class").matches, link.columns)
    found = (_shared("class", export.text[[name]], link.cohorts, 5, 100) for name in named)
    return next(filter(None, found), {})


def _shared(name: str, cells: pd.DataFrame, cohorts: pd.Series, least: int, most: int) -> Relations:
    filled = cells.loc[cohorts.index][lambda rows: (rows != "").all(axis=1)]
    sizes = filled.groupby([cohorts, *(filled[column] for column in filled.columns)]).size()
    if not (
        len(sizes) > cohorts.nunique() and sizes.mean() >= least * 0.6 and sizes.median() <= most
    ):
        return {}
    return {name: {"builder": "shared-group", "family": "commonality", "by": list(cells.columns)}}


def _pairs(export: Export, link: Link) -> Relations:
    """A list of friends or partners, in which a second column holds students' ids."""
    for name in link.columns:
        is_named = setup_words("pairs").occurs_in(f"{export.words} {name}")
        if is_named and is_among(export.text[name], link.ids).mean() > 0.5:
            return {"pairs": {"builder": "edge-list", "other": name}}
    return {}


@gradpath.hookimpl
def gradpath_recognisers() -> dict[str, Any]:
    return {"room-mates": RoomMates}
