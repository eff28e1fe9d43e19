"""A simulated office with what most have: a survey of graduates, a roster and some postings."""

import datetime
from pathlib import Path

import numpy as np
import pandas as pd

import gradpath
from gradpath import cli
from gradpath_plugins.setup.demo.campus import simulated_names

# For each programme: the size of a class, and what its graduates study next.
_PROGRAMMES = {
    "Marketing": (110, "MBA"),
    "Computer Science": (90, "MSc Data Science"),
    "Psychology": (60, "MSc Clinical Psychology"),
    "Nursing": (40, "MSc Public Health"),
    "Philosophy": (5, "MA Philosophy"),
}
# For each programme: its lines of work, the commonest first, each with its employer and titles.
_WORK = {
    "Marketing": [
        ("Example Media", ["Marketing Coordinator", "Marketing Assistant"]),
        ("Sample Foods", ["Sales Representative", "Account Executive"]),
        ("Example Bank", ["Recruiter", "HR Assistant"]),
    ],
    "Computer Science": [
        ("Example Software", ["Software Engineer", "Software Developer"]),
        ("Example Bank", ["Data Analyst", "Data Scientist"]),
        ("Sample Telecom", ["IT Support Technician", "Help Desk Analyst"]),
    ],
    "Psychology": [
        ("Sample County", ["Social Worker", "Case Manager"]),
        ("Example Bank", ["HR Assistant", "Recruiter"]),
        ("Sample Academy", ["Teacher", "Teaching Assistant"]),
    ],
    "Nursing": [("Sample Hospital", ["Registered Nurse", "ICU Nurse"])],
    "Philosophy": [("Sample Academy", ["Teacher"]), ("Example Media", ["Editor"])],
}
_AT_WORK, _STUDYING = "Working full-time", "Enrolled in graduate school"
_ANSWERS = {
    _AT_WORK: 0.68,
    _STUDYING: 0.16,
    "Not employed, but looking": 0.12,
    "Taking some time for myself": 0.04,
}
_TYPINGS = ["{}"] * 6 + ["Junior {}", "Graduate {}", "{} (trainee)", "{} I", "{} - remote"]
_SURVEYED_CLASSES, _SHARE_WHO_ANSWER = 4, 0.7


def write_exports(folder: Path) -> None:
    """Write the simulated office's three files into a folder that has none of them."""
    random, year = np.random.default_rng(0), gradpath.Calendar(leaves=6).year
    tables = {
        folder / "graduates.csv": _graduates(random, year),
        folder / "students.csv": _roster(random, year),
        folder / "postings.csv": _postings(gradpath.today()),
    }
    for path in filter(Path.exists, tables):
        raise gradpath.GradpathError(f"{path} would be overwritten. Name a new folder.")
    folder.mkdir(parents=True, exist_ok=True)
    for path, table in tables.items():
        cli.write_shared(path, table.to_csv(index=False).encode())
    names = ", ".join(path.name for path in tables)
    print(f"Wrote a simulated office's files to {folder}: {names}. Nobody in them is real.")


def _graduates(random: np.random.Generator, finalists: int) -> pd.DataFrame:
    return pd.DataFrame(
        {"Class Year": year, "Major": programme} | _answers(random, programme)
        for year in range(finalists - _SURVEYED_CLASSES, finalists)
        for programme, (size, _) in _PROGRAMMES.items()
        for _ in range(random.binomial(size, _SHARE_WHO_ANSWER))
    )


def _answers(random: np.random.Generator, programme: str) -> dict[str, str]:
    """One graduate's answers to the survey, with the job's title as they might type it."""
    answer = str(random.choice(list(_ANSWERS), p=list(_ANSWERS.values())))
    lines = _WORK[programme]
    employer, titles = lines[int(len(lines) * random.random() ** 1.6)]
    title = random.choice(_TYPINGS).format(random.choice(titles))
    return {
        "What are you doing now?": answer,
        "Job Title": (title.lower() if random.random() < 0.2 else title) * (answer == _AT_WORK),
        "Employer": employer * (answer == _AT_WORK),
        "Program of Further Study": _PROGRAMMES[programme][1] * (answer == _STUDYING),
    }


def _roster(random: np.random.Generator, finalists: int) -> pd.DataFrame:
    majors = [programme for programme, (size, _) in _PROGRAMMES.items() for _ in range(size)]
    ids = [f"S{number}" for number in range(1001, 1001 + len(majors))]
    return pd.DataFrame(
        {
            "Student ID": ids,
            "Name": simulated_names(random, len(ids)),
            "Email": [f"{id.lower()}@example.edu" for id in ids],
            "Class Year": finalists,
            "Major": majors,
        }
    )


def _postings(today: datetime.date) -> pd.DataFrame:
    jobs = dict.fromkeys(
        (titles[-1], employer) for lines in _WORK.values() for employer, titles in lines
    )
    return pd.DataFrame(
        {
            "Title": title,
            "Employer": employer,
            "Type": "Job",
            "Deadline": today + datetime.timedelta(30 + 3 * number),
            "Link": f"https://careers.example.edu/{number}",
        }
        for number, (title, employer) in enumerate(jobs, 1)
    )
