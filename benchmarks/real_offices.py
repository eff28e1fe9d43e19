"""Setting up real offices by commands alone, with the answers played from each office's key.

python benchmarks/real_offices.py OFFICES [--only NAME]... [--keep FOLDER]

OFFICES has a folder for each office, with its `exports/` and a `key.json` that gives the right
reading. Every proposal is taken, and whatever then differs from the key is corrected and counted.
"""

import json
import shutil
import subprocess
import sys

from offices import chosen_offices

import gradpath

COVERS = {"whole class": "class", "respondents only": "respondents", "placed only": "placed"}
HALF_A_POINT = 0.005


class Office:
    def __init__(self, source, folder):
        self.key = json.loads((source / "key.json").read_text(encoding="utf-8"))
        self.folder = folder
        folder.mkdir(parents=True)
        for file in (source / "exports").iterdir():
            shutil.copyfile(file, folder / file.name)

    def command(self, *words, must_work=True):
        done = subprocess.run(
            [sys.executable, "-m", "gradpath", *words], cwd=self.folder, stdin=subprocess.DEVNULL,
            capture_output=True, encoding="utf-8", check=False,
        )  # fmt: skip
        if done.returncode and (must_work or done.returncode != 2):
            raise SystemExit(f"{self.folder.name}: gradpath {' '.join(words)}\n{done.stderr}")
        return done.stdout

    def rows(self, *words, must_work=True):
        return json.loads(self.command(*words, "--format", "json", must_work=must_work) or "[]")

    @property
    def settings(self):
        return gradpath.load_study(self.folder / "study.toml").settings

    def rates(self):
        """How many of the key's rates are given, and which of those given are off."""
        rows = self.rows("analyze", "rates", must_work=False)
        given = {
            row["cohort"]: row["outcome_rate"]
            for row in rows
            if row["group"] == "(all)" and row["outcome_rate"] is not None
        }
        right = {year: part / whole for year, (part, whole) in (self.key["rates"] or {}).items()}
        gaps = {year: abs(rate - right.get(year, -1)) for year, rate in given.items()}
        off = [year for year, gap in gaps.items() if gap > HALF_A_POINT]
        return (
            f"rates given {len(given)} of {len(right)}, off {off}, "
            f"largest gap {100 * max(gaps.values(), default=0):.2f} points"
        )

    def barred_inputs(self):
        rows = self.rows("columns", must_work=False)
        used = {r["column"] for r in rows if r["role"] in ("input", "group", "school", "level")}
        own = {name.strip() for name in self.key["roles"].values()}
        # The key tells two like headers apart by a space, which gradpath does by a number.
        return sorted(used & set(self.key["never_inputs"]) - own)

    def corrections(self):
        """The commands that bring the study to the key's reading."""
        key, files = self.key, self.settings.outcome.files.values()
        for role, header in ({"outcome": key["outcome"]} | key["roles"]).items():
            named = {getattr(file, role.replace("outcome", "column")) for file in files}
            if not named & {header.strip(), f"{header.strip()} 2"}:
                yield "columns", "set", header, "--role", role
        stated = {gradpath.helpers.fold(row["wording"]): row for row in self.rows("outcomes")}
        for wording, kind in key["kinds"].items():
            row = stated.get(gradpath.helpers.fold(wording))
            if row and (row["kind"], row["sure"]) != (kind, "yes"):
                yield "outcomes", "set", wording, "--kind", kind
        if {file.covers for file in files} != {COVERS[key["lists"]]}:
            yield "files", "set", *key["graduates"], "--covers", COVERS[key["lists"]]
        if self.settings.model.options.get("rates", {}).get("standard", "nace") != key["standard"]:
            yield "study", "set", "standard", key["standard"]


def play(office):
    office.command("init", ".")
    print(f"{office.folder.name}\n  no answers: {office.rates()}; barred {office.barred_inputs()}")
    rows = [*office.rows("questions"), *office.rows("questions", "--accept")]
    corrections = []
    for words in office.corrections():
        office.command(*words)
        corrections.append(" ".join(words))
    rows += [*office.rows("questions"), *office.rows("questions", "--accept")]
    print(f"  questions {len({row['stops'] + row['question'][:20] for row in rows})}", end="; ")
    print(f"corrections {len(corrections)} {corrections}")
    print(f"  answered: {office.rates()}; barred {office.barred_inputs()}")
    office.command("run")
    roster = gradpath.read_table(office.folder / office.key["roster"], text=True)
    written = {row["id"] for row in office.rows("letters", "list")}
    ids = set(roster[office.settings.students.id])
    print(f"  letters {len(written & ids)} of {len(roster)}, and {len(written - ids)} to others")


if __name__ == "__main__":
    for source, folder in chosen_offices(__doc__):
        play(Office(source, folder))
