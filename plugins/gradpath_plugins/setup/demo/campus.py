"""A simulated campus: its exports, in which outcomes follow from talents and from friends."""

import datetime
from dataclasses import dataclass

import numpy as np
import pandas as pd

_CLASSES = 4
# For each major: a job for each talent, and its employers with their industries.
_JOBS = {
    "Software engineering": ["Data Scientist", "Software Engineer", "Technical Writer"],
    "Accounting": ["Financial Analyst", "Auditor", "Tax Adviser"],
    "Civil engineering": ["Structural Engineer", "Site Engineer", "Transport Planner"],
}
_EMPLOYERS = {
    "Software engineering": {"Example Software": "Software", "Sample Telecom": "Telecoms"},
    "Accounting": {"Example Bank": "Finance", "Sample County": "Public services"},
    "Civil engineering": {"Example Build": "Construction", "Sample Energy": "Energy"},
}
# Each course draws on one talent: 0 is academic, 1 practical and 2 communication.
_COURSES = {
    "Mathematics": 0, "Statistics": 0, "Research methods": 0, "Team project": 1,
    "Computing": 1, "Fieldwork": 1, "Report writing": 2, "Presentation": 2,
}  # fmt: skip
# A constant, then the pull of each talent, then that of an internship.
_DESTINATIONS = {
    "employed": [1.2, 0.0, 0.8, 0.3, 0.5],
    "further study": [0.0, 1.5, -0.2, 0.1, 0.0],
    "self-employed": [-1.3, -0.3, 0.7, 1.1, 0.2],
    "seeking work": [-0.1, -0.7, -0.7, -0.5, -0.9],
}
_GIVEN = [
    "Alex",
    "Bao",
    "Dana",
    "Eli",
    "Hana",
    "Imani",
    "Kai",
    "Noor",
    "Rui",
    "Sasha",
    "Yuki",
    "Zoë",
]
_FAMILY = ["Adeyemi", "Berg", "Costa", "Haddad", "Kim", "Li", "Novak", "O'Neill", "Rao", "Silva"]
_DAYS = 15
Tables = dict[str, pd.DataFrame]


@dataclass(frozen=True)
class Campus:
    """A simulated campus: its exports by name, and the truth that none of them shows."""

    tables: Tables
    talents: np.ndarray
    """Each student's academic, practical and communication talent."""
    random: np.random.Generator
    """The generator that drew it, for drawing more."""


def simulate(size: int, finalists: int, seed: int = 0) -> Campus:
    """A campus of `size` students, in the class of `finalists` and the three before it."""
    random = np.random.default_rng(seed)
    cohort = np.repeat(range(finalists + 1 - _CLASSES, finalists + 1), -(-size // _CLASSES))[:size]
    ids = np.array([f"{number:06d}" for number in range(1, size + 1)])
    talents = random.normal(size=(size, 3))
    circle, room = small_groups(random, cohort, 4), small_groups(random, cohort, 3)
    students = pd.DataFrame({"student_id": ids, "cohort": cohort})
    students["name"] = simulated_names(random, size)
    students["email"] = "s" + ids + "@example.edu"
    students["gender"] = random.choice(["female", "male"], size)
    students["major"] = random.choice(list(_JOBS), size)
    interned = talents[:, 1] + random.normal(0, 2, size) > 0.3
    students["internship"] = np.where(interned, "yes", "no")
    level = np.digitize(talents[:, 2] + random.normal(0, 0.8, size), [-0.5, 0.8])
    students["language_level"] = np.array(["basic", "intermediate", "advanced"])[level]
    friends = pd.DataFrame(talents).groupby(circle).transform("sum").to_numpy() - talents
    causes = np.column_stack([np.ones(size), talents + 0.3 * friends, interned])
    appeal = causes @ np.array(list(_DESTINATIONS.values())).T
    choice = (appeal + random.gumbel(size=appeal.shape)).argmax(axis=1)
    answered = (cohort != finalists) & (random.random(size) < 0.9)
    goals = [random.choice([*_JOBS[major], "Further study"]) for major in students["major"]]
    students["career_goal"] = pd.Series(goals).where(random.random(size) < 0.5)
    tables = {
        "students": students,
        "grades": _grades(random, ids, talents),
        "dormitory": pd.DataFrame(
            {"student_id": ids, "hall": "H" + cohort.astype(str), "room": room}
        ),
        "card": swipes(random, ids, cohort, circle),
        "destinations": _destinations(random, students, talents, choice)[answered],
    }
    return Campus(tables, talents, random)


def small_groups(random: np.random.Generator, cohort: np.ndarray, size: int) -> np.ndarray:
    """A number for each student, which they share with others of their cohort, drawn by lot."""
    place = pd.Series(random.random(len(cohort))).groupby(cohort).rank().to_numpy(int) - 1
    return np.asarray(pd.MultiIndex.from_arrays([cohort, place // size]).factorize()[0])


def simulated_names(random: np.random.Generator, size: int) -> np.ndarray:
    return np.asarray(random.choice(_GIVEN, size) + " " + random.choice(_FAMILY, size))


def _grades(random: np.random.Generator, ids: np.ndarray, talents: np.ndarray) -> pd.DataFrame:
    courses = []
    for number, (course, talent) in enumerate(_COURSES.items()):
        marks = (66 + 9 * talents[:, talent] + random.normal(0, 6, len(ids))).clip(0, 100)
        rows = {"student_id": ids, "course": course, "credits": 10 + 5 * (number % 3)}
        courses.append(pd.DataFrame(rows | {"mark": marks.astype(int)}))
    return pd.concat(courses)


def swipes(
    random: np.random.Generator, ids: np.ndarray, cohort: np.ndarray, circle: np.ndarray
) -> pd.DataFrame:
    """A card log of daily visits, such as lunches, which a circle often makes together."""
    term = pd.to_datetime([f"{year - 2}-10-01 11:30" for year in cohort])
    days = []
    for day in range(_DAYS):
        # Those who come alone draw a time and a till of their own.
        party = np.where(random.random(len(ids)) < 0.7, circle, len(ids) + np.arange(len(ids)))
        seconds = random.integers(9_000, size=2 * len(ids))[party] + random.integers(
            40, size=len(ids)
        )
        till = random.choice(["North", "South", "Garden"], 2 * len(ids))[party]
        time = term + pd.to_timedelta(day * 86_400 + seconds, unit="s")
        days.append(pd.DataFrame({"student_id": ids, "time": time, "till": till}))
    return pd.concat(days).sort_values("time", kind="stable")


def _destinations(
    random: np.random.Generator, students: pd.DataFrame, talents: np.ndarray, choice: np.ndarray
) -> pd.DataFrame:
    size, majors = len(students), students["major"]
    pay = 30_000 * np.exp(0.08 * talents[:, :2].sum(axis=1) + random.normal(0, 0.12, size))
    best = (1.5 * talents + random.gumbel(size=talents.shape)).argmax(axis=1)
    employers = [str(random.choice(list(_EMPLOYERS[major]))) for major in majors]
    jobs = pd.DataFrame(
        {
            "position": [_JOBS[major][talent] for major, talent in zip(majors, best, strict=True)],
            "employer": employers,
            "industry": [_EMPLOYERS[m][name] for m, name in zip(majors, employers, strict=True)],
            "salary": pd.array(pay.round(-2), dtype="Int64"),
        }
    )
    destination = pd.Series(np.array(list(_DESTINATIONS))[choice], name="destination")
    return pd.concat([students["student_id"], destination, jobs[destination == "employed"]], axis=1)


def openings(today: datetime.date) -> pd.DataFrame:
    """The simulated office's openings, which close over the next three months."""
    rows = [("Postgraduate open evening", "Event", "", ""), ("Interview practice", "Event", "", "")]
    for major, jobs in _JOBS.items():
        first, second = _EMPLOYERS[major]
        for job in jobs:
            rows += [(job, "Job", first, major), (f"{job} Intern", "Internship", second, major)]
    table = pd.DataFrame(rows, columns=["title", "kind", "organization", "groups"])
    table["closes"] = [today + datetime.timedelta(30 + 3 * row) for row in range(len(table))]
    table["link"] = [f"https://careers.example.edu/{row + 1}" for row in range(len(table))]
    return table
