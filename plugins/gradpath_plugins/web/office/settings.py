"""The page for what every letter carries: the office's name, contact, signature and language."""

from typing import Any

from flask import abort

import gradpath
from gradpath_plugins.web import forms
from gradpath_plugins.web.office.command import Command
from gradpath_plugins.web.office.desk import Desk
from gradpath_plugins.web.site import go_to, typed

_AMERICAN = "en_US"


def settings(desk: Desk) -> Any:
    if desk.study is None:
        return go_to("/office/")
    stated = desk.study.settings
    present = {
        "name": stated.study.name,
        "contact": stated.study.contact or "",
        "signature": stated.letters.signature.strip(),
        "language": stated.study.language,
    }
    # A study that nobody has named has our name, which the reader sees in their own language.
    shown = present | {"name": desk.site.templates.catalog.gettext(present["name"])}
    languages = desk.site.templates.in_language("en").whole_languages("letters")
    languages |= desk.site.templates.in_language(_AMERICAN).whole_languages("letters")
    languages.setdefault(present["language"], present["language"])
    if forms.accepts({f"office {key}": value for key, value in present.items()}) and desk.is_free:
        if typed("language") not in languages:
            abort(400)
        if not typed("contact"):
            desk.problems["contact"] = "no contact"
        else:
            changed = [key for key, value in shown.items() if typed(key) != value]
            commands = [Command("study set", [key, typed(key)]) for key in changed]
            return desk.start("settings", commands, "/office/")
    return desk.page("settings", present=shown, choices=dict(sorted(languages.items())))


@gradpath.hookimpl
def gradpath_pages() -> dict[str, gradpath.Page]:
    page = gradpath.Page("office", "/settings", settings, takes_forms=True, under="/")
    return {"office-settings": page}
