"""Real offices' reports against a count from their files that uses none of gradpath's code.

python benchmarks/real_reports.py OFFICES [--only NAME]... [--keep FOLDER]

OFFICES is as for real_offices.py. Each office is set up by taking every proposal. Both forms of its
report are read as text, and checked against the count and against their PDF and workbook.
"""

import json
import re
import sys
import tomllib
from pathlib import Path

import openpyxl
import pandas as pd
import pypdf
from offices import chosen_offices, run_gradpath, set_up_in

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from reports import Page, words_of

WORK, PLACED = ["work", "part-time work"], ["work", "part-time work", "study", "service"]
RATES = ("Career outcomes rate", "毕业去向落实率")
KNOWN = ("Known outcomes", "Outcome known", "Graduates listed", "去向已知", "名单所列毕业生")
# Each category's kinds, and a pattern for its wordings. A graduate is in the first that fits.
CATEGORIES = {
    "协议和合同就业": (["work", "service"], "协议|合同|助理|基层|义务兵"),
    "自主创业": (["work"], "创业"),
    "灵活就业": (["work"], "自由职业|其他录用"),
    "暂不就业": (["seeking", "not seeking"], "不就业"),
    "Self-employed": (["work"], "(?i)self|wiraswasta"),
    "Military service": (["service"], "(?i)military"),
    "Still seeking education": (["seeking"], "(?i)education|further studies"),
    "Employed|Employed full time|就业": (["work"], ""),
    "Employed part time": (["part-time work"], ""),
    "Continuing education|升学": (["study"], ""),
    "Public or voluntary service|公共或志愿服务": (["service"], ""),
    "Still seeking|Still seeking work|待就业": (["seeking"], ""),
    "Not seeking": (["not seeking"], ""),
    "去向未知": (["no answer"], ""),
}


def plain(text):
    return re.sub(r"\W", "", str(text)).casefold()


def graduates_in(folder, key):
    """One row for each graduate, with the key's roles as further columns."""
    tables, roles = [], key["roles"]
    for name in key["graduates"]:
        read = pd.read_csv if name.endswith(".csv") else pd.read_excel
        options = {"encoding_errors": "replace"} if read is pd.read_csv else {"engine": "calamine"}
        table = read(folder / name, dtype=str, **options)
        years = table[roles["cohort"]] if "cohort" in roles else pd.Series(name, table.index)
        table["cohort"] = years.str.extract(r"((?:19|20)\d\d)")[0]
        dates = [column for column in ("Timestamp", "LastUpdate") if column in table]
        if "id" in roles:
            for column in dates:
                when = pd.to_datetime(table[column], format="mixed", errors="coerce")
                table = table.loc[when.sort_values(kind="stable", na_position="first").index]
            ids = table[roles["id"]]
            table = table[ids.isna() | ~ids.duplicated(keep="last")]
        tables.append(table.drop_duplicates() if dates else table)
    people = pd.concat(tables, ignore_index=True).dropna(subset="cohort")
    if "count" in roles:
        people = people.loc[people.index.repeat(people[roles["count"]].astype(int))]
    people = people.reset_index(drop=True)
    wordings = people[key["outcome"]].fillna("").str.strip()
    people["kind"] = wordings.map(key["kinds"])
    for role in ("level", "school", "group"):
        people[role] = people[roles[role]].map(plain) if role in roles else ""
    people["pay"] = pd.to_numeric(people.get(roles.get("salary")), errors="coerce")
    people["pay"] = people.pay.where((people.kind == "work") & (people.pay > 0))
    people["category"] = None
    for label, (kinds, pattern) in reversed(CATEGORIES.items()):
        people.loc[people.kind.isin(kinds) & wordings.str.contains(pattern), "category"] = label
    return people


class Check:
    """The comparison of one form of an office's report with the count."""

    def __init__(self, people, key, page, is_public):
        self.people, self.page, self.is_public = people, page, is_public
        self.is_china, self.right, self.wrong = key["standard"] == "china", 0, []
        year = next(iter(page.tables.values())).iloc[-1, 0]
        self.latest = people[people.cohort == year]
        later = people.cohort[people.cohort > year].value_counts()
        self.seen = {*people.cohort.astype(float), later[later >= 10].sum()}

    def figure(self, what, text, value, slack=0):
        numbers = [float(number) for number in re.findall(r"[\d.]+", text.replace(",", ""))]
        if not numbers:
            return
        if "%" in text:
            value, slack = 100 * value, slack or 0.5
        low, high = numbers[0], numbers[-1]
        high = 100 if re.search("or more|不低于|>", text) else high
        low, slack = 0 if "<" in text else low, 5 if "≈" in text else slack
        if low - slack - 1e-9 <= value <= high + slack + 1e-9:
            self.right += 1
            self.seen |= set(numbers)
        else:
            self.wrong.append(f"{what}: {text}, counted {value:.4g}")

    def column(self, head, text, rows):
        """Check a figure by its heading, and say whether that heading is known here."""
        known, placed = (rows.kind != "no answer").sum(), rows.kind.isin(PLACED).sum()
        counted = len(rows) if self.is_china else placed + (rows.kind == "seeking").sum()
        values = dict.fromkeys(KNOWN, known) | dict.fromkeys(RATES, placed / max(counted, 1))
        values |= {"毕业生人数": len(rows), "去向知晓率": known / max(len(rows), 1)}
        quartiles = {"薪酬中位数": 0.5, "四分之一低于": 0.25, "四分之一高于": 0.75}
        values |= {name: rows.pay.quantile(share) for name, share in quartiles.items()}
        for label in CATEGORIES:
            count = (rows.category == label).sum()
            base = len(rows) if self.is_china else known
            values |= dict.fromkeys(label.split("|"), count / base if "%" in text else count)
        if head in values:
            slack = (0.005 * values[head] if self.is_public else 0.5) if head in quartiles else 0
            self.figure(f"{head} of {len(rows)}", text, values[head], slack)
        return head in values

    def first_page(self, questions):
        """Check the large figures and the charts above the prose. Return what is not checked."""
        top, working = self.page.markup.partition('class="answers"')[0], self.answers(WORK)
        missed = []
        for label, text in self.page.figures.items():
            if label == "Median pay band":
                bands = working(questions[0]).to_frame("band")
                amounts = bands.band.str.extract(r"(\d[\d.,]*)")[0].str.replace(
                    r"\D", "", regex=True
                )
                bands = bands.assign(low=amounts.astype(float) - bands.band.str.contains("<|Under"))
                bands = bands.dropna().sort_values("low").band
                is_same = plain(bands.iloc[(len(bands) - 1) // 2]) == plain(text)
                self.figure(label, "1", is_same)
                self.seen |= set(map(float, re.findall(r"\d+", text.replace(",", ""))))
            elif "months" in label:
                months = [pd.to_numeric(working(name), errors="coerce") for name in questions]
                self.figure(label, text, next(m for m in months if m.max() > 10).median())
            elif not self.column(label, text, self.latest):
                missed.append(label)
        for bars in list(self.page.charts.values())[: top.count('<table class="chart')]:
            for label, text in bars.items():
                level = self.latest[self.latest.level == plain(label)]
                if not (
                    self.column(RATES[0], text, level)
                    if len(level)
                    else self.column(label, text, self.latest)
                ):
                    shown = [name for name in CATEGORIES if set(name.split("|")) & set(bars)]
                    self.figure(label, text, 1 - self.latest.category.isin(shown).mean())
        return missed

    def unseen_in_prose(self):
        """The numbers in the first page's sentences that are among none of the checked figures."""
        first = re.sub(
            r"“.*?”|<table.*?</table>", "", self.page.markup.partition("<h2")[0], flags=re.S
        )
        text = re.sub(r"(stood on|截至).*?[.。]", "", words_of(first.replace("<", " <")))
        numbers = re.findall(r"(?<![\w.])\d[\d,]*(?![\d.,]*\.\d)", text, re.ASCII)
        return sorted({float(number.replace(",", "")) for number in numbers} - self.seen)

    def answers(self, kinds):
        rows = self.latest[self.latest.kind.isin(kinds)] if kinds else self.latest
        headers = {plain(name): name for name in rows.columns[::-1]}
        return lambda name: rows[headers[plain(name)]].dropna().str.strip()

    def tables(self):
        """Check the rows of classes, and of the latest class's levels, schools and programmes."""
        covered = pd.Series(False, self.latest.index)
        for caption, table in self.page.tables.items():
            if table.columns[0] in ("行业", "回答", "Answer"):  # Some are named as programmes are.
                continue
            level, school = plain(caption.rpartition(" · ")[2]), None
            for _, row in table.iterrows():
                name, _, stated = row.iloc[0].partition(" · ")
                rows, is_part = self.latest, False
                if plain(stated) or level in set(rows.level):
                    rows = rows[rows.level == (plain(stated) or level)]
                if name in set(self.people.cohort):
                    rows = self.people[self.people.cohort == name]
                elif plain(name) in set(rows.level):
                    rows = rows[rows.level == plain(name)]
                elif plain(name) in set(rows.school) and plain(name) != school:
                    school = plain(name)
                    rows, is_part = rows[rows.school == school], True
                elif plain(name) in set(rows.group):
                    rows = rows[(rows.group == plain(name)) & rows.school.eq(school or rows.school)]
                    is_part = True
                else:
                    continue
                for head, text in row.iloc[1:].items():
                    if self.column(head, text, rows) and is_part and head in RATES and "%" in text:
                        covered[rows.index] = True
        return covered.mean()

    def questions(self, questions):
        """Check each question's chart, where its answers are those of the column."""
        for name in questions:
            named = {c: bars for c, bars in self.page.charts.items() if c.startswith(name.strip())}
            for caption, bars in (named or self.page.charts).items():
                said = self.answers(WORK if re.search("in work|已就业", caption) else None)(name)
                said = said[~said.str.fullmatch(r"\W*|Don't know|Prefiro não declarar")]
                if name.strip() in bars:
                    self.figure(name, bars[name.strip()], said.astype(float).mean(), 0.05)
                shares = said.map(plain).value_counts(normalize=True)
                if sum(int(re.sub(r"\D", "", text) or 0) for text in bars.values()) > 120:  # Ticks.
                    shares = {
                        plain(tick): said.str.contains(tick, regex=False).mean() for tick in bars
                    }
                    shares = {tick: share for tick, share in shares.items() if share}
                base = re.findall(r"(≈?[\d,]+)(?: in work)?(?: who answered|人）)", caption)
                is_its = (
                    base and abs(int(re.sub(r"\D", "", base[0])) - len(said)) <= 5 * self.is_public
                )
                if is_its and all(plain(label) in shares for label in list(bars)[:-1]):
                    slack = 2.5 if self.is_public and len(said) < 200 else 0
                    for label in (label for label in bars if plain(label) in shares):
                        self.figure(
                            f"{name[:20]}, {label}", bars[label], shares[plain(label)], slack
                        )


def unlike_in_other_forms(page, path):
    """How many of the page's figures and table rows the PDF or the workbook has otherwise."""

    def bare(text):
        return re.sub(r"[\s\xad]", "", text)

    pdf = [bare(one.extract_text()) for one in pypdf.PdfReader(path.with_suffix(".pdf")).pages]
    first, *sheets = openpyxl.load_workbook(path.with_suffix(".xlsx")).worksheets
    lines, whole = bare("".join(cell.value for cell in first["A"])), "".join(pdf)
    unlike = [
        label
        for label, text in page.figures.items()
        if bare(text + label) not in pdf[0] or bare(f"{label}:{text}") not in lines
    ]
    for (caption, table), sheet in zip(page.every_table, sheets, strict=False):
        for texts, cells in zip(table.to_numpy(), list(sheet.rows)[1:], strict=False):
            # The PDF may break a band's words over lines and pages, so its figures are compared.
            figures = [re.escape(bare(text)) for text in texts[1:] if len(text) < 14]
            is_same = bool(re.search(".{0,80}?".join(figures), whole))
            for text, cell in zip(texts, cells, strict=True):
                if isinstance(cell.value, int | float):
                    scale, slack = 100 if "%" in text else 1, 0.0501 if "." in text else 0.501
                    is_same &= abs(float(re.sub(r"[^\d.]", "", text)) - scale * cell.value) <= slack
                else:
                    is_same &= (cell.value or "–") == text
            unlike += [] if is_same else [f"{caption}: {texts[0]}"]
    return unlike + ["the number of tables"] * (len(page.every_table) < len(sheets))


def score(source, folder):
    if not (folder / "study.toml").exists():
        set_up_in(folder, source / "exports")
    key = json.loads((source / "key.json").read_text(encoding="utf-8"))
    people = graduates_in(folder, key)
    study = tomllib.loads((folder / "study.toml").read_text("utf-8"))
    if study["study"].get("language") != "zh":  # The checks know English and Chinese headings.
        run_gradpath(folder, "study", "set", "language", "en")
    files = study["outcome"]["files"].values()
    questions = [key["roles"]["salary"]] if "salary" in key["roles"] else []
    questions += [name for file in files for name in file.get("questions", [])]
    for name, options in {"report": [], "public-report": ["--public", "--afresh"]}.items():
        run_gradpath(folder, "report", "--xlsx", *options)
        run_gradpath(folder, "report", f"{name}.pdf", *options)
        page = Page(folder / f"{name}.html")
        check = Check(people, key, page, bool(options))
        missed, on_first = check.first_page(questions), check.right
        covered = check.tables()
        check.questions(questions)
        missed += check.unseen_in_prose()
        dashes = [c for c, table in page.every_table if (table == "–").all().any()]
        print(
            f"{source.name} {name}, class of {check.latest.cohort.iloc[0]}: right {on_first} on "
            f"page one and {check.right - on_first} after it; wrong {check.wrong}; not checked "
            f"{missed}; unlike in PDF or workbook {unlike_in_other_forms(page, folder / name)}; "
            f"columns of dashes {dashes}; with a school's or programme's rate {covered:.0%}"
        )


if __name__ == "__main__":
    for source, folder in chosen_offices(__doc__):
        score(source, folder)
