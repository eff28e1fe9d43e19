import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest

import gradpath
from gradpath.helpers import identifier_sign
from gradpath_plugins.mail.smtp.server import Server


def test_only_approved_letters_go_and_only_once_in_a_mailing(post, cli):
    post.students.loc[401:403, "email"] = ["not an address", "twin@example.edu", "Twin@example.edu"]
    post.prepare()
    post.run_and_approve()
    cli("letters", "hold", "0401")
    post.office.write("out.csv", "id,scope\n0405,letters\n")
    post.students = post.students.drop(405)
    post.students.loc[406, "email"] = "moved@example.edu"
    post.prepare(students={"exclude": "out.csv"})
    assert Counter(post.send().values())["to send"] == 53 and not post.mailbox.received
    results = post.send("--yes")
    assert [results[f"040{n}"].split(": ")[-1][:11] for n in range(2, 8)] == [
        "bad address", "address sha", "address sha", "opted out", "has opted o", "address cha",
    ]  # fmt: skip
    assert post.mailbox.received == [f"{n:04d}@example.edu" for n in range(408, 461)]
    post.students.loc[407, "name"] = "Student R407 Jr"
    post.prepare(students={"exclude": "out.csv"})
    post.run_and_approve()
    assert [id for id, result in post.send("--yes").items() if result == "sent"] == ["0407"]
    post.prepare(study={"mailing": "spring"}, students={"exclude": "out.csv"})
    assert "mailing has changed" in cli("letters", "send", status=2).err
    post.run_and_approve("--again")
    assert Counter(post.send("--yes", "--again").values())["sent"] == 54


def test_refusals_and_dropped_connections_do_not_stop_the_rest(post, cli):
    post.prepare()
    post.run_and_approve()
    post.mailbox.at = {
        ("rcpt", "0401@example.edu"): "550 No such user",
        ("data", "0402@example.edu"): "451 Try later",
        ("rcpt", "0405@example.edu"): "452 4.2.2 Mailbox full",
        ("rcpt", "0403@example.edu"): "drop",
        ("data", "0404@example.edu"): "drop",
    }
    results = list(post.send("--yes", status=1).values())
    assert results[:3] == ["refused: 550 No such user", "sent", "sent"]
    assert results[3].startswith("unknown") and results[4] == "refused: 452 4.2.2 Mailbox full"
    assert set(results[5:]) == {"sent"} and "Letters that remain: 3." in post.said
    assert "550 No such user" in cli("letters", "log", "0401").out
    again = post.send("--yes", status=1).values()
    assert [result[:7] for result in again] == ["sent", "unknown", "sent"]
    assert set(Counter(post.mailbox.received).values()) == {1}
    cli("letters", "resolve", "0404", "--resend")
    assert post.send("--yes") == {"0404": "sent"}


def test_nothing_goes_without_trust_a_login_or_confirmed_students(post, cli, monkeypatch):
    post.prepare(ca_file=None)
    post.run_and_approve()
    assert "certificate verify failed" in cli("letters", "send", "--yes", status=2).err
    post.prepare(study={"current": None})
    assert "graduates who did not answer" in cli("letters", "send", "--yes", status=1).err
    post.prepare()
    monkeypatch.setenv("GRADPATH_SMTP_PASSWORD", "wrong")
    assert "535" in cli("letters", "send", "--yes", status=2).err
    assert not post.mailbox.received


def test_plain_text_is_allowed_only_on_this_machine():
    with pytest.raises(ValueError, match="only over TLS"):
        Server("mail.example.edu", security="none")  # Making one connects to nothing.


# Each child is killed at a seeded line of the code that delivers and stores, then the next resumes.
KILLER = """
import contextlib, gc, os, random, signal, sys
from gradpath.cli import main
from gradpath_plugins.mail.delivery import Mailer
with contextlib.suppress(SystemExit):  # Only the plan, so that no child has to load anything.
    main(["letters", "send"])
gc.freeze()
draws = random.Random(0)
for _ in range(20):
    lines, started = draws.randrange(1, 700), False
    if os.fork() == 0:
        def trace(frame, event, argument):
            global lines, started
            started |= frame.f_code.co_name == "_deliver"
            lines -= started and event == "line"
            if lines == 0:
                os.kill(os.getpid(), signal.SIGKILL)
            traced = ("delivery.py", "deliveries.py", "connection.py", "mailed_files.py")
            return trace if frame.f_code.co_filename.endswith(traced) else None
        deliver = Mailer.deliver  # Tracing the plan too would only slow it.
        Mailer.deliver = lambda *arguments: sys.settrace(trace) or deliver(*arguments)
        main(["letters", "send", "--yes"])
    assert os.wait()[1] == signal.SIGKILL
"""


def test_killing_send_delivers_none_twice_and_loses_none_unreported(post):
    post.prepare()
    post.run_and_approve()
    subprocess.run([sys.executable, "-c", KILLER], check=True)
    unknown = {id for id, result in post.send("--yes", status=1).items() if result != "sent"}
    received = Counter(address[:4] for address in post.mailbox.received)
    assert set(received.values()) == {1} and 0 < len(unknown) <= 20
    assert received.keys() | unknown == set(post.students.id[400:])


def test_a_new_mailing_skips_unchanged_letters_unless_asked(post, move_to):
    post.prepare()
    post.run_and_approve()
    post.send("--yes")
    move_to("2027-01-31")
    post.students.loc[400, "name"] += " Jr"
    post.students.loc[401, "email"] = "new@example.edu"
    post.prepare(study={"mailing": "spring"})
    assert not post.office.run().letters()
    post.send("--yes", "--again")
    assert "gradpath run --again" in post.said
    post.office.run(again=True)
    assert Counter(post.statuses().values()) == {"approved": 58, "draft": 2}
    post.cli("letters", "approve", "--all")
    post.mailbox.clear()
    results = post.send("--yes")
    assert post.mailbox.received == ["0401@example.edu"] and "--again" in post.said
    assert results["0402"] == results["0403"] and "earlier mailing" in results["0402"]
    post.send("--yes", "--again")
    assert post.each_arrived_once()


def test_someone_who_opts_out_or_is_held_during_a_sending_gets_nothing(post):
    post.office.write("out.csv", "id\n")
    post.prepare(students={"exclude": "out.csv"})
    post.run_and_approve()

    def meanwhile(stage, address):
        if address == "0401@example.edu":
            post.office.write("out.csv", "id\n0402\n")
        if (stage, address) == ("rcpt", "0403@example.edu"):
            gradpath.Ledger(gradpath.Store(post.office.folder / "gradpath.db")).hold(["0403"])

    post.mailbox.refuse = meanwhile
    post.send("--yes")
    assert post.mailbox.received == [f"{n:04d}@example.edu" for n in [401, *range(404, 461)]]


def test_a_test_sends_a_few_to_the_office_and_records_nothing(post, cli):
    post.prepare()
    run = post.office.run()
    cli("letters", "hold", "0401")
    before = {path: path.read_bytes() for path in Path().iterdir()}
    results = post.send("--test-to", "head@example.edu")
    assert post.mailbox.received == ["head@example.edu"] * 3 and "0401" not in results
    assert post.mailbox.texts() == [run.letter(id).text for id in results]
    assert all(message["Subject"].startswith("[Test]") for message in post.mailbox.messages())
    assert before == {path: path.read_bytes() for path in Path().iterdir()}
    for address, reason in {"0402@Example.edu": "a student's", "": "not a mail address"}.items():
        assert reason in cli("letters", "send", "--yes", "--test-to", address, status=2).err
    assert len(post.mailbox.received) == 3


@pytest.mark.parametrize(
    ("stated", "link"),
    [
        (None, "mailto:careers@example.edu?subject=unsubscribe"),
        ("stop@example.edu", "mailto:stop@example.edu?subject=unsubscribe"),
        ("https://example.edu/stop?" + "a" * 90, "https://example.edu/stop?" + "a" * 90),
    ],
)
def test_each_message_says_how_to_unsubscribe(post, stated, link):
    post.students = post.students[:402]
    post.prepare(unsubscribe=stated, sender="Careers <noreply@example.edu>")
    post.run_and_approve()
    post.send("--yes")
    header = f"\r\nList-Unsubscribe: <{link}>\r\n".encode()
    assert [header in content for content in post.mailbox.contents] == [True, True]


def test_the_rate_is_30_a_minute_unless_the_server_is_this_machine():
    rates = [Server(host).per_minute for host in ("mail.example.edu", "localhost")]
    assert rates == [30, None] and Server("localhost", per_minute=6).per_minute == 6


def test_an_address_may_be_written_with_a_name(post, cli):
    post.students.loc[400:406, "email"] = [
        "Ana Sol <a@example.edu>", "Sol, Bo <b@example.edu>", '"Sol, Cy" <c@example.edu>',
        "<d@example.edu>", "e@example.edu, Eve <f@example.edu>",
        "Twin <twin@example.edu>", "twin@example.edu",
    ]  # fmt: skip
    post.students["tutor"] = "Osei, K <osei@example.edu>"
    post.prepare(
        study={"contact": "Careers, Law <law@example.edu>"},
        sender="Careers, Student Services <careers@example.edu>",
    )
    with (post.office.folder / "study.toml").open("a") as study:
        study.write('[advisers]\nemail = "tutor"\n')
    post.run_and_approve()
    cli("student", "opt-out", "Cy <c@example.edu>")
    results = post.send("--yes")
    assert post.mailbox.received[:4] == [f"{user}@example.edu" for user in ("a", "b", "d", "0408")]
    assert "bad address" in results["0405"] and "shared" in results["0406"]
    message = post.mailbox.messages()[0]
    (sender,) = message["From"].addresses
    assert (sender.display_name, sender.username) == ("Careers, Student Services", "careers")
    assert "mailto:law@example.edu" in message["List-Unsubscribe"]
    assert "osei@example.edu" in post.mailbox.texts()[0]
    assert identifier_sign("Contact", post.students.email[400:404]) == "mail addresses"


def test_a_letter_that_bounced_goes_once_more_to_the_corrected_address(post, cli):
    post.prepare()
    post.run_and_approve()
    post.send("--yes")
    post.mailbox.clear()
    cli("letters", "bounced", "0401", "nobody@example.edu", status=2)
    assert post.statuses()["0401"] == "sent"
    assert "0401: the status is now draft" in cli("letters", "bounced", "0401@example.edu").out
    assert "bounced" in cli("letters", "log", "0401").out
    assert post.send("--yes") == {}
    post.students.loc[post.students.id == "0401", "email"] = "right@example.edu"
    post.prepare()
    post.run_and_approve()
    assert post.send("--yes") == {"0401": "sent"}
    assert "went to" in cli("letters", "bounced", "0401@example.edu", status=2).err
    assert post.send("--yes") == {} and post.mailbox.received == ["right@example.edu"]
