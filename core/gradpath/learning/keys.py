"""Cache keys: digests of all that learning depends on, so that unchanged work is reused."""

import hashlib
import importlib.metadata
import importlib.util
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd

from gradpath.data.dataset import Dataset
from gradpath.data.opportunities import Opportunity
from gradpath.learning.run import Run
from gradpath.packs import lexicon
from gradpath.plugins import Plugins

_WORDING: dict[str, Any] = {
    "letters": True,
    "translations": True,
    "setup": True,
    "holds": True,
    "study": {"name", "contact", "mailing", "public_url", "leaves", "studying_until"},
    "columns": True,  # Their effect is in the students' own columns.
}
_NOT_FOR_MODELS = _WORDING | {
    "advisers": True,
    "opportunities": True,
    "paths": True,
    "careers": True,
    "occupations": True,
    "study": _WORDING["study"] | {"language"},
    "outcome": {"labels", "salary_unit"},
}


def code_key(plugins: Plugins) -> str:
    """A digest of the plugins that are on, their source and ours, the words and the libraries."""
    libraries = sorted(map(_name_and_version, importlib.metadata.distributions()))
    sources = sorted(set(_source_files(plugins)))
    words = [pack.words for pack in lexicon().packs]
    return _digest(plugins.entries, libraries, words, *(path.read_bytes() for path in sources))


def model_key(stage: Dataset, classifier: str, code: str) -> str:
    """A digest of what one stage's model is trained on and asked about."""
    students, graphs = stage.students, stage.relations.graphs
    # Built-in plugins read no wording, and a third party's may.
    may_read_all = stage.plugins.has_third_party("classifier", "preparer")
    links = [graph.weights for graph in graphs.values()]
    return _digest(
        code,
        classifier,
        stage.study.settings.model_dump(exclude=None if may_read_all else _NOT_FOR_MODELS),
        (stage.stages[0].is_early, students.outcomes, list(graphs), students.why_no_shares),
        *(students.inputs, students.filled, students.roster),
        *(students.outcome.to_frame(), students.standing.to_frame()),
        *(part.tobytes() for link in links for part in (link.data, link.indices, link.indptr)),
    )


def analyses_key(run: Run, *before: str) -> str:
    """A digest of what the analyses depend on, beyond the keys given in `before`.

    Labels count, as they decide what may be named.
    """
    students = run.students
    may_read_all = run.context.plugins.has_third_party("analysis", "clusterer")
    return _digest(
        before,
        run.study.settings.model_dump(exclude=None if may_read_all else _WORDING),
        students.frame,
        run.years_to_go,
        [
            column if may_read_all else replace(column, advice=None)
            for column in students.columns.values()
        ],
        (students.outcome_labels, students.outcome_kinds),
        [_facts_of(opening) for opening in run.opportunities],
        _occupation_files(run),
        # A goal may be given in the office's translation of a job.
        bool(students.with_role("goal")) and run.study.settings.translations,
        {
            id: [(letter.mailing, letter.day) for letter in letters]
            for id, letters in run.earlier.items()
        },
    )


def _occupation_files(run: Run) -> list[tuple[str, int, int]]:
    """The name, size and time of each file under `[occupations]`, which are too many to read."""
    spec = run.study.settings.occupations
    paths = sorted((run.study.folder / spec.path).glob("*")) if spec else []
    return [(path.name, path.stat().st_size, path.stat().st_mtime_ns) for path in paths]


def _facts_of(opening: Opportunity) -> list[Any]:
    """All that can be read of an opening, with its sets in a fixed order."""
    facts = [*vars(opening).values(), opening.is_open]
    return [sorted(fact) if isinstance(fact, frozenset) else fact for fact in facts]


def _name_and_version(package: importlib.metadata.Distribution) -> list[str]:
    """These two lines of a package's metadata. `package.name` would parse its whole README."""
    text = package.read_text("METADATA") or package.read_text("PKG-INFO") or package.read_text("")
    return re.findall(r"(?im)^(?:name|version):.*", (text or "").partition("\n\n")[0])


def _source_files(plugins: Plugins) -> Iterator[Path]:
    modules = {"gradpath"}
    for entry in plugins.entries:
        if entry.module.endswith(".py"):  # It may import those beside it.
            yield from (entry.folder / entry.module).parent.glob("*.py")
        elif not entry.is_bare_pack:
            modules.add(entry.module.partition(".")[0])
    for spec in filter(None, map(importlib.util.find_spec, modules)):
        for folder in spec.submodule_search_locations or ():
            yield from Path(folder).rglob("*.py")
        if spec.has_location and spec.origin:
            yield Path(spec.origin)


def _digest(*parts: Any) -> str:
    digest = hashlib.sha256()
    for part in parts:
        if isinstance(part, pd.DataFrame):
            digest.update(pd.util.hash_pandas_object(part).to_numpy().tobytes())
            part = [(name, _form_of(values)) for name, values in part.items()]
        digest.update(part if isinstance(part, bytes) else repr(part).encode())
    return digest.hexdigest()


def _form_of(values: pd.Series) -> object:
    is_category = isinstance(values.dtype, pd.CategoricalDtype)
    return (list(values.cat.categories), values.cat.ordered) if is_category else str(values.dtype)
