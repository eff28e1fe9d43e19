import re
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import cdist
from sklearn.cluster import KMeans
from sklearn.metrics import adjusted_rand_score
from sklearn.utils.estimator_checks import check_estimator

import gradpath
from gradpath_plugins.analyses.destinations import Destinations
from gradpath_plugins.analyses.disclosure import hidden_in_list, hidden_in_table, pooled
from gradpath_plugins.analyses.outcomes import Outcomes
from gradpath_plugins.msk import MSK, bwp
from gradpath_plugins.report.tree import public_tree


@given(st.integers(0, 999))
def test_bwp_equals_the_pairwise_definition(seed):
    random = np.random.default_rng(seed)
    X, labels = random.normal(size=(24, 3)), random.permutation(np.arange(24) % 4)
    squares, scores = cdist(X, X, "sqeuclidean"), []
    for i, label in enumerate(labels):
        a = squares[i, (labels == label) & (np.arange(24) != i)].mean()
        b = min(squares[i, labels == other].mean() for other in set(labels) - {label})
        scores.append((b - a) / (b + a))
    assert bwp(X, labels) == pytest.approx(np.mean(scores))


@pytest.mark.parametrize("clusters", range(2, 9))
def test_msk_finds_planted_clusters(clusters):
    random = np.random.default_rng(clusters)
    truth = random.integers(clusters, size=400)
    X = 8 * np.eye(9)[truth] + random.normal(size=(400, 9))
    model = MSK().fit(X)
    assert model.n_clusters_ == clusters and (model.predict(X) == model.labels_).all()
    given_k = KMeans(clusters, random_state=0).fit_predict(X)
    assert adjusted_rand_score(truth, model.labels_) >= adjusted_rand_score(truth, given_k)


def test_msk_is_a_scikit_learn_clusterer():
    results = check_estimator(MSK(max_clusters=4), on_skip=None)
    assert len(results) > 30 and MSK().fit(np.ones((20, 2))).n_clusters_ == 1


@given(st.lists(st.integers(0, 40), min_size=9, max_size=9))
def test_no_small_count_follows_from_the_totals(cells):
    table = pd.DataFrame(np.reshape(cells, (3, 3)))
    hidden = hidden_in_table(table, 10).to_numpy()
    rows, columns = np.nonzero(hidden)
    totals = np.vstack([np.eye(3)[rows].T, np.eye(3)[columns].T])
    for row, column in zip(*np.nonzero((table > 0) & (table < 10)), strict=True):
        alone = (rows == row) & (columns == column)
        assert np.linalg.matrix_rank(np.vstack([totals, alone])) > np.linalg.matrix_rank(totals)


def test_a_lone_small_group_takes_another_with_it():
    groups = pd.Series(["a"] * 50 + ["b"] * 20 + ["c"] * 3)
    assert pooled(groups, 10).value_counts().to_dict() == {"a": 50, "(others)": 23}
    assert hidden_in_list(groups.value_counts(), 10).tolist() == [False, True, True]


def test_peers_counts_and_pay_are_borne_out_by_the_files(office):
    people = office.students.set_index("id")
    people["sector"] = pd.Series(np.resize(["Banks", "Banks", "Farms"], 460), people.index).where(
        people.pay.notna()
    )
    office.save(people.reset_index())
    office.study(
        students={"group": "major"},
        outcome={"details": ["sector"], "salary": "pay", "salary_unit": "euros"},
        columns={"mark": {"label": None}},
    )
    run = office.run()
    found = [row for row in run.rows("findings") if row["adviser"] == "peers"]
    assert {row["topic"] for row in found} == {
        "peers: outcomes",
        "peers: detail: sector",
        "peers: pay",
    }
    for row in found:
        own, values = people.loc[row["student"]], row["values"]
        peers = people[:400][people.major[:400] == own.major]
        if row["evidence"]["counted"] == "profile":  # With one column to go by, it is the profile.
            peers = peers[peers.internship == own.internship]
        if "unit" in values:
            assert values["total"] == peers.pay.count()
            assert peers.pay.dropna().between(
                values["low"], values["high"]
            ).mean() == pytest.approx(0.5, abs=0.1)
        else:
            counts = (
                peers["sector" if "label" in values else "status"]
                .replace("working", "a job")
                .value_counts()
            )
            assert values["total"] == counts.sum() and all(
                counts[name] == n for name, n in values["rows"]
            )


def test_profiles_keep_their_numbers_and_take_the_offices_names(office, cli):
    office.study(columns={"mark": {"label": None}})
    office.run()
    first = cli("profiles", "--format", "json").rows()
    assert [(row["profile"], row["name"]) for row in first] == [
        (11, "stands out for internship"),
        (12, "open profile"),
    ]
    office.save(office.students[::-1])
    office.study(
        columns={"mark": {"label": None}},
        model={
            "clusterer": "kmeans",
            "kmeans": {"clusters": 2},
            "peers": {"names": {"11": "hands-on"}},
        },
    )
    assert any("We call it “hands-on”" in text for text in office.letters().values())
    assert [row["graduates"] for row in cli("profiles", "--format", "json").rows()] == [
        row["graduates"] for row in first
    ]


def test_the_report_is_self_contained_and_shows_no_small_group(office, cli):
    office.students.loc[:3, "major"] = "Tiny"
    office.students.loc[4:150, "major"] = "<b>=Art"
    office.students.loc[151:199, "major"] = "=1+1"
    office.save()
    office.study(students={"group": "major"}, outcome={"salary": "pay"})
    tree = public_tree(office.run().artifact("tree"), 10, {})
    assert len(tree["nodes"]) > 2 and min(sum(node["counts"]) for node in tree["nodes"]) >= 10
    cli("report", "--xlsx")
    page = Path("report.html").read_text()
    assert "Tiny" not in page and "<b>" not in page and "&lt;b&gt;=Art" in page
    assert not re.search(r"<script|<link|src=|url\(|href=\"(?!#)", page)
    assert {
        "Outcomes",
        "The model card",
        "Profiles",
        "Associations",
        "Regression",
        "Factors",
    } <= set(re.findall("<h2>(.*)</h2>", page))
    with zipfile.ZipFile("report.xlsx") as book:
        sheets = "".join(
            book.read(name).decode() for name in book.namelist() if name.endswith(".xml")
        )
    assert "=Art" in sheets and "Tiny" not in sheets and "<f>" not in sheets


def test_a_run_stores_the_profile_of_each_student(demo):
    run = gradpath.Store(demo / "gradpath.db").run()
    sizes = pd.Series([note["profile"] for note in run.notes("peers").values()]).value_counts()
    assert sizes.to_dict() == {row["profile"]: row["current"] for row in run.artifact("profiles")}


def test_the_report_claims_nothing_of_a_pool_and_hides_what_would_give_a_share_away(office):
    people = office.students.drop(columns="pay")
    people.loc[:11, ["major", "status"]] = [["Music", "working"]] * 11 + [["Music", "seeking"]]
    office.save(people)
    office.study(students={"group": "major"})
    rows = Destinations().analyze(office.load()).tables["Shares by group"]
    assert [row["concentration"] for row in rows if row["group"] == "Music"] == [None]
    people.loc[:399, "status"] = ["seeking"] * 7 + ["working"] * 393
    office.save(people)
    assert "(others)" not in " ".join(Outcomes().analyze(office.load()).findings)
