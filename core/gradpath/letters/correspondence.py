"""Writing to a study's students, each in their own language and with their own fields."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from gradpath.data.dataset import Dataset
from gradpath.errors import GradpathError
from gradpath.language_codes import base_language
from gradpath.learning.run import Run
from gradpath.letters.catalogs import Untranslated
from gradpath.letters.fields import GAP, Empty, Fields
from gradpath.letters.findings import Finding
from gradpath.letters.languages import choose_languages, untranslated_words
from gradpath.letters.letter import Letter
from gradpath.letters.news import only_news
from gradpath.letters.office_rules import OfficeRule
from gradpath.letters.own_records import Record, in_words, own_records
from gradpath.letters.plan import Plan, Veto, plan_letters
from gradpath.letters.templates import Templates
from gradpath.letters.writing import LetterWriter
from gradpath.mistakes import going_on_past_mistakes


@dataclass(frozen=True)
class Written:
    """One stage's run, with the letters of some of its students and their plan.

    A student for whom there is nothing new has no letter, and is not in the plan.
    """

    run: Run
    plan: Plan
    letters: list[Letter]


class Correspondence:
    """The writer of all of a study's letters, each in its student's language.

    Making one checks the templates and fields, and raises an error if letters cannot be written.
    """

    def __init__(self, dataset: Dataset, rules: list[OfficeRule]) -> None:
        study, self._dataset, self.rules = dataset.study, dataset, rules
        templates = Templates(dataset.plugins, study, study.settings.study.language)
        templates.check()
        if gaps := templates.gaps():
            raise GradpathError(
                f"{study.at('study.language')}: {templates.language!r} lacks {len(gaps):,} of the "
                f"letter's sentences, such as {gaps[0]}. `gradpath letters catalog "
                f"{templates.language}` gives a .po file to fill in."
            )
        self._fields = Fields(study, dataset.students)
        self._admit_fields(templates)
        self.languages, self._notices = choose_languages(dataset.students, templates)
        self._writers = {
            code: LetterWriter(templates.in_language(code), study, dataset.rehearsal)
            for code in dict.fromkeys([templates.language, *sorted(self.languages.values())])
        }
        self._blank: dict[str, str] = dict.fromkeys(self._fields.used, Empty(GAP))
        for writer in self._writers.values():
            writer.write("", None, [], self._blank).html(templates)

    @cached_property
    def untranslated(self) -> dict[str, list[str]]:
        """For each language in use, the study's words that it lacks."""
        return {
            code: words
            for code, writer in self._writers.items()
            if (words := untranslated_words(self._dataset, self.rules, writer.templates))
        }

    @property
    def notices(self) -> list[str]:
        """Sentences for the analyst on what the languages lack."""
        return self._notices + [
            f"Letters in {code!r} leave out {len(words):,} of the study's words, such as "
            f"{words[0]!r}. `gradpath check` lists them, to be given under [translations.{code}]."
            for code, words in self.untranslated.items()
        ]

    def word(self, finding: Finding) -> str:
        """A finding's sentences, as its student reads them."""
        writer = self._writers[self.languages[finding.student]]
        return writer.word(finding, self._values[finding.student])

    def write(
        self,
        run: Run,
        ids: list[str],
        offered: Mapping[str, Iterable[Finding]],
        had: set[str],
        vetoes: list[Veto],
    ) -> Written:
        """Plan and word the letters of some of a stage's students, from their findings.

        `had` holds the students who were sent this mailing already. They get a whole letter, even
        with no news, and so keep their place in the run.
        """
        plan, letters = plan_letters(run, ids, offered, self._why_unsayable, vetoes), []
        for student, planned in list(plan.letters.items()):
            code, fields = self.languages[student], self._values[student]
            # A letter in another language may have told them nothing.
            earlier = [
                sent
                for sent in run.earlier.get(student, ())
                if base_language(sent.language or code) == base_language(code)
            ]
            if earlier and student not in had:
                planned = plan.letters[student] = only_news(planned, earlier)
                if not planned:
                    del plan.letters[student]
                    continue
            occasion = {"is_early": run.is_early, "is_later": bool(earlier)}
            letters.append(
                self._writers[code].write(
                    student,
                    fields["name"] or None,
                    [finding for _, finding in planned],
                    fields,
                    occasion | {"last_written": earlier[-1].day if earlier else None},
                )
            )
        return Written(run, plan, letters)

    def records(self, run: Run) -> dict[str, Record]:
        """For each of a stage's students, their record as it was used, in their language."""
        found: dict[str, Record] = {}
        for code, ids in self._by_language(run.students.current).items():
            found |= own_records(run, ids, self._writers[code].templates)
        return found

    def _why_unsayable(self, finding: Finding) -> str | None:
        code = self.languages[finding.student]
        usual = self._dataset.study.settings.study.language
        is_all_english = base_language(code) == base_language(usual) == "en"
        if is_all_english and "say" not in finding.values:  # Wording them all would be slow.
            return None
        writer, lacking = self._writers[code], f"it has no translation into {code!r}"
        try:
            if not writer.templates.is_translated(finding.template) or not writer.marked(finding):
                return lacking
        except Untranslated:
            return lacking
        return None if self.word(finding) else "one of its fields is empty"

    @cached_property
    def _values(self) -> dict[str, dict[str, str]]:
        """By id, the words that fill each of the templates' fields for that student."""
        students = self._dataset.students
        values = {student: dict(self._blank) for student in students.current}
        for code, ids in self._by_language(students.current).items():
            for name, column in self._fields.used.items():
                said = in_words(column[ids], students, self._writers[code].templates)
                for student, words in said.items():
                    values[student][name] = words
        return values

    def _by_language(self, ids: pd.Index) -> dict[str, pd.Index]:
        codes = pd.Series([self.languages[student] for student in ids], ids)
        return {str(code): members for code, members in codes.groupby(codes).groups.items()}

    def _admit_fields(self, templates: Templates) -> None:
        study = self._dataset.study
        settings, texts = study.settings, list[tuple[str, str | None]]()
        texts += [
            (f"columns.{name}.advice", column.advice) for name, column in settings.columns.items()
        ]
        texts += [
            (f"letters.{key}", getattr(settings.letters, key))
            for key in ("letterhead", "signature")
        ]
        for code, words in settings.translations.items():
            texts += [(f"translations.{code}", text) for text in words.values()]
        placed = [(study.at(key), text or "") for key, text in texts]
        for rule in self.rules:
            where = f"{study.folder / str(settings.letters.rules)}: rule {rule.name!r}: say"
            placed += [(where, text) for text in [rule.say, *rule.translations.values()]]
        for where, text in placed:
            with going_on_past_mistakes():
                self._fields.admit(text, where)
        for path in templates.office.glob("*.txt") if templates.office else ():
            self._fields.admit_template(path.read_text("utf-8-sig"), str(path))
