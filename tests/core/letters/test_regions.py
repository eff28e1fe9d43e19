"""Regional codes: American English, and a region with no pack of its own."""

import re
from pathlib import Path

import pytest

import gradpath
from conftest import Office

BRITISH = r"(?i)\b(advisers?|programmes?|careers office|commonest|likeliest|\w+isations?)\b"
LETTER_PAPER, A4 = b"0 0 612 792", b"0 0 595.2"


def templates(language, office=None):
    study = office and gradpath.load_study(office.folder / "study.toml")
    return gradpath.Templates(gradpath.Plugins(office and office.folder), study, language)


@pytest.mark.parametrize(
    ("typed", "code"),
    [("en-US", "en_US"), ("en_US", "en_US"), ("EN-us", "en_US"), ("pt-br", "pt_BR")],
)
def test_a_code_is_read_in_any_spelling(office, typed, code):
    office.study(study={"language": typed})
    assert gradpath.load_study().settings.study.language == templates(typed).language == code


def test_american_dates_lists_and_grammar():
    filters = templates("en-US").environment.filters
    assert filters["full_date"]("2027-02-03") == "February 3, 2027"
    assert filters["near_date"]("2020-02-03") == "February 3"
    assert filters["and_list"]("abc") == "a, b, and c"
    assert filters["with_article"]("internship") == "an internship"


@pytest.mark.parametrize("part", ["letters", "pages", "report"])
def test_every_sentence_is_american_and_keeps_its_fields(part):
    american, field = templates("en-US"), re.compile(r"%\(\w+\)s")
    assert not american.gaps(part)
    for message in american.messages(part):
        said = american.catalog.gettext(message)
        assert field.findall(said) == field.findall(message)
        assert not re.search(BRITISH, field.sub("", said))


@pytest.mark.parametrize(
    ("code", "day"), [("es-MX", "3 de febrero"), ("zh-CN", "2月3日"), ("pt-BR", "3 de fevereiro")]
)
def test_a_region_falls_back_to_its_base_language(code, day):
    regional = templates(code)
    assert regional.catalog.messages == templates(code[:2]).catalog.messages
    assert regional.environment.filters["near_date"]("2020-02-03") == day
    assert len(regional.whole_languages("pages")) == 5


def test_an_office_adds_substitutions_which_spare_fields_and_its_own_translations(office):
    for code, entries in [("en_US", 'programme = "major"\nwho = "x"'), ("es_MX", 'tu = "su"')]:
        office.write(f"{code}/words.toml", "")
        office.write(f"{code}/substitutions.toml", entries)
    office.study(translations={"es": {"Programme": "tu plan"}})
    american, mexican = (templates(code, office).catalog.gettext for code in ("en-US", "es-MX"))
    assert american("%(who)s of your programme") == "%(who)s of your major"
    assert american("Programme") == "Major"
    assert " su " in mexican("%(who)s of your programme") and mexican("Programme") == "tu plan"
    office.write("en_US/substitutions.toml", 'a = "5%"')
    with pytest.raises(gradpath.GradpathError, match="no per cent sign"):
        templates("en-US", office)


def test_an_american_office(tmp_path, monkeypatch, cli):
    monkeypatch.chdir(tmp_path)
    office = Office(tmp_path)
    office.students["major"] = office.students.major.replace("Law", "Programme Design")
    office.students["reads"] = ["English", "en-GB", "Spanish", None] * 115
    office.save()
    office.write(
        "rules.toml", '[[rule]]\nname = "a"\nwhen = "True"\nsay = { en = "See the centre." }'
    )
    office.write(
        "own/letter.txt",
        '{% extends "letter.txt" %}{% block peers %}{{ _("Our adviser waits.") }}'
        '{{ " Hi." if language == "en" }}{% endblock %}',
    )
    office.study(
        study={"language": "en-us"},
        students={"language": "reads", "group": "major"},
        letters={"rules": "rules.toml", "templates": "own"},
        translations={
            "en": {"Dear %(name)s,": "Hello %(name)s,"},
            "es": {"Our adviser waits.": "Te esperamos."},
        },
    )
    letters = office.run().letters()
    assert [letter.language for letter in letters[:4]] == ["en_US", "en_US", "es", "en_US"]
    letter = next(one for one in letters if "studying Programme Design" in one.text)
    assert re.match(r"[A-Z][a-z]+ \d+, \d{4}\n\nHello Student", letter.text)
    for words in ["our advisors", "The career office", "Our adviser waits. Hi.", "See the centre."]:
        assert words in letter.text
    assert '<html lang="en-US">' in letter.html(templates("en-US", office))

    cli("letters", "export", "out", "--as", "print")
    printed = Path("out/letters.pdf").read_bytes()
    assert LETTER_PAPER in printed and A4 not in printed
    office.study()
    for options, paper in [([], A4), (["--language", "EN-us"], LETTER_PAPER)]:
        cli("report", "report.pdf", *options)
        assert paper in Path("report.pdf").read_bytes()
