"""Language packs: the built-in ones, and those that an office puts beside its study."""

import re
import tomllib
from pathlib import Path

import pytest

import gradpath
from gradpath.helpers import says_yes
from gradpath.packs import use_packs
from gradpath.testing.examples import READERS, misread_examples
from gradpath_plugins.mail.smtp.stationery import Stationery
from gradpath_plugins.web.app import create_app

ROOT = Path(__file__).parents[2]
PACKS = ROOT / "plugins/gradpath_plugins/languages"
PARTS = ["letters", "pages", "report"]


@pytest.fixture(autouse=True)
def built_in_packs():
    use_packs(gradpath.Plugins())
    yield
    use_packs(gradpath.Plugins())


@pytest.mark.parametrize("code", ["en", "es", "zh", "pt", "id"])
def test_each_pack_reads_its_examples(code):
    path = PACKS / code / "examples.toml"
    assert list(misread_examples(path)) == []
    examples = tomllib.loads(path.read_text("utf-8"))
    assert examples.keys() == READERS.keys() and sum(map(len, examples.values())) >= 48


def test_a_criminal_record_and_care_are_no_inputs_even_with_their_pack_off(office):
    private = ["Criminal record", "Care leaver", "genre", "Antecedentes criminais"]
    office.save(
        office.students.assign(**dict.fromkeys(private, office.students.internship[::-1].array))
    )
    office.write("plugin_registry.toml", '[plugins."language.pt"]\nenabled = false')
    columns = office.load().students.columns
    assert {columns[name].role for name in private} == {"protected"}
    assert not says_yes("Sim") and "pt" not in gradpath.lexicon().languages


def test_a_whole_number_among_categories_loses_its_point(office):
    years, levels = ["2023.0", "2024.0"] * 230, ["3.0", "3.5"] * 230
    office.save(office.students.assign(year=years, level=levels))
    office.study(columns={name: {"type": "category"} for name in ("year", "level")})
    frame = office.load().students.frame
    assert set(frame["year"]) == {"2023", "2024"} and set(frame["level"]) == {"3.0", "3.5"}


@pytest.mark.parametrize("folder", ["fr", "languages/fr"])
def test_a_pack_beside_the_study_reads_and_is_listed_and_checked(office, cli, folder):
    office.save(office.students.assign(Casier=office.students.internship[::-1].array))
    assert office.load().students.columns["Casier"].role == "input"
    office.write(f"{folder}/words.toml", '[sensitive.headers]\nconvictions = ["casier"]')
    assert office.load().students.columns["Casier"].role == "protected"
    listed = cli("plugins", "list", "--format", "json").rows()
    assert [row["status"] for row in listed if row["name"] == "fr"] == ["ready"]
    office.write(f"{folder}/examples.toml", '[sensitive]\nCasier = "convictions"')
    assert "conforms as: language" in cli("plugins", "check", "fr").out
    office.write(f"{folder}/examples.toml", '[answers]\nOuais = "yes"')
    assert "'Ouais' is read as '', not 'yes'" in cli("plugins", "check", "fr", status=2).err


@pytest.mark.parametrize(
    ("words", "fault"),
    [
        ("[answers]\nyess = []", "no key answers.yess. Did you mean 'yes'?"),
        ("[answers]\nyes = 'oui'", "answers.yes: 'oui' must be a list"),
        ("[answers]\nyes = [1]", "answers.yes: 1 must be text"),
        ("answers = 1", "answers: 1 must be a table"),
        ("[grades]\nscales = ['bien']", "grades.scales: 'bien' must be a list"),
        ("[answers]\nyes = ['/(oui/']", "answers.yes: /(oui/ is no regular expression"),
        ("[answers]\nyes = ['/(?i)oui/']", "answers.yes: /(?i)oui/ is no regular expression"),
        ("[numbers]\nper = ['/par/']", "numbers.per: '/par/' must be a phrase"),
        ("[answers", "not valid TOML"),
    ],
)
def test_broken_words_give_one_error_that_names_the_entry(office, cli, words, fault):
    office.write("fr/words.toml", words)
    for command in ["check"], ["plugins", "check", "fr"]:
        (line,) = cli(*command, status=2).err.splitlines()
        assert str(Path("fr/words.toml")) in line and fault in line
    listed = cli("plugins", "list", "--format", "json").rows()
    assert [row["name"] for row in listed if row["status"] == "failed"] == ["fr"]


@pytest.mark.parametrize("wrong", ["Bonjour %(nom)s,", "Bonjour,", "100 % %(name)s"])
def test_a_translation_keeps_its_fields(office, cli, wrong):
    office.write("fr/words.toml", "")
    office.write("fr/letters.po", f'msgid "Dear %(name)s,"\nmsgstr "{wrong}"\n')
    said = cli("plugins", "check", "fr", status=2).err
    assert "letters.po: the translation of 'Dear %(name)s,' must have the fields %(name)s" in said


def test_a_new_pack_has_every_key_empty_and_writes_nothing_yet(office, cli):
    def emptied(value):
        return {k: emptied(v) for k, v in value.items()} if type(value) is dict else type(value)()

    cli("plugins", "new", "fr", "--kind", "language")
    text = Path("fr/words.toml").read_text("utf-8")
    assert tomllib.loads(text) == emptied(gradpath.lexicon().of("en").packs[0].words)
    assert "# Someone was asked" in text and "conforms" in cli("plugins", "check", "fr").out
    assert gradpath.lexicon().written == ["en", "es", "zh", "pt", "id"]
    assert "No language has" in cli("plugins", "new", "xx", "--kind", "language", status=2).err


def translated(catalog, leaving=0):
    """The catalog with a mark before each sentence, but for the last few."""
    empty = re.compile(r'msgid "(.+)"\nmsgstr ""')
    return empty.sub(r'msgid "\1"\nmsgstr "ƒ\1"', catalog, len(empty.findall(catalog)) - leaving)


def in_french(office, cli, place, leaving=0, **study):
    """A run, with whole letters in French, and pages and a report that lack `leaving` sentences."""
    office.students["language"] = "French"
    office.save()
    catalogs = {part: cli("letters", "catalog", "fr", "--part", part).out for part in PARTS}
    for part, catalog in catalogs.items():
        path = place.format(part=part).replace("locale/letters", "locale")
        office.write(path, translated(catalog, leaving * (part != "letters")))
    office.write("own/.keep" if "locale" in place else Path(path).with_name("words.toml"), "")
    office.study(
        study={"public_url": "https://careers.example.edu", **study},
        students={"language": "language"},
        letters={"templates": "own"} if "locale" in place else {},
    )
    return office.run()


def footer(run):
    study = gradpath.load_study(Path("study.toml"))
    templates = gradpath.Templates(gradpath.Plugins(Path()), study, run.record["language"])
    message = Stationery(templates, study).compose(run.letter("0401"), None, "fr")
    return message.get_body(["plain"]).get_content().splitlines()[-2]


def login_page():
    client = create_app(Path("study.toml")).test_client()
    return client.get("https://careers.example.edu/?lang=fr", follow_redirects=True).text


@pytest.mark.parametrize("place", ["languages/fr/{part}.po", "own/locale/{part}/fr.po"])
def test_french_catalogs_make_everything_french(office, cli, place):
    run = in_french(office, cli, place)
    assert "ƒDear" in run.letter("0401").text and footer(run) == "ƒTo get no more letters:"
    page = login_page()
    assert '<html lang="fr">' in page and "ƒ" in page and ">Français</a>" in page
    cli("report", "--language", "fr")
    assert "<h2>ƒ" in re.sub("<h2[^>]*>", "<h2>", Path("report.html").read_text("utf-8"))
    assert ("fr" in gradpath.lexicon().written) == place.startswith("languages")


def test_a_catalog_that_lacks_one_sentence_is_not_used(office, cli):
    run = in_french(office, cli, "fr/{part}.po", leaving=1, language="fr")
    page = login_page()
    assert "ƒ" not in page + footer(run) and "Français" not in page
    assert "lacks 1 of the report's" in cli("report", "--language", "fr", status=2).err
    assert "the report is in English" in cli("report").err
    assert "ƒ" not in Path("report.html").read_text("utf-8")


WITH_TEMPLATES = """
import pathlib, gradpath

@gradpath.hookimpl
def gradpath_templates():
    return pathlib.Path(__file__).parent / "theirs"
"""


def test_the_catalog_has_plugins_sentences(office, cli):
    office.plugin(WITH_TEMPLATES)
    office.write("theirs/workshop.txt", '{{ _("Come to the workshop.") }}')
    office.write("theirs/pages/extra.html", '{{ _("Book a seat") }}')
    letters, pages = (cli("letters", "catalog", "fr", "--part", part).out for part in PARTS[:2])
    assert "Come to the workshop." in letters and "Book a seat" not in letters
    assert "Book a seat" in pages


def test_a_pack_may_bring_its_own_grammar(office):
    office.write("fr/words.toml", "")
    office.write("fr/grammar.py", "def with_article(label):\n    return f'un {label}'")
    filters = gradpath.Templates(gradpath.Plugins(office.folder), language="fr").environment.filters
    assert filters["with_article"]("stage") == "un stage" and not filters["is_plural"]("stages")
