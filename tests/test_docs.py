"""The docs' examples run, and nothing that a user can type is missing from the docs."""

import inspect
import re
import shlex
import tomllib
from pathlib import Path

import pytest
from pydantic import BaseModel

import gradpath
from conftest import COMMANDS, STUDY, merged
from gradpath import hookspecs
from gradpath.data import study
from gradpath_plugins.classifiers.auto import candidates

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```(\w+) ?(\S*)\n(.*?)^```", re.MULTILINE | re.DOTALL)


def named_in(*pages):
    text = "".join(
        BLOCK.sub("", (ROOT / "docs" / page).read_text(encoding="utf-8")) for page in pages
    )
    return {span.strip("[]").split(" = ")[0] for span in re.findall(r"`([^`\n]+)`", text)}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_examples_run(page, office, cli, monkeypatch):
    """`sh` blocks are run. `console` blocks need more than a folder, so they are only parsed."""
    monkeypatch.setattr(candidates, "BUILT_IN", candidates.BUILT_IN[:1])  # Keeps auto quick.
    blocks = BLOCK.findall(page.read_text(encoding="utf-8"))
    if page.name == "first-run.md":
        Path("study.toml").unlink()
    elif page.name in (
        "delivery.md",
        "privacy.md",
        "database.md",
        "architecture.md",
        "operations.md",
    ):
        office.run()
    office_files = {"rules.toml": "rules", "templates/letter.txt": "templates"}
    for language, name, text in blocks:
        if name:
            office.write(Path.cwd() / name, text)
            if name in office_files:
                office.study(letters={office_files[name]: name.split("/")[0]})
                assert len(office.letters()) == 60
        elif language == "toml":
            study.Settings.model_validate(merged(STUDY, tomllib.loads(text)))
        elif language == "python":
            exec(text, {})
        elif language in ("sh", "console"):
            for words in (shlex.split(line, comments=True) for line in text.splitlines()):
                if words[:1] == ["cd"] and language == "sh":
                    monkeypatch.chdir(words[1])
                elif words[:1] == ["gradpath"] and language == "sh":
                    cli(*words[1:])
                elif words[:1] == ["gradpath"]:
                    command = COMMANDS.get(" ".join(words[1:3])) or COMMANDS[words[1]]
                    options = {option for parameter in command.params for option in parameter.opts}
                    assert {word for word in words if word.startswith("--")} <= options


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(
        r"\]\(([\w./-]+)#?([\w-]*)\)", page.read_text(encoding="utf-8")
    ):
        assert (page.parent / target).exists()
        if anchor:
            headings = re.findall(
                r"^#+ (.*)", (page.parent / target).read_text(encoding="utf-8"), re.MULTILINE
            )
            assert anchor in {re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings}


def test_every_hook_and_command_is_documented():
    assert {name for name in vars(hookspecs) if name.startswith("gradpath_")} <= named_in(
        "plugins.md"
    )
    assert COMMANDS.keys() <= named_in("commands.md")


def test_every_study_key_is_documented():
    sections = [s for s in vars(study).values() if inspect.isclass(s) and issubclass(s, BaseModel)]
    keys = {key for section in sections for key in section.model_fields}
    assert keys <= {name.removesuffix(".NAME") for name in named_in("study.md")}


def test_every_method_and_its_options_are_documented():
    plugins, named = gradpath.Plugins(), named_in(*(page.name for page in PAGES[1:]))
    for entry in plugins.entries:
        if (
            entry.kind not in ("command", "source", "report-generator", "language")
            and entry.installed
        ):
            given = plugins.get(entry.kind, entry.name, "")
            options = inspect.signature(given).parameters if callable(given) else ()
            assert {entry.name, *options} - {"random_state", "plugins"} <= named


def test_every_table_is_documented(office):
    tables = office.after_a_run().store.file.query(
        "SELECT name FROM sqlite_schema WHERE type IN ('table', 'view')"
    )
    assert {row["name"] for row in tables if "sqlite_" not in row["name"]} <= named_in(
        "database.md"
    )
