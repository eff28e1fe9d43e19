"""How long commands take beside `import pandas`, and pages with 21,000 letters beside 2,000."""

import re
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import gradpath
from gradpath.store.connection import with_json_written
from gradpath.store.run_rows import RunRows
from gradpath.store.runs import Records
from gradpath_plugins.web.app import create_app
from gradpath_plugins.web.credentials import Credentials

PASSWORD = "only for this benchmark"
PAGES = {
    "adviser": [
        "/advisers/",
        "/advisers/students",
        "/advisers/students?status=draft&q=a&sort=group",
        "/advisers/students?q=nobody",
        "/advisers/students?sample=0",
        "/advisers/outreach",
        "/advisers/approve",
        "/advisers/letter?id=001000",
        "/advisers/letter?id=001000&sample=0&sort=need",
        "/advisers/edit?id=001000",
        "/advisers/evidence?id=001000",
    ],
    "student": ["/", "/paths", "/openings", "/record", "/goal", "/meeting", "/stop"],
}


def seconds(action, repeats):
    times = []
    for _ in range(repeats):
        started = time.perf_counter()
        action()
        times.append(time.perf_counter() - started)
    return statistics.median(times)


def python(*arguments):
    return lambda: subprocess.run([sys.executable, *arguments], check=True, capture_output=True)


def number_people(db, run):
    db.execute("UPDATE students SET person = rowid")
    db.execute(
        """INSERT INTO people SELECT person, 'study.toml', student, ltrim(student, '0'), '', '', '',
        run FROM students"""
    )


def site_with(letters, demo):
    """A ledger and each role's client, on a database with the demo's letters over and over."""
    run, store = gradpath.Store(demo / "gradpath.db").run(), gradpath.Store(demo / f"{letters}.db")
    originals = [row["student"] for row in run.rows("letters")]
    record = {k: v for k, v in run.record.items() if k not in ("id", "finished")}
    records = {"artifacts": run.rows("artifacts", columns="name, content")}
    for table in ("students", "findings", "letters", "forecasts", "notes"):
        own = {}
        for row in run.rows(table):
            own.setdefault(row["student"], []).append({k: v for k, v in row.items() if k != "run"})
        records[table] = [
            row | {"student": f"{n:06d}"}
            for n in range(letters)
            for row in own.get(originals[n % len(originals)], ())
        ]
    rows = RunRows.of({table: map(with_json_written, rows) for table, rows in records.items()})
    store.save(Records(record, records["students"], [rows]), number_people)
    ledger, credentials = gradpath.Ledger(store, "study.toml"), Credentials(store, "study.toml")
    ledger.approve({row["student"]: row["fingerprint"] for row in ledger.run.statuses()[1::2]})
    credentials.set_staff_password("head", PASSWORD)
    logins = {"head": PASSWORD} | credentials.issue_passcodes(["000001"])
    app, clients = create_app(demo / "study.toml", store.path), {}
    for role, (name, secret) in zip(PAGES, logins.items(), strict=True):
        clients[role] = client = app.test_client()
        token = re.search(r'csrf_token" value="(.*?)"', client.get(f"/login/{role}").text)[1]
        client.post(f"/login/{role}", data={"name": name, "secret": secret, "csrf_token": token})
    return ledger, clients


def time_pages(demo, repeats=21):
    """Each page is timed just after another adviser's action, as in a busy office."""
    sites = [site_with(letters, demo) for letters in (2_000, 21_000)]
    first = [seconds(lambda c=clients: c["adviser"].get("/advisers/"), 1) for _, clients in sites]
    print(f"The first page after a run: {first[0]:.2f} s and {first[1]:.2f} s")
    for role, page in ((role, page) for role, pages in PAGES.items() for page in pages):
        times = [[], []]
        for turn in range(repeats):
            for own, (ledger, clients) in zip(times, sites, strict=True):
                ledger.note("000002", f"{page} {turn}")
                started = time.perf_counter()
                assert clients[role].get(page).status_code == 200
                own.append(time.perf_counter() - started)
        few, many = map(statistics.median, times)
        print(f"{page}: {many / few:.2f} times as long with 21,000 letters ({1000 * many:.0f} ms)")


def main():
    with tempfile.TemporaryDirectory() as folder:
        unit = seconds(python("-c", "import pandas"), 9)
        for *words, repeats in [("--help", 9), ("plugins", "list", 9), ("demo", folder, 3)]:
            ratio = seconds(python("-m", "gradpath", *words), repeats) / unit
            print(f"gradpath {words[0]}: {ratio:.2f} times `import pandas` ({unit:.2f} s)")
        time_pages(Path(folder))


if __name__ == "__main__":
    main()
