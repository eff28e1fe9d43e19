import numpy as np
import pandas as pd
from hypothesis import given
from hypothesis import strategies as st

from gradpath_plugins.disclosure.small_groups import hidden_in_list, hidden_in_table, pooled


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


def test_one_small_count_hides_only_three_others():
    table = pd.DataFrame(np.arange(20, 47).reshape(9, 3))
    table.iloc[4, 2] = 3
    assert hidden_in_table(table, 10).sum(axis=None) == 4
