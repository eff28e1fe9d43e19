"""Forks are tried in a new interpreter, since this one may have threads or torch."""

import json
import sqlite3
import subprocess
import sys
import textwrap

import pytest

import years

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="Only Linux forks.")


def python(code, cores=3):
    prelude = f"import os, gradpath.parallel as parallel; parallel.cpu_count = lambda: {cores}\n"
    done = subprocess.run(
        [sys.executable, "-c", prelude + textwrap.dedent(code)],
        capture_output=True, text=True, check=False, timeout=600,
    )  # fmt: skip
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_tasks_run_elsewhere_and_any_failure_is_met_here():
    python("""
        import threading, time
        from gradpath.parallel import Task, in_parallel
        here = os.getpid()

        class Large: pass
        large = Large()
        pid, same = Task(lambda: (os.getpid(), [large]), shared=[large])()
        assert pid != here and same[0] is large
        results = in_parallel(lambda n: (n * n, os.getpid()), range(7))
        assert [square for square, _ in results] == [n * n for n in range(7)]
        assert len({pid for _, pid in results}) == 3
        assert Task(os.getpid, may_fork=False)() == here

        # A fork that is killed, or whose result cannot be sent, costs only time.
        assert Task(lambda: here if os.getpid() == here else os.kill(os.getpid(), 9))() == here
        assert Task(lambda: [b"x" * 10**6, os.getpid(), lambda: 0])()[1] == here
        try:
            Task(lambda: 1 / 0)()
        except ZeroDivisionError:
            pass
        else:
            raise AssertionError

        del os.memfd_create
        assert Task(os.getpid)() != here

        # A task that nobody waits for is stopped.
        Task(lambda: time.sleep(600))
        assert not open(f"/proc/self/task/{here}/children").read()

        waiting = threading.Event()
        threading.Thread(target=waiting.wait, daemon=True).start()
        assert Task(os.getpid)() == here
    """)


COUNTING = """
    import gradpath, json
    forks, redone, collect = [], [], parallel.Task._collect

    def counted(task, *child):
        collect(task, *child)
        (forks if task._results else redone).append(1)

    parallel.Task._collect = counted
    gradpath.run(fresh=True)
    print(json.dumps([len(forks), len(redone)]))
"""


def stored(folder, run):
    tables = {
        "letters": "student, subject, text",
        "findings": "student, position, text, evidence, reason",
        "forecasts": "student, probabilities",
        "notes": "student, name, content",
        "artifacts": "name, content",
        "receipts": "content",
    }
    db = sqlite3.connect(folder / "gradpath.db")
    found = {
        table: sorted(db.execute(f"SELECT {columns} FROM {table} WHERE run = ?", [run]))
        for table, columns in tables.items()
    }
    found["runs"] = [
        list(map(json.loads, row))
        for row in db.execute("SELECT summary, versions FROM runs WHERE id = ?", [run])
    ]
    db.close()
    return found


def test_one_core_and_many_store_the_same_run(office):
    small_batches = """
    import gradpath.stage_writer
    gradpath.stage_writer._WORTH_A_BATCH = 20
    """
    folder = years.set_up(office, model={"classifier": "auto"}).folder
    assert json.loads(python(COUNTING, cores=1)) == [0, 0]
    alone = stored(folder, 1)
    forks, redone = json.loads(python(small_batches + COUNTING))
    stages = len(alone["runs"][0][0]["stages"])
    # Each stage is tested and trained elsewhere, and so are the report's sections and the batches.
    assert stages > 1 and forks > 3 * stages and not redone
    assert alone["letters"] and stored(folder, 2) == alone


def test_a_third_partys_plugins_stay_in_the_process(office):
    office.plugin(
        textwrap.dedent("""
        import os, gradpath
        from sklearn.dummy import DummyClassifier

        def note():
            print(os.getpid(), file=open("processes.txt", "a"))

        class Model(DummyClassifier):
            def fit(self, X, y):
                note()
                return super().fit(X, y)

        class Analysis:
            def analyze(self, run):
                note()
                return gradpath.Analysed("Mine")

        @gradpath.hookimpl
        def gradpath_classifiers():
            return {"mine": Model}

        @gradpath.hookimpl
        def gradpath_analyses():
            return {"mine": Analysis}
        """)
    )
    pid = python("import gradpath; gradpath.run(classifier='auto'); print(os.getpid())")
    processes = (office.folder / "processes.txt").read_text().split()
    assert len(processes) > 3 and set(processes) == {pid.strip()}
