"""Running the analyses: first those that learn artifacts, then those that make sections."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from gradpath.errors import GradpathError
from gradpath.learning.analysed import Analysed
from gradpath.learning.artifacts import Artifact, MissingArtifact
from gradpath.learning.run import Run
from gradpath.learning.training import Training
from gradpath.plugins import expect
from gradpath.progress import track


def report_sections(run: Run) -> dict[str, Any]:
    """The report's sections by analysis, as plain data, from a run that has learnt."""
    sections, plugins = {}, run.context.plugins
    for name, analysis in track(_analyses(run).items(), "Analysing"):
        if hasattr(analysis, "learn") and not hasattr(analysis, "analyze"):
            continue
        with plugins.recording_failure("analysis", name):  # The letters do not need it.
            try:
                result = analysis.analyze(run)
            except GradpathError as reason:  # Such as a regression where there is no pay.
                sections[name] = {"skipped": str(reason)}
            else:
                sections[name] = vars(expect(result, Analysed, name))
    return sections


def learn(run: Run, training: Training, for_letters_only: bool = False) -> None:
    """Give the run its model's artifacts, and those of each analysis that learns, in order.

    Built-in analyses go ahead while the model trains, until one reads its results.
    """
    waits = run.context.plugins.has_third_party("analysis")
    if waits:
        _keep_training(run, training)
    _learn(run, lambda analysis: not for_letters_only or _is_for_letters(analysis))
    if not waits:
        _keep_training(run, training)


def learn_the_rest(run: Run) -> None:
    """Give the run the artifacts that `for_letters_only` left out."""
    _learn(run, lambda analysis: not _is_for_letters(analysis))


def _is_for_letters(analysis: Any) -> bool:
    return bool(getattr(analysis, "for_letters", True))


def _learn(run: Run, is_wanted: Callable[[Any], bool]) -> None:
    seen = run.without_protected()
    for name, analysis in track(_analyses(run).items(), "Learning"):
        is_done = run.finalists and getattr(analysis, "once", False)
        if is_done or not hasattr(analysis, "learn") or not is_wanted(analysis):
            continue
        with left_out_if_unable(run, "analysis", name):
            learnt = expect(analysis.learn(seen), dict, name)
            for artifact, value in learnt.items():
                _keep(run, name, expect(artifact, Artifact, name), value)


@contextmanager
def left_out_if_unable(run: Run, kind: str, name: str) -> Iterator[None]:
    """Go on without a plugin that reads an artifact which nothing wrote, and say so."""
    try:
        with run.context.plugins.explaining_crashes(name):
            yield
    except MissingArtifact as error:
        run.notices.append(
            f"The {kind} {name!r} took no part, since it needs the analysis "
            f"{error.artifact.writer!r}."
        )


def _analyses(run: Run) -> dict[str, Any]:
    names = run.context.plugins.working("analysis")
    return {name: run.context.make("analysis", name) for name in names}


def _keep_training(run: Run, training: Training) -> None:
    for name, value in training.results.artifacts.items():
        run.artifacts.write(name, value, training.evaluation.classifier)
    run.notices[:0] = training.notices


def _keep(run: Run, analysis: str, artifact: Artifact[Any], value: Any) -> None:
    if artifact.writer != analysis:
        raise GradpathError(
            f"The analysis {analysis!r} gave the artifact {artifact.name!r}, which only "
            f"{artifact.writer!r} may write."
        )
    if artifact.personal and not set(expect(value, dict, analysis)) <= set(run.students.current):
        raise GradpathError(
            f"The analysis {analysis!r} must give {artifact.name!r} by current students' ids."
        )
    (run.notes if artifact.personal else run.artifacts).write(artifact.name, value, analysis)
