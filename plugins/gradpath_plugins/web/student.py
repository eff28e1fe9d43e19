"""The student's one page. It takes no query, so nothing can be asked of it but this."""

from flask import Blueprint, g

pages = Blueprint("student", __name__)

# The latest run's letter if that exact text is approved, or else one that was sent. Never if held.
_RELEASED = """
    SELECT l.run, l.subject, l.parts FROM runs r
    JOIN letters l ON l.run = r.id AND l.student = ?2
    LEFT JOIN reviews v ON v.study = r.study AND v.student = l.student
    WHERE r.study = ?1 AND NOT r.rehearsal AND NOT coalesce(v.held, 0) AND (
        (r.id = ?3 AND v.approved = l.fingerprint)
        OR l.fingerprint IN
            (SELECT fingerprint FROM deliveries WHERE student = ?2 AND state = 'sent'))
    ORDER BY r.id DESC LIMIT 1"""


@pages.get("/")
def home() -> str:
    site, student = g.site, g.login.name
    letter = next(iter(site.store.query(_RELEASED, site.study, student, site.run().id)), None)
    peers = None
    if letter:
        run = site.store.run(letter["run"])
        for note in (row for row in run.rows("notes", student) if row["name"] == "peers"):
            peers = run.artifact("peers").get(note["content"]["tables"])
    return str(site.page("student", letter=letter, peers=peers))
