"""Learning a study's stages side by side, with cached results where nothing has changed."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

from gradpath.background import in_background
from gradpath.data.dataset import Dataset
from gradpath.learning.analysing import learn, learn_the_rest, report_sections
from gradpath.learning.artifacts import WriteOnce
from gradpath.learning.keys import analyses_key, code_key, model_key
from gradpath.learning.memory import Memory, Receipt, can_be_restored, restore, trained_in
from gradpath.learning.run import Run
from gradpath.learning.sent import SentLetter
from gradpath.learning.training import Training

ANALYSES_USE = ("analysis", "clusterer", "classifier", "preparer", "standard")
"""The kinds of plugin that may take part once the model is trained."""
StageResults = tuple[Receipt, str, WriteOnce, list[str]]
_SECTIONS = "analyses"


class StageLearner:
    """The learner of one stage. Making one starts its training, unless that is cached.

    `memories` are the last run's cached stages, by the key of their model. `code` is `code_key`.
    """

    run: Run
    receipt: Receipt
    reused: str
    """What was not learnt again: "all", "the model" or "nothing"."""

    def __init__(
        self,
        stage: Dataset,
        classifier: Any,
        earlier: Mapping[str, Sequence[SentLetter]],
        memories: Mapping[str, Memory],
        code: str,
        finalists: "StageLearner | None",
    ) -> None:
        # Nothing can tell whether an object that was made in Python is the same as last time.
        self._key = model_key(stage, classifier, code) if isinstance(classifier, str) else ""
        self._memory = memory = memories.get(self._key) if self._key else None
        self.training = Training(stage, classifier, trained_in(memory) if memory else None)
        self.training.start(is_first=finalists is None)
        self._finalists = finalists
        self._for_the_report: Callable[[], WriteOnce] | None = None
        self.run = Run.of(
            stage,
            self.training,
            earlier=earlier,
            finalists=finalists.run.without_protected() if finalists else None,
            last_notes=memory.notes if memory else {},
        )

    @property
    def has_cached_model(self) -> bool:
        return self._memory is not None

    def learn(self) -> None:
        """Give the run the artifacts that letters need. A lower year comes after the finalists."""
        run, memory, finalists = self.run, self._memory, self._finalists
        before = [str(finalists.receipt["analyses_key"])] if finalists else []
        key = analyses_key(run, self._key, *before)
        self.reused = "the model" if memory else "nothing"
        if memory and memory.receipt["analyses_key"] == key:
            restore(run, memory)
            self.reused = "all"
        elif finalists:
            learn(run, self.training)
        elif run.context.plugins.has_third_party("analysis", "adviser"):
            # There is no telling what a third party's plugin reads or adds.
            learn(run, self.training)
            run.artifacts.write(_SECTIONS, report_sections(run), "gradpath")
        else:
            learn(run, self.training, for_letters_only=True)
            rest = partial(_for_the_report, run)
            self._for_the_report = in_background(rest, run.context.plugins, ANALYSES_USE)
        results = self.training.results
        self.receipt = Receipt(
            model_key=self._key,
            analyses_key=key if can_be_restored(run) else None,
            cohort=run.cohort if finalists else None,
            uses_relations=results.uses_relations,
            held_out=results.held_out,
            artifacts=_writers(run.artifacts),
            notes=_writers(run.notes),
            models_artifacts=list(results.artifacts),
            notices=list(run.notices),
        )

    def finish(self) -> None:
        """Wait for what no letter needs, such as the report's sections, and give it to the run."""
        if self._for_the_report:
            self.run.artifacts.take_over(self._for_the_report())
            self.receipt["artifacts"] = _writers(self.run.artifacts)
        if any(kind == "analysis" for kind, _ in self.run.context.plugins.failures):
            self.receipt["analyses_key"] = None

    @property
    def results(self) -> StageResults:
        """What a fork that has learnt this stage sends back, to be set here."""
        return self.receipt, self.reused, self.run.artifacts, self.run.notices

    @results.setter
    def results(self, results: StageResults) -> None:
        self.receipt, self.reused, artifacts, self.run.notices[:] = results
        self.run.artifacts.take_over(artifacts)


def start_learning(
    dataset: Dataset,
    classifier: Any,
    earlier: Mapping[str, Sequence[SentLetter]],
    memories: Mapping[str, Memory],
) -> list[StageLearner]:
    """A learner for each of a dataset's stages, the finalists' first."""
    learners, code = list[StageLearner](), code_key(dataset.plugins)
    for stage in map(dataset.at, dataset.stages):
        finalists = next(iter(learners), None)
        learners.append(StageLearner(stage, classifier, earlier, memories, code, finalists))
    return learners


def _for_the_report(run: Run) -> WriteOnce:
    learn_the_rest(run)
    run.artifacts.write(_SECTIONS, report_sections(run), "gradpath")
    return run.artifacts


def _writers(values: WriteOnce) -> dict[str, str | None]:
    return {name: values.writers.get(name) for name in values}
