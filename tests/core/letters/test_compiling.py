"""Compiled templates are shared in a process, and nothing of one language or study goes along."""

import tempfile

import jinja2
import pytest

import gradpath
from gradpath.letters.templates import _Environment


def rendered(office, source, language, **values):
    office.write("mine/letter.txt", source)
    office.study(letters={"templates": "mine"})
    study = gradpath.load_study(office.folder / "study.toml")
    return gradpath.Templates(gradpath.Plugins(), study, language).render("letter.txt", **values)


def test_each_language_applies_its_own_filters(office):
    for source in ("{{ 12345.5 | number }}", "{{ amount | number }}"):
        texts = [rendered(office, source, code, amount=12345.5) for code in ("en", "es", "en")]
        assert texts == ["12,345.5", "12.345,5", "12,345.5"]


def test_an_edited_template_is_compiled_again(office):
    assert [rendered(office, text, "en") for text in ("one", "two")] == ["one", "two"]


@pytest.fixture
def new_process(tmp_path_factory, monkeypatch):
    """What renders a built-in template as a later command would, and the folder that they share."""
    monkeypatch.setattr(tempfile, "tempdir", str(folder := tmp_path_factory.mktemp("temporary")))

    def render():
        monkeypatch.setattr(_Environment, "_compiled", {})
        return gradpath.Templates(gradpath.Plugins()).render("unapproved.txt", status="draft")

    return render, folder


def test_a_built_in_template_is_compiled_once_for_all_commands(new_process, monkeypatch):
    render, _ = new_process
    first = render()
    monkeypatch.setattr(jinja2.Environment, "compile", lambda *_: pytest.fail("Compiled again."))
    assert render() == first


@pytest.mark.parametrize("length", [0, 15, 20, 100])
def test_kept_code_that_is_cut_short_does_no_harm(new_process, length):
    render, folder = new_process
    first, files = render(), list(folder.rglob("*.cache"))
    for file in files:
        file.write_bytes(file.read_bytes()[:length])
    assert files and render() == first


def test_an_offices_own_template_is_not_kept(office, new_process):
    _, folder = new_process
    assert rendered(office, "Our own words", "en") == "Our own words"
    assert not any(b"Our own words" in file.read_bytes() for file in folder.rglob("*.cache"))
