"""What students are shown of graduates, and what advisers are shown of a change."""

from hypothesis import given
from hypothesis import strategies as st

from gradpath_plugins.web.charts import chart, paths_chart, peers_charts
from gradpath_plugins.web.differences import differences


@given(st.lists(st.integers(1, 70), max_size=14), st.integers(0, 30), st.integers(1, 12))
def test_a_chart_adds_up_splits_no_tie_and_points_at_no_small_group(counts, others, least):
    total = sum(counts) + others
    shown = chart(list(enumerate(counts)), total, least)
    numbers = [n for _, n in shown["rows"]]
    assert sum(numbers) + shown["rest"] == total
    if numbers:
        assert all(max(least, 5) <= n <= total - 5 for n in [*numbers, shown["rest"]])
        assert numbers == sorted((n for n in counts if n >= numbers[-1]), reverse=True)


def test_a_table_that_was_cut_in_a_tie_shows_neither_side_of_it():
    table = {"label": "industry", "total": 300, "rows": [["Health", 90], ["Public services", 67]]}
    (shown,) = peers_charts({"details": [table]}, 10)["details"]
    assert (shown["rows"], shown["rest"]) == ([("Health", 90)], 210)


def test_a_table_with_nothing_left_over_is_shown_whole_but_without_bare_codes():
    def shown(*rows):
        table = {"label": "industry", "total": 170, "rows": rows, "ends_in_a_tie": False}
        return peers_charts({"details": [table]}, 10)["details"][0]

    assert shown(["Health", 90], ["3M", 80])["rest"] == 0
    assert shown(["Health", 90], ["27", 80])["rows"] == [("Health", 90)]
    assert shown(["Health", 90], ["Farms", 77])["rows"] == [("Health", 90)]


def test_changes_are_marked_down_to_words_numbers_and_characters():
    before, after = (
        "Same\nPay was $61,000 a year.\n你的平均成绩",
        "Same\nPay was $62,500 a year.\n你的平均绩点",
    )
    english, chinese = differences(before, after)
    assert english[1:3] == [("removed", "61,000"), ("added", "62,500")]
    assert chinese[0] == ("same", "你的平均") and differences(before, before) == []


def test_further_study_is_not_charted_as_the_commonest_path_where_most_went_to_work():
    def rows(studying):
        path = {"title": "further study", "outcome": "study", "graduates": studying}
        return paths_chart({"paths": {"further study": path}, "graduates": 100}, 10)["rows"]

    assert rows(15) == [] and rows(70) == [("further study", 70)]
