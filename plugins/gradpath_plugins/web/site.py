"""What every page needs: the store, the latest run and the templates."""

from pathlib import Path
from typing import Any

from flask import g
from flask_wtf.csrf import generate_csrf

import gradpath
from gradpath_plugins.review.desk import latest_real_run


class Site:
    def __init__(self, study: Path, db: Path | None) -> None:
        self.store = gradpath.open_store(study, db)
        record = latest_real_run(self.store, gradpath.study_name(study, db)).record
        self.study: str = record["study"]
        self.name: str = record["name"]
        loaded = gradpath.load_study(study) if study.is_file() else None
        self.templates = gradpath.Templates(
            gradpath.Plugins(study.parent if loaded else None), loaded, record["language"]
        )

    def run(self) -> gradpath.StoredRun:
        return latest_real_run(self.store, self.study)

    def page(self, name: str, /, **values: Any) -> str:
        login = g.get("login")
        user = login and {
            "role": login.role,
            "name": login.name,
            "can_log_out": bool(login.stored_hash),
        }
        return self.templates.render(
            f"pages/{name}.html", site=self.name, user=user, csrf=generate_csrf(), **values
        )
