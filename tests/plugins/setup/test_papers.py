"""Each paper's demo runs from files to letters, and shows that paper's own result."""

import html
import re
import sys
from pathlib import Path

import pandas as pd
import pytest

import gradpath
from gradpath_plugins.classifiers.auto import candidates
from gradpath_plugins.setup.demo.papers import PAPERS

ONLY_IN_WORK = "This counts only those who took a job."


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(candidates, "BUILT_IN", candidates.BUILT_IN[:1])  # Keeps auto quick.


@pytest.fixture
def run_demo(cli, monkeypatch):
    """Runs a paper's demo and checks its scores. It gives the letters and the report's sections."""

    def run(paper, students):
        out = cli("demo", "--paper", paper, "--students", students).out
        monkeypatch.chdir(f"gradpath-demo-{paper}")
        stored = gradpath.Store(Path("gradpath.db")).run()
        scores, letters = stored.summary["scores"][0], [one.text for one in stored.letters()]
        printed = dict(re.findall(r"^(\S+) \(the (?:paper's|default)\) +\S+ +(\S+)$", out, re.M))
        assert printed.keys() == {scores["classifier"], "auto"}
        assert printed[scores["classifier"]] == f"{scores['log_loss']:.3f}"
        assert ("did not earn its place" in out) != scores["beats_base_rates"]
        assert ("earned its place" in out) == any("We estimate" in text for text in letters)
        report = html.unescape(Path("report.html").read_text(encoding="utf-8"))
        appendix = report.partition("Appendix for analysts")[2]
        parts = re.split(r"<h2[^>]*>(.*?)</h2>", appendix)
        sections = dict(zip(parts[1::2], parts[2::2], strict=True)) | {"tree": parts[0]}
        return letters, sections, printed

    return run


def test_spe_tnn_finds_the_relation_that_sways_outcomes(run_demo):
    pytest.importorskip("torch")
    letters, sections, _ = run_demo("spe-tnn", 1200)
    assert "SPE-TNN's paths rely most on canteen." in sections["Social paths"]
    for relation in ("dormitory", "class", "electives", "library", "canteen"):
        assert f">{relation}<" in sections["Social paths"]
    assert any("students' ties with one another" in text for text in letters)


def test_msk_says_where_each_profiles_graduates_went(run_demo, cli):
    letters, sections, printed = run_demo("tam-c45-msk", 1200)
    assert "tam-c45" in printed and pd.read_csv("students.csv").gpa.isna().any()
    profiles = cli("profiles", "--format", "json").rows()
    assert len(profiles) > 3 and any(row.get("job") for row in profiles)
    for row in profiles:
        for key in ("name", "outcomes", "job", "industry", "pay"):
            assert (row.get(key) or "") in sections["Profiles"]
    assert not any(ONLY_IN_WORK in text for text in letters)


def test_the_rough_set_tree_gives_rules_on_the_kind_of_employer(run_demo):
    assert PAPERS["mrsm"] is PAPERS["msrs-dt"]
    letters, sections, printed = run_demo("msrs-dt", 1200)
    assert "msrs" in printed and "work in the public sector" in sections["tree"]
    assert re.search("“(public|private|foreign)” was more common than usual", sections["Rules"])
    assert "A radial tree of 9 groups" in sections["Mix of destinations"]
    with_shares = [text for text in letters if " in 10" in text]
    assert with_shares and all(ONLY_IN_WORK in text for text in with_shares)


def test_c45_grows_on_screened_factors_and_forecasts_grades_of_pay(run_demo, cli):
    letters, sections, printed = run_demo("c45-factors", 2400)
    assert "come down to 2 underlying factors" in sections["Factors"]
    assert re.search("Screening left out [^.]*part-time job", sections["Factors"])
    assert "factor 1 <=" in sections["tree"] and "GPA" not in sections["tree"]
    forecasts = [text for text in letters if "the chance of pay" in text]
    assert forecasts and all(ONLY_IN_WORK in text for text in forecasts)
    assert not any(re.search("well below|least 1 scholarships", text) for text in letters)
    # The default is scored as a study without the paper's transformers would run it.
    cli("study", "set", "model.transformers", "[]")
    default = cli("evaluate", "--classifier", "auto", "--format", "json").rows()[0]
    assert printed["auto"] == f"{default['log_loss']:.3f}"


def test_an_unknown_paper_lists_the_names(cli):
    error = cli("demo", "--paper", "c50", status=2).err
    assert all(name in error for name in PAPERS) and not list(Path().iterdir())


def test_without_torch_the_demo_names_the_extra_and_writes_nothing(cli, monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    assert "neural" in cli("demo", "--paper", "spe-tnn", status=2).err
    assert not list(Path().iterdir())


def test_a_papers_demo_does_not_write_over_an_offices_report(cli):
    Path("report.html").write_text("ours")
    assert "would be overwritten" in cli("demo", ".", "--paper", "mrsm", status=2).err
    assert [path.name for path in Path().iterdir()] == ["report.html"]


def test_factor_scores_pass_on_a_lone_measure_that_screening_left():
    X = pd.DataFrame({"mark": [50.0, 60.0, 70.0], "major": pd.Categorical(["Law", "Art", "Law"])})
    transformer = gradpath.Plugins().get("preparer", "factor-scores")()
    assert transformer.fit(X).transform(X).equals(X)
