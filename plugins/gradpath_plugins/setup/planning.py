"""Planning a whole study from an office's tables, and from what its study says already."""

from collections import Counter

import pandas as pd

import gradpath
from gradpath import Export
from gradpath.helpers import doing, fold
from gradpath_plugins.setup import outcome_files, register
from gradpath_plugins.setup.adviser_contacts import find_contacts
from gradpath_plugins.setup.cohorts import cohorts_of
from gradpath_plugins.setup.editing import DETAIL_ROLES, StudyEditor
from gradpath_plugins.setup.exports import Folder
from gradpath_plugins.setup.joined_tables import JoinedTables
from gradpath_plugins.setup.joins import Join, KeyedTable
from gradpath_plugins.setup.newer_exports import newest_first
from gradpath_plugins.setup.plan import StudyPlan
from gradpath_plugins.setup.questions import on_files
from gradpath_plugins.setup.reading_folder import Tables
from gradpath_plugins.setup.recognisers.openings import organization_among
from gradpath_plugins.setup.recognisers.opt_outs import speaks_of_opting_out
from gradpath_plugins.setup.recognisers.outcome_column import answers_in


@doing("Planning the study")
def plan_study(folder: Folder, study: StudyEditor, plan: StudyPlan) -> StudyPlan:
    """Fill in a plan with what is sure, and with a question on each thing that is not."""
    tables = Tables(folder, study, plan)
    openings = {
        export: reading
        for export in tables.exports
        for reading in tables.found[export].readings[::-1]
        if reading.opportunities
    }
    exports = [export for export in tables.exports if export not in openings]
    found = register.find_register(tables, exports)
    roster = found.export if found else None
    joins = {e: join for e in exports if found and e is not roster and (join := found.join(e))}
    surveys = [export for export in exports if export is not roster and "outcome" in export.roles]
    # Where most rows are of people whom the register lacks, they are not answers to be joined.
    joined = {
        e: joins[e] for e in surveys if e in joins and len(joins[e].students) > len(e.text) / 2
    }
    separate = [export for export in surveys if export not in joined]
    _settle_language_and_standard(tables, [*filter(None, [roster]), *surveys])
    if found:
        joins = {export: join for export, join in joins.items() if export not in separate}
        _plan_register(tables, found, joins, joined, separate)
    outcome_files.plan_outcomes(tables, roster, joined, separate)
    for export in [*joined, *separate]:
        what = _what_survey(tables, export, joined.get(export))
        is_both = export is roster
        plan.taken_for[export.title] = (
            f"{plan.taken_for[export.title]} and outcomes" if is_both else what
        )
        if skipped := tables.replaced_cohorts.get(export.title):
            plan.taken_for[export.title] += f"; but a newer export has {', '.join(skipped)}"
    _plan_openings(plan, openings, surveys or [*filter(None, [roster])])
    on_files.ask_about_tables(tables, roster, list(joined), separate)
    for export in exports:
        if export.title not in plan.taken_for and _may_be_a_mailing_list(export):
            tables.ask_if_opt_outs(export)
    unjoined = "not used: no column of it holds the students' ids or addresses"
    plan.taken_for |= {e.title: unjoined for e in exports if e.title not in plan.taken_for}
    plan.taken_for = dict(
        sorted(plan.taken_for.items(), key=lambda pair: pair[1].startswith("not used"))
    )
    return plan


def _may_be_a_mailing_list(export: Export) -> bool:
    """Whether a table that does not join may hold opt-outs, among other people's addresses."""
    has_addresses = any(cells.head(100).str.contains("@").any() for _, cells in export.text.items())
    return has_addresses and (export.text.shape[1] == 1 or speaks_of_opting_out(export))


def _settle_language_and_standard(tables: Tables, exports: list[Export]) -> None:
    """Choose the letters' language and the standard for rates, from the files' headers.

    The language is that of most headers, if letters can be written in it.
    """
    plan, known = tables.plan, gradpath.lexicon()
    headers = [export.wording(name) for export in exports for name in export.text.columns]
    counts = Counter(code for header in headers for code in gradpath.read_header(header).languages)
    language = max(known.languages, key=lambda code: (counts[code], code == "en"), default="en")
    plan.study["language"] = language if language in known.written else "en"
    plan.study["language"] = str(tables.study.get("study").get("language", plan.study["language"]))
    readings = [reading for export in exports for reading in tables.found[export].readings]
    usual = "unknown" if any(known.of(language).values("setup.standard")) else None
    plan.standard = next((reading.standard for reading in readings if reading.standard), usual)


def _plan_register(
    tables: Tables,
    found: KeyedTable,
    joins: dict[Export, Join],
    surveys: dict[Export, Join],
    separate: list[Export],
) -> None:
    plan, export = tables.plan, found.export
    register.settle_id(found, joins)
    if "outcome" in export.roles and (separate or surveys) and "id" in export.roles:
        lines = export.text.index.to_series()  # It is a survey of its own graduates too.
        surveys[export] = Join(export.roles["id"], export.roles["id"], lines, None)
    answered = _lines_with_outcomes(export, surveys)
    register.settle_cohort(export, answered)
    tables.add_cohort_in_name(export)
    outcome_files.match_columns(tables, export, separate)
    left = {cohort for table in separate for cohort in cohorts_of(table)[0].unique()}
    link = register.link_of(export, answered, left, plan.study["language"])
    register.plan_students(plan, export, link)
    plan.programmes = outcome_files.programme_spellings(export, separate)
    outcome_files.ask_about_repeats(tables, export)
    for join in joins.values():
        if join.key == plan.students.get("id") and join.width:
            plan.students["id_width"] = join.width
        if join.key in link.columns and join.key not in plan.students.setdefault("ignore", []):
            plan.students["ignore"].append(join.key)
    what = "the roster" if separate and not len(answered) else "the register"
    plan.taken_for = {export.title: f"{what}, with {len(export.text):,} rows"} | plan.taken_for
    unjoined = [table for table in tables.exports if table not in (export, *joins, *separate)]
    if contacts := find_contacts(plan, export, newest_first(unjoined, tables.folder)):
        plan.taken_for[contacts.title] = "the advisers' addresses"
    others = JoinedTables(tables, export, link, len(answered) + sum(len(e.text) for e in separate))
    others.add_register()
    for other, join in joins.items():
        if other not in surveys and not tables.has_outcome(other):
            others.add(other, join, unjoined)


def _lines_with_outcomes(export: Export, surveys: dict[Export, Join]) -> pd.Index:
    """The register's lines of those who have answered: in a survey, or else in its own column."""
    if not surveys and "outcome" in export.roles:
        return answers_in(export, export.roles["outcome"]).index
    lines = (
        join.students.reindex(answers_in(survey, survey.roles["outcome"]).index).dropna()
        for survey, join in surveys.items()
    )
    return pd.Index(sorted({int(line) for survey_lines in lines for line in survey_lines}))


def _what_survey(tables: Tables, export: Export, join: Join | None) -> str:
    asks = ", ".join(role for role in ("outcome", *DETAIL_ROLES) if role in export.roles)
    for reading in tables.found[export].readings[:1]:
        return f"{reading.what}, in {len(export.text):,} rows: {asks}"
    if join:
        return f"a survey of {join.students.nunique():,} graduates: {asks}"
    rows = "counts of graduates" if "count" in export.roles else "graduates"
    return f"{rows}, in {len(export.text):,} rows: {asks}"


def _plan_openings(
    plan: StudyPlan, openings: dict[Export, gradpath.Reading], surveys: list[Export]
) -> None:
    columns = (
        survey.text[survey.roles["employer"]] for survey in surveys if "employer" in survey.roles
    )
    employers = {fold(text) for cells in columns for text in cells.unique() if text}
    for export in sorted(openings, key=lambda export: -len(export.text)):
        if plan.opportunities or export.title in plan.taken_for:
            plan.taken_for.setdefault(export.title, "not used: a study has one table of openings")
            continue
        keys = openings[export].opportunities
        plan.opportunities = export.keys | organization_among(export, keys, employers) | keys
        plan.taken_for[export.title] = openings[export].what
