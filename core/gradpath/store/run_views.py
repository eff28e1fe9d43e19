"""The views that put a run's shared rows together again, in SQL that any client can run.

A long text is kept as a JSON list of the ids of its pieces, which are rows of `shared_texts`.
It is cut wherever a certain string occurs, so that any text comes back exactly as it went in.
"""

BETWEEN_PARAGRAPHS = "\n\n"
BETWEEN_PARTS = "}, {"
BETWEEN_STRINGS = '", "'
BETWEEN_KEYS = ', "'
BETWEEN_ROWS = "], ["
DATE_MARK = "\x01"
"""What stands for the date in a shared letter, so that another day's letter shares it too."""


def _text(id: str) -> str:
    return f"(SELECT t.text FROM shared_texts t WHERE t.id = {id})"


def _joined(pieces: str, between: str) -> str:
    return f"(SELECT group_concat({_text('p.value')}, '{between}') FROM json_each({pieces}) p)"


def _dated(pieces: str, between: str) -> str:
    return f"CAST(replace({_joined(pieces, between)}, char({ord(DATE_MARK)}), k.date) AS TEXT)"


RUN_VIEWS = {
    "forecasts": f"""SELECT k.run, k.student, k.predicted,
        {_text("k.probabilities")} AS probabilities FROM stored_forecasts k""",
    "letters": f"""SELECT k.run, k.student, l.fingerprint, l.subject,
        {_dated("l.parts", BETWEEN_PARTS)} AS parts, {_dated("l.text", BETWEEN_PARAGRAPHS)} AS text,
        l.gist, k.expires, k.written, k.change
        FROM stored_letters k JOIN shared_letters l ON l.id = k.letter""",
    "findings": f"""SELECT k.run, k.student, CAST(j.key AS INTEGER) AS position, f.adviser, f.topic,
        f.section, f.template, {_text('f."values"')} AS "values", f.figure, f.group_size,
        {_text("f.evidence")} AS evidence, {_text("f.text")} AS text, {_text("f.reason")} AS reason,
        {_text("f.opening")} AS opening, f.rule
        FROM stored_letters k JOIN json_each({_text("k.findings")}) j
        JOIN shared_findings f ON f.id = j.value""",
    "notes": f"""SELECT k.run, k.student, CAST(j.key AS TEXT) AS name,
        CAST({_joined("j.value", BETWEEN_STRINGS)} AS TEXT) AS content
        FROM stored_notes k JOIN json_each({_text("k.notes")}) j""",
    "artifacts": f"""SELECT k.run, k.name,
        CAST({_joined("c.text", BETWEEN_KEYS)} AS TEXT) AS content
        FROM stored_artifacts k JOIN shared_texts c ON c.id = k.content""",
    "receipts": f"""SELECT k.run, CAST({_joined("c.text", BETWEEN_ROWS)} AS TEXT) AS content
        FROM stored_receipts k JOIN shared_texts c ON c.id = k.content""",
}
"""Each view's query, by its name. They hold no data, so each upgrade makes them anew."""


def _place(table: str, key: str) -> str:
    return f"(SELECT rowid FROM {table} WHERE run = v.run AND {key} = v.{key})"


AS_WRITTEN = {
    "forecasts": _place("stored_forecasts", "student"),
    "letters": _place("stored_letters", "student"),
    "findings": _place("stored_letters", "student") + ", position",
    "notes": _place("stored_notes", "student") + ", name",
    "artifacts": _place("stored_artifacts", "name"),
    "receipts": "run",
}
"""What to order each view by, under the name `v`, since a view has no rowid."""
