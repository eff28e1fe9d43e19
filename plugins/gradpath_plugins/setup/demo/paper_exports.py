"""The exports that each paper's pipeline reads, for the simulated campus.

Each paper gets the sort of records that it had. None gets a campus that is made to suit its method:
outcomes still follow from three talents and from lunch companions.
"""

from typing import Any

import numpy as np
import pandas as pd

from gradpath_plugins.setup.demo.campus import Campus, Tables, small_groups, swipes

_ELECTIVES = 40
_MISSING = 0.1
_TRACKS = {
    "Software engineering": ["Web systems", "Embedded systems", "Security"],
    "Accounting": ["Audit", "Taxation", "Public finance"],
    "Civil engineering": ["Structures", "Transport", "Water"],
}
# The kind of employer that each talent leads toward, with one such employer.
_EMPLOYERS = {"public": "Sample County", "private": "Example Partners", "foreign": "Sample Global"}


def five_relations(campus: Campus) -> Tables:
    """The campus with classes, electives and a library's gates, none of which sways an outcome."""
    random, students = campus.random, campus.tables["students"]
    ids, cohort = students["student_id"].to_numpy(), students["cohort"].to_numpy()
    classes = [f"C{number}" for number in small_groups(random, cohort, 25)]
    chosen = random.random((len(ids), _ELECTIVES)).argsort(axis=1)[:, :3]
    electives = {"student_id": ids.repeat(3), "elective": [f"E{n}" for n in chosen.flat]}
    library = swipes(random, ids, cohort, small_groups(random, cohort, 2))
    return campus.tables | {
        "students": students.assign(**{"class": classes}),
        "electives": pd.DataFrame(electives),
        "library": library.rename(columns={"till": "gate"}),
    }


def records_with_gaps(campus: Campus) -> Tables:
    """The campus with a record of each student's studies, in which a tenth is missing."""
    record = _record(campus)
    record = record.mask(campus.random.random(record.shape) < _MISSING)
    return {"students": _with(campus, record), "destinations": campus.tables["destinations"]}


def employers(campus: Campus) -> Tables:
    """The campus with tracks, and with a kind of employer that follows from talent and track."""
    random, students = campus.random, campus.tables["students"]
    tracks = pd.Series([str(random.choice(_TRACKS[major])) for major in students["major"]])
    numbers, names = tracks.factorize()
    appeal = campus.talents + random.normal(0, 0.7, (len(names), len(_EMPLOYERS)))[numbers]
    kinds = np.array(list(_EMPLOYERS))[(appeal + random.gumbel(size=appeal.shape)).argmax(axis=1)]
    jobs = _jobs(campus).drop(columns="industry")
    jobs["employer_kind"] = kinds[jobs.index]
    jobs["employer"] = jobs["employer_kind"].map(_EMPLOYERS)
    record = _record(campus)[["gpa", "language_level", "computer_level", "skill_level"]]
    return {"students": _with(campus, record.assign(track=tracks)), "jobs": jobs}


def salaries(campus: Campus) -> Tables:
    """The campus with a record of each student's studies, and the pay of those who took a job."""
    return {"students": _with(campus, _record(campus)), "jobs": _jobs(campus)}


def _jobs(campus: Campus) -> pd.DataFrame:
    return campus.tables["destinations"].dropna(subset="position").drop(columns="destination")


def _with(campus: Campus, record: pd.DataFrame) -> pd.DataFrame:
    return campus.tables["students"].drop(columns=["internship", "language_level"]).join(record)


def _record(campus: Campus) -> pd.DataFrame:
    """Measures that each show one talent through noise, and a part-time job that shows none."""
    random, students = campus.random, campus.tables["students"]
    academic, practical, communication = campus.talents.T

    def steps(talent: np.ndarray, *edges: float) -> Any:
        return np.digitize(talent + random.normal(0, 0.8, len(talent)), edges)

    def level(talent: np.ndarray) -> Any:
        return np.array(["basic", "intermediate", "advanced"])[steps(talent, -0.5, 0.8)]

    def score(talent: np.ndarray, mean: float, spread: float) -> Any:
        return (mean + spread * (talent + random.normal(0, 0.6, len(talent)))).clip(0, 100)

    return pd.DataFrame(
        {
            "gpa": (score(academic, 70, 10) / 25).round(1),
            "attendance": score(academic, 85, 6).astype(int),
            "scholarships": steps(academic, 0.6, 1.4, 2.0),
            "projects": steps(practical, -0.8, 0.2, 1.2),
            "computer_level": level(practical),
            "skill_level": level(practical),
            "internship": students["internship"],
            "language_level": students["language_level"],
            "society_office": np.where(steps(communication, 0.7), "yes", "no"),
            "competitions": steps(communication, 0.3, 1.3),
            "part_time_job": random.choice(["yes", "no"], len(students)),
        }
    ).convert_dtypes()
