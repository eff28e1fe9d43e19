"""Each catalog translates exactly the sentences of its templates."""

import re
from pathlib import Path

import pytest
from babel.messages.extract import extract_from_file
from babel.messages.pofile import read_po

TEMPLATES = Path(__file__).parents[1] / "templates"
CATALOGS = sorted(TEMPLATES.parent.glob("plugins/gradpath_plugins/languages/*/*.po"))
OPTIONS = {"trimmed": "true", "newstyle_gettext": "true", "silent": "false"}


def part_of(path):
    """The part of the product that a template is for."""
    return next(
        (part for part in ("pages", "report") if part in path.relative_to(TEMPLATES).as_posix()),
        "letters",
    )


@pytest.mark.parametrize("path", CATALOGS, ids=lambda path: f"{path.stem}-{path.parent.name}")
def test_every_sentence_is_translated(path):
    said = {
        found[1]
        for template in [*TEMPLATES.rglob("*.txt"), *TEMPLATES.rglob("*.html")]
        if part_of(template) == path.stem
        for found in extract_from_file("jinja2", template, options=OPTIONS)
    }
    with path.open("rb") as file:
        catalog = [message for message in read_po(file) if message.id]
    assert {message.id for message in catalog} == said
    for message in catalog:
        fields = [set(re.findall(r"%\(\w+\)s", str(text))) for text in (message.id, message.string)]
        assert message.string and fields[0] == fields[1]


def runs_of_words(text):
    words = re.findall(r"\b[a-z]{2,}\b", re.sub(r"%\(\w+\)s|\w+@[\w.]+", " ", text))
    return set(zip(words, words[1:], words[2:], strict=False))


@pytest.mark.parametrize("path", CATALOGS, ids=lambda path: f"{path.stem}-{path.parent.name}")
def test_a_catalog_says_who_translated_it_and_keeps_no_english(path):
    with path.open("rb") as file:
        catalog = read_po(file)
    assert "Model-translated" in catalog.header_comment
    kept = [m.id for m in catalog if m.id and runs_of_words(m.id) & runs_of_words(m.string)]
    assert kept == []


@pytest.mark.parametrize("folder", sorted({path.parent for path in CATALOGS}), ids=lambda f: f.name)
def test_a_sentence_that_two_parts_share_has_one_translation(folder):
    """A language's catalogs are pooled, so a second translation would never be used."""
    first = {}
    for path in sorted(folder.glob("*.po")):
        with path.open("rb") as file:
            for message in filter(lambda message: message.id, read_po(file)):
                assert first.setdefault(message.id, message.string) == message.string
