import email
import email.policy
import json
import stat
from pathlib import Path

import pandas as pd
import pytest

import gradpath

ODD = ["<script>", "=1+1", "../x", "{{7*7}}", '#read("x")', "two\nBcc: x@example.edu"]


@pytest.fixture
def mailing(office):
    office.students["email"] = "s" + office.students.id + "@example.edu"
    office.save()
    office.study(students={"email": "email"})
    office.run()
    return office


def statuses(cli, *options):
    return {
        row["id"]: row["status"]
        for row in cli("letters", "list", "--format", "json", *options).rows()
    }


def test_approval_belongs_to_the_text_and_address_but_holds_and_notes_last(mailing, cli):
    cli("letters", "hold", "0404", "--note", "Ask first", "--by", "head")
    cli("letters", "note", "0404", "Met on Monday")
    cli("letters", "approve", "--all")
    original = mailing.students.copy()
    mailing.students.loc[400, "name"], mailing.students.loc[401, "email"] = (
        "Student K400 Jr",
        "new@example.edu",
    )
    mailing.save()
    mailing.run(rehearse=True)
    assert list(statuses(cli, "--run", "1").values()).count("approved") == 59
    mailing.run()
    assert list(statuses(cli).values())[:5] == ["draft", "draft", "approved", "held", "approved"]
    mailing.save(original)
    mailing.run()
    assert statuses(cli)["0401"] == "draft"
    hold, note = cli("letters", "log", "0404", "--format", "json").rows()
    assert (hold["who"], hold["action"], hold["detail"], note["detail"]) == (
        "head",
        "hold",
        "Ask first",
        "Met on Monday",
    )
    cli("letters", "approve", "0404")
    assert statuses(cli)["0404"] == "approved"


def test_a_rehearsal_cannot_be_approved_or_sent(office, cli):
    office.run(rehearse=True)
    for command in (["approve", "--all"], ["send", "--yes"]):
        assert "rehearsal is never" in cli("letters", *command, status=2).err


def test_the_sample_covers_every_combination_of_rules(demo, cli):
    run = gradpath.Store(demo / "gradpath.db").run()
    rules = {row["student"]: set() for row in run.rows("students")}
    for row in run.rows("findings"):
        rules[row["student"]] |= {row["rule"]} - {None}
    sample = cli("letters", "sample", "--db", demo / "gradpath.db", "--format", "json").rows()
    assert {frozenset(rules[row["id"]]) for row in sample} == set(map(frozenset, rules.values()))
    assert sum(row["stands_for"] for row in sample) == len(rules) > 8 * len(sample)


def test_odd_names_and_ids_stay_text_in_mail_and_pdf(mailing, cli):
    pypdf = pytest.importorskip("pypdf")
    mailing.students.loc[400:405, ["id", "name"]] = [[text, text] for text in ODD]
    mailing.students.loc[405, "email"] = "a@example.edu\nBcc: x@example.edu"
    mailing.save(mailing.students[:406])
    mailing.run()
    for form in ("eml", "pdf", "print"):
        cli("letters", "export", form, "--as", form)
    mails = [
        email.message_from_bytes(path.read_bytes(), policy=email.policy.default)
        for path in Path("eml").iterdir()
    ]
    assert sorted(str(mail["To"])[:3] for mail in mails) == ["Non", *["s04"] * 5]
    assert not any(mail["Bcc"] for mail in mails)
    pages = [page.extract_text() for page in pypdf.PdfReader("print/letters.pdf").pages]
    assert len(pages) == len(list(Path("pdf").glob("*.pdf"))) == 6
    for text, page in zip(ODD, pages, strict=True):
        greeting = f"Dear {gradpath.helpers.one_line(text)},"
        assert greeting in page and any(
            greeting in mail.get_body(["plain"]).get_content() for mail in mails
        )


def test_chinese_renders_in_a_pdf_or_is_refused_with_the_font(mailing, cli, monkeypatch):
    typst, pypdf = pytest.importorskip("typst"), pytest.importorskip("pypdf")
    mailing.students.loc[400, "name"] = "王伟"
    mailing.save(mailing.students[:401])
    mailing.run()
    if "Noto Serif CJK SC" in typst.Fonts().families():
        cli("letters", "export", "out", "--as", "pdf")
        assert "王伟" in pypdf.PdfReader("out/0401.pdf").pages[0].extract_text()
    compiler = typst.Compiler
    monkeypatch.setattr(
        typst, "Compiler", lambda **options: compiler(ignore_system_fonts=True, **options)
    )
    assert "fonts-noto-cjk" in cli("letters", "export", "out", "--as", "pdf", status=2).err


def test_pdfs_are_the_same_on_one_core_or_many(mailing, cli, monkeypatch):
    pytest.importorskip("typst")
    mailing.save(mailing.students[:412])
    mailing.run()
    for cores in (1, 4):
        monkeypatch.setattr("joblib.cpu_count", lambda cores=cores: cores)
        cli("letters", "export", f"on-{cores}", "--as", "pdf")
    one, many = ({f.name: f.read_bytes() for f in Path(on).iterdir()} for on in ("on-1", "on-4"))
    assert len(set(one.values())) == 12 and one == many


@pytest.mark.parametrize("form", ["pdf", "print"])
def test_a_character_with_no_font_keeps_back_only_its_own_letter(mailing, cli, form):
    pytest.importorskip("typst")
    pypdf = pytest.importorskip("pypdf")
    mailing.students.loc[[400, 402], "name"] = ["Ana \U0010fff0", "Bo \U0010fff1"]
    mailing.save(mailing.students[:404])
    mailing.run()
    result = cli("letters", "export", "out", "--as", form, status=2)
    assert "2, to 0401, 0403." in result.err and "Wrote" in result.out
    pages = [page for path in Path("out").iterdir() for page in pypdf.PdfReader(path).pages]
    assert {page.extract_text()[-4:] for page in pages} == {"0402", "0404"}


def test_an_export_holds_all_on_one_student_and_nothing_on_others(mailing, cli):
    mailing.save(
        pd.DataFrame({"id": ["0401", "0402"], "mate": ["0402", "0401"], "hours": [3, 4]}),
        "pairs.csv",
    )
    mailing.rules(
        {"name": "two", "when": "id in ['0401', '0402']", "say": "Hello."},
        students={"email": "email"},
        tables={"pairs": {"path": "pairs.csv"}},
    )
    run = mailing.run()
    cli("letters", "note", "0401", "Met on Monday")
    text = cli("student", "export", "0401").out
    held = json.loads(text)
    assert held["letters"][-1]["text"] == run.letter("0401").text and len(held["forecasts"]) == 2
    assert (
        held["files"]["students"][0]["mark"] == mailing.students.mark[400]
        and held["files"]["pairs"][0]["hours"] == 3
    )
    assert "Met on Monday" in text and '"0402"' not in text and "'0402'" not in text


def test_an_erased_student_is_gone_from_the_bytes_and_from_later_runs(mailing, cli):
    mailing.students.loc[400, ["id", "name", "email"]] = [
        "X-77123",
        "Very Particular",
        "vp@example.edu",
    ]
    mailing.save()
    mailing.study(
        students={"email": "email"}, study={"current": "status is missing or id == 'X-77123'"}
    )
    mailing.run()
    cli("letters", "approve", "--all")
    cli("letters", "note", "0402", "和Very Particular同来，学号X-77123的同学")
    cli("letters", "export", "out")
    cli("student", "erase", "X-77123")
    assert b"Very Particular" in Path("gradpath.db").read_bytes()
    said = cli("student", "erase", "X-77123", "--yes").out
    assert "students.csv" in said and str(Path("out").resolve()) in said
    mailing.study(students={"email": "email"})
    assert len(mailing.letters()) == 59
    for path in Path().glob("gradpath.db*"):
        assert stat.S_IMODE(path.stat().st_mode) == 0o600
        assert not any(
            mark in path.read_bytes() for mark in (b"X-77123", b"Very Particular", b"vp@example")
        )
    Path("gradpath.db.key").unlink()
    assert "Restore it" in cli("run", status=2).err


def test_what_outlasts_a_run_needs_real_ids(office, cli):
    office.study(students={"id": None, "ignore": ["id"]})
    office.run()
    for command in (
        ["letters", "hold", "401"],
        ["passcodes"],
        ["student", "erase", "401", "--yes"],
    ):
        assert "Set students.id" in cli(*command, status=2).err


def test_a_hold_follows_a_copy_of_the_study_and_a_near_miss_erases_nobody(mailing, cli):
    cli("letters", "hold", "0407")
    Path("copy.toml").write_text(Path("study.toml").read_text())
    cli("run", "--study", "copy.toml")
    cli("letters", "approve", "--all", "--study", "copy.toml")
    assert statuses(cli, "--study", "copy.toml")["0407"] == "held"
    assert "Did you mean '0407'" in cli("student", "erase", "407", "--yes", status=2).err
