"""A tree's paths as conditions."""

from collections.abc import Iterable, Iterator

import gradpath
from gradpath_plugins.trees.nodes import Branch, Node, Tree

Conditions = tuple[gradpath.Condition, ...]


def condition_of(branch: Branch) -> gradpath.Condition:
    value = branch["value"]
    choices = tuple(map(str, value)) if isinstance(value, list) else value
    return gradpath.Condition(branch["column"], branch["op"], choices)


def paths(tree: Tree) -> Iterator[tuple[Conditions, Node]]:
    """Every node, parents first, with the merged conditions that lead to it."""
    waiting: list[tuple[Conditions, int]] = [((), 0)]
    while waiting:
        conditions, index = waiting.pop()
        node = tree["nodes"][index]
        yield conditions, node
        for branch in reversed(node["branches"]):
            waiting.append((merged([*conditions, condition_of(branch)]), branch["node"]))


def merged(conditions: Iterable[gradpath.Condition]) -> Conditions:
    """The same test, with at most one lower bound, upper bound or choice for each column."""
    kept: dict[tuple[str, str], gradpath.Condition] = {}
    for new in conditions:
        key = new.column, new.op[0]
        old = kept.get(key, new)
        if isinstance(new.value, tuple) and isinstance(old.value, tuple):
            both = tuple(choice for choice in old.value if choice in new.value)
            kept[key] = gradpath.Condition(new.column, "in", both)
        elif key[1] == ">":
            kept[key] = max(old, new, key=lambda bound: (bound.value, bound.op == ">"))
        else:
            kept[key] = min(old, new, key=lambda bound: (bound.value, bound.op == "<="))
    return tuple(kept.values())
