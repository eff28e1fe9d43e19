"""Learning a study's stages side by side, with cached results where nothing has changed."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from gradpath.data.dataset import Dataset
from gradpath.learning.analysing import learn, learn_the_rest, report_sections
from gradpath.learning.artifacts import WriteOnce
from gradpath.learning.background import in_background
from gradpath.learning.keys import analyses_key, code_key, model_key
from gradpath.learning.memory import Memory, Receipt, can_be_restored, restore, trained_in
from gradpath.learning.run import Run
from gradpath.learning.sent import SentLetter
from gradpath.learning.training import Training

_SECTIONS = "analyses"
_ANALYSES_USE = ("analysis", "clusterer", "classifier", "preparer", "standard")


@dataclass
class _Stage:
    dataset: Dataset
    model_key: str
    memory: Memory | None
    training: Training


class StageLearner:
    """The learner of a study's stages. Making one starts every stage's training.

    `memories` are the last run's cached stages, by the key of their model.
    """

    def __init__(
        self,
        dataset: Dataset,
        classifier: Any,
        earlier: Mapping[str, Sequence[SentLetter]],
        memories: Mapping[str, Memory],
    ) -> None:
        self.dataset, self._earlier, self._stages = dataset, earlier, list[_Stage]()
        self.receipts: list[Receipt] = []
        self.reused: list[str] = []
        """For each stage, what was not learnt again: "all", "the model" or "nothing"."""
        self._for_the_report: tuple[Run, Callable[[], WriteOnce]] | None = None
        code = code_key(dataset.plugins)
        for stage in map(dataset.at, dataset.stages):
            # Nothing can tell whether an object that was made in Python is the same as last time.
            key = model_key(stage, classifier, code) if isinstance(classifier, str) else ""
            memory = memories.get(key) if key else None
            training = Training(stage, classifier, trained_in(memory) if memory else None)
            training.start(is_first=not self._stages)
            self._stages.append(_Stage(stage, key, memory, training))

    def runs(self) -> Iterator[Run]:
        """Each stage's run with its artifacts and no protected column, the finalists' first.

        The lower years need the finalists' artifacts, and then learn at the same time.
        """
        first, *lower = self._stages
        whole = self._start(first, None)()
        if _SECTIONS not in whole.artifacts:
            rest = in_background(partial(_for_the_report, whole), whole.context, _ANALYSES_USE)
            self._for_the_report = whole, rest
        finalists = whole.without_protected()
        waiting = [self._start(stage, finalists) for stage in lower]
        yield finalists
        for finished in waiting:
            yield finished().without_protected()

    def finish(self) -> None:
        """Wait for what no letter needs, such as the report's sections, and give it to the run."""
        if self._for_the_report:
            run, artifacts = self._for_the_report
            run.artifacts.take_over(artifacts())
            self.receipts[0]["artifacts"] = _writers(run.artifacts)
        if any(kind == "analysis" for kind, _ in self.dataset.plugins.failures):
            for receipt in self.receipts:
                receipt["analyses_key"] = None

    def _start(self, stage: _Stage, finalists: Run | None) -> Callable[[], Run]:
        """Start a stage's analyses, and return a function that waits for its run."""
        memory, training = stage.memory, stage.training
        run = Run.of(stage.dataset, training, finalists=finalists, earlier=self._earlier)
        run = replace(run, last_notes=memory.notes if memory else {})
        before = [str(receipt["analyses_key"]) for receipt in self.receipts[:1]]
        key = analyses_key(run, stage.model_key, *before)

        is_cached = memory is not None and memory.receipt["analyses_key"] == key

        def learnt() -> tuple[WriteOnce, WriteOnce, list[str]]:
            if memory and is_cached:
                restore(run, memory)
            else:
                # There is no telling what a third party's plugin reads or adds.
                is_whole = run.context.plugins.has_third_party("analysis", "adviser")
                learn(run, training, for_letters_only=not is_whole and not finalists)
                if is_whole and not finalists:
                    run.artifacts.write(_SECTIONS, report_sections(run), "gradpath")
            return run.artifacts, run.notes, run.notices

        self.reused.append("all" if is_cached else "the model" if memory else "nothing")
        result: Callable[[], tuple[WriteOnce, WriteOnce, list[str]]] = learnt
        if finalists and not is_cached:
            _ = training.results  # A fork cannot wait for another fork.
            result = in_background(learnt, run.context, _ANALYSES_USE)

        def finished() -> Run:
            artifacts, notes, run.notices[:] = result()
            run.artifacts.take_over(artifacts)
            run.notes.take_over(notes)
            self.receipts.append(_receipt(run, stage, key))
            return run

        return finished


def _for_the_report(run: Run) -> WriteOnce:
    learn_the_rest(run)
    run.artifacts.write(_SECTIONS, report_sections(run), "gradpath")
    return run.artifacts


def _writers(values: WriteOnce) -> dict[str, str | None]:
    return {name: values.writers.get(name) for name in values}


def _receipt(run: Run, stage: _Stage, analyses_key: str) -> Receipt:
    results = stage.training.results
    return Receipt(
        model_key=stage.model_key,
        analyses_key=analyses_key if can_be_restored(run) else None,
        cohort=run.cohort if run.finalists else None,
        uses_relations=results.uses_relations,
        held_out=results.held_out,
        artifacts=_writers(run.artifacts),
        notes=_writers(run.notes),
        models_artifacts=list(results.artifacts),
        notices=list(run.notices),
    )
