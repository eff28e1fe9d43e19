"""Progress on a real pseudo-terminal, and in the file that the browser's jobs read."""

import json
import os
import re
import subprocess
import sys
from contextlib import suppress

import pytest

from gradpath import progress

pty = pytest.importorskip("pty")

# `drawn()` waits until the line has been drawn anew, so that no test depends on speed.
START = """
import os, sys, threading, time
from gradpath import status_line
from gradpath.progress import _progress, begin_phase, doing, track
status_line._QUIET_SECONDS, status_line._SECONDS_BETWEEN_DRAWINGS = 0, 0.001

def drawn():
    line, seen = _progress.line, threading.Event()
    line._text = lambda: (seen.set(), _progress.text())[1]
    seen.wait()
    with line.lock:
        pass
"""


def at_a_terminal(script, stdout=None, answer=""):
    """Everything that a script sent to its terminal, and what it wrote to a piped `stdout`."""
    ours, theirs = pty.openpty()
    with subprocess.Popen(
        [sys.executable, "-c", START + script],
        stdin=theirs, stdout=stdout or theirs, stderr=theirs, env=os.environ | {"TERM": "xterm"},
    ) as process:  # fmt: skip
        os.close(theirs)
        sent = b""
        with suppress(OSError):  # Linux reports the terminal's closing as an error.
            while block := os.read(ours, 4096):
                sent += block
                if answer and sent.endswith(b"? "):
                    os.write(ours, answer.encode())
        os.close(ours)
        piped = process.stdout.read().decode() if stdout else ""
    assert process.returncode == 0, sent.decode()
    return sent.decode(), piped


def screen(sent):
    """The lines that a terminal is left with."""
    lines = []
    for line in sent.split("\r\n"):
        shown = ""
        for part in line.split("\r"):
            shown = part + shown[len(part) :]
        lines.append(shown.rstrip())
    return lines


def test_the_line_counts_and_leaves_no_trace_among_what_is_printed():
    sent, _ = at_a_terminal("""
with doing(""):
    drawn()
    begin_phase("writing")
    for number in track(range(3), "Sending", time_left=True):
        drawn()
        print(number, file=sys.stderr if number else sys.stdout)
assert threading.active_count() == 1 and sys.stdout is sys.__stdout__
""")
    assert "Working" in sent
    assert re.search(r"\d:\d\d Wording each letter: Sending, 2 of 3 done, \d:\d\d left", sent)
    assert screen(sent) == ["0", "1", "2", ""]


def test_piped_data_holds_no_progress():
    script = 'for number in track(range(2), "Counting"): drawn(); print(number)'
    sent, piped = at_a_terminal(script, stdout=subprocess.PIPE)
    assert "Counting, 1 of 2 done" in sent and screen(sent) == [""] and piped == "0\n1\n"


@pytest.mark.parametrize("ask", ['input("Which? ")', 'typer.prompt("Which", prompt_suffix="? ")'])
def test_a_prompt_is_never_drawn_over(ask):
    script = f"""
import typer
with doing(""):
    drawn()
    {ask}
    assert _progress.text() == ""
    with doing("Saving"):
        drawn()
"""
    sent, _ = at_a_terminal(script, answer="2\n")
    assert "Saving" in sent and screen(sent) == ["Which? 2", ""]


def test_an_error_that_leaves_a_loop_open_wipes_the_line():
    sent, _ = at_a_terminal("""
loop = track(range(3), "Counting")
try:
    with doing(""):
        next(loop), drawn(), 1 / 0
except ZeroDivisionError:
    print("Error")
""")
    assert "Counting" in sent and screen(sent) == ["Error", ""]


def test_a_forked_child_prints_freely_and_never_draws():
    sent, _ = at_a_terminal("""
import signal, warnings
warnings.simplefilter("ignore")
with doing("Parent"):
    for _ in range(30):
        if (child := os.fork()) == 0:
            signal.alarm(60)
            for _ in track(range(2), "Child"):
                time.sleep(0.003)
                print(end="", file=sys.stderr, flush=True)
            os._exit(threading.active_count() - 1)
        assert os.waitpid(child, 0)[1] == 0
    drawn()
""")
    assert "Parent" in sent and "Child" not in sent and screen(sent) == [""]


def test_a_long_line_is_cut_to_the_terminal():
    sent, _ = at_a_terminal('with doing("就业" * 100): drawn()')
    assert 30 < max(part.count("就") + part.count("业") for part in sent.split("\r")) < 40


def test_init_notes_its_steps_for_the_browser_and_shows_none_in_a_log(cli, tmp_path, monkeypatch):
    notes = []
    monkeypatch.setattr(
        progress, "write_whole", lambda _, data, sync: notes.append(json.loads(data))
    )
    monkeypatch.setenv("GRADPATH_PROGRESS_FILE", "progress.json")
    monkeypatch.chdir(tmp_path)
    for name in ("students", "rooms"):
        (tmp_path / f"{name}.csv").write_text(f"Student ID,{name}\n1,a\n2,b\n")
    assert "\r" not in cli("init", ".").err
    assert {"phase": "opening", "done": 0, "total": 2} in notes
    assert [note["phase"] for note in notes if len(note) == 1] == [
        "opening",
        "recognising",
        "checking",
    ]
