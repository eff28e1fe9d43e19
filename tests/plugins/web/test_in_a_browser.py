"""The pages as their users meet them: by keyboard, without JavaScript, on a phone and a desktop."""

import datetime
import os
import re
import shutil
import threading
import time
from pathlib import Path
from urllib.parse import quote

import pytest

from gradpath.helpers import RECORD
from gradpath_plugins.office.casework import cases
from gradpath_plugins.office.review.lists import select

pytest.importorskip("flask")
playwright = pytest.importorskip("playwright.sync_api")
from werkzeug.serving import make_server  # noqa: E402

from gradpath_plugins.mail.links import Links, Tokens  # noqa: E402
from gradpath_plugins.web import link_mailer  # noqa: E402
from workplace import MARKUP, OWN, PASSWORD  # noqa: E402

TOOLS = Path(os.environ.get("GRADPATH_TEST_TOOLS", "/usr/local/lib/gradpath-tests"))
AXE, GECKODRIVER = TOOLS / "node_modules/axe-core/axe.min.js", TOOLS / "gecko/bin/geckodriver"
PHONE, DESKTOP = 360, 1280
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium")):
        pytest.skip("Chromium is not installed")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=chromium, args=QUIET)


@pytest.fixture
def url(place):
    """The pages' address. `place.start()` is then a restart of the server."""
    place.start()
    server = make_server("127.0.0.1", 0, lambda *request: place.app(*request), threaded=True)
    threading.Thread(target=server.serve_forever, args=[0.02]).start()
    yield f"http://127.0.0.1:{server.port}"
    server.shutdown()


class Person:
    """Someone at a keyboard."""

    def __init__(self, context, url):
        self.page, self.url = context.new_page(), url

    def go(self, path):
        self.page.goto(self.url + path)
        return self.text

    @property
    def text(self):
        return self.page.inner_text("main")

    def named(self, name):
        """The control with this accessible name, which Tab must be able to reach."""
        roles = ("button", "link", "textbox", "searchbox", "combobox", "checkbox")
        pattern = re.compile(rf"^\s*(\d+ )?{re.escape(name)}(?!\w)")
        found = self.page.locator("summary", has_text=pattern)
        for role in roles:
            found = found.or_(self.page.get_by_role(role, name=pattern))
        return found.and_(self.page.locator(":not([tabindex='-1'])")).first

    def type(self, name, text):
        self.named(name).press("Control+a")
        self.page.keyboard.insert_text(text)

    def press(self, name):
        with self.page.expect_navigation():
            self.named(name).press("Enter")
        return self.text

    def log_in(self, name, secret=PASSWORD):
        self.page.locator("[name=name]").press("Control+a")
        self.page.keyboard.insert_text(name)
        self.page.keyboard.press("Tab")
        self.page.keyboard.insert_text(secret)
        with self.page.expect_navigation():
            self.page.keyboard.press("Enter")
        return self.text


@pytest.fixture(params=[PHONE, DESKTOP], ids=["phone", "desktop"])
def person(request, browser, url):
    size = {"width": request.param, "height": 700}
    with browser.new_context(viewport=size, java_script_enabled=False) as context:
        context.set_default_timeout(20_000)
        yield Person(context, url)


def test_an_adviser_works_through_a_caseload(place, person):
    needy = place.first(needs_support=True)
    person.go(f"/advisers/letter?id={needy}")
    said = person.log_in("own")
    assert "Risk of a poor outcome" in said and "What raises their risk" in said
    assert not re.search(r"log odds|profile: \d|when: True", said)
    assert "from: " in person.press("Raw evidence")
    assert f"Students of {OWN}: 35." in person.go("/")

    person.press("Read a sample")
    assert "1 of " in person.press("Start reading")
    assert "2 of " in person.press("Next") and "1 of " in person.press("Previous")
    said = person.press("Approve and go on")
    assert "Here is the next" in said and "2 of " in said
    person.type("Note", "Ask the tutor")
    assert "Put on hold by own" in person.press("Hold")
    person.press("Back to the list")
    assert "Drafts to approve: 33." in person.press("Approve the whole selection")
    assert "Letters approved: 33." in person.press("Approve these drafts")
    assert select(place.ledger()).counts("status") == {"held": 1, "draft": 35, "approved": 34}

    place.ledger("the student").record("01200", cases.MEETING_REQUEST, "On Tuesday?")
    person.press("Home")
    assert "On Tuesday?" in person.press("Waiting for a reply")
    assert "That is recorded" in person.press("Meeting booked")
    assert place.actions("01200")[-1] == ("own", "meeting booked", "")


def test_an_adviser_searches_and_filters(place, person):
    person.go("/advisers/students")
    assert "1 to 50 of 70" in person.log_in("head") and "51 to 70" in person.press("Next")
    wanted = {
        "zoe": "Zoë Sample", "O’Neill": "Sam O'Neill", "Silva, Hana": "Hana Silva",
        "S01202@example.edu": "Hana Silva", "ALERT": "<script>alert(1)</script>",
    }  # fmt: skip
    for words, name in wanted.items():
        person.type("Name, id", words)
        said = person.press("Search")
        assert name in said and "1 to 1 of 1" in said
    assert "Dear <script>" in person.press("<script>alert") and MARKUP in person.text
    person.press("Students")
    person.type("Name, id", "physics")
    person.named("Filter and sort").press("Enter")
    person.named("Adviser").press("End")
    current = place.students[1200:]
    count = ((current.major == "Physics") & (current.adviser == OWN)).sum()
    assert f"of {count}" in person.press("Apply filters")


def test_an_edit_a_new_run_and_a_restart_lose_nothing(place, person, cli):
    place.approve("01202")
    person.go("/advisers/letter?id=01200")
    person.log_in("head")
    person.press("Edit the letter")
    person.type("Sentence 1", "Dear Zo,")
    person.named("Drop Sentence 2").press("Space")
    assert "Dear Zo," in person.press("Save the edit")
    assert [action for _, action, _ in place.actions("01200")] == ["edit", "edit"]

    place.study(letters={"signature": "Until soon"})
    assert "Changed drafts: 70." in cli("run").out
    person.type("Note", "Reads well")
    assert "The letter’s text" in person.press("Approve and go on")
    assert len(place.actions("01200")) == 2 and "Dear Zo," in person.text
    assert person.page.inner_text("ins").endswith("Until soon")
    assert "Dear Hana" in place.client("01202").get("/").text

    place.start()
    assert "What you typed has been kept" in person.press("Hold")
    person.log_in("head")
    assert len(place.actions("01200")) == 2
    assert "Reads well" in person.press("Hold")
    person.type("Note", "Reads well")
    person.press("Hold")
    assert place.actions("01200")[2:] == [("head", "hold", "Reads well")]


def test_a_second_tab_still_works_after_logging_in_again(place, person):
    other = Person(person.page.context, person.url)
    other.go("/login/adviser")
    person.go("/advisers/letter?id=01200")
    person.log_in("head")
    assert "What needs you" in other.log_in("head")
    person.type("Note", "From the first tab")
    assert "Your note is saved" in person.press("Save note")


def test_a_student_gets_in_despite_typos_and_strangers(place, person):
    code = place.passcode("01200")
    for _ in range(6):
        stranger = place.client()
        token = re.search(r'csrf_token" value="(.*?)"', stranger.get("/login/student").text)[1]
        stranger.post("/login/student", data={"name": "01200", "csrf_token": token})
    person.go("/")
    for typos in (4, 1):
        for _ in range(typos):
            assert "does not match" in person.log_in("1200", "wrong")
        assert person.page.input_value("[name=name]") == "1200"
        said = person.log_in("１２００", code.lower())
        assert "We are preparing your letter" in said and OWN in said
        person.press("Log out")
    assert "Too many tries" in [person.log_in("01200", "wrong") for _ in range(6)][-1]
    assert "preparing" in person.log_in("01200", place.passcode("01200"))
    for path, words in [("/advisers/", "cannot open"), ("/x", "not found"), ("/logout", "problem")]:
        assert words in person.go(path) and "preparing" in person.press("Go to your home page")
    person.press("Log out")
    assert "new passcode" in person.press("No passcode")
    assert "careers@example.edu" in person.page.inner_text("footer")


def test_a_student_acts_on_their_letter(place, person):
    student, tokens = place.first(needs_support=False), Tokens()
    place.approve(student)
    Links(place.ledger()).keep(tokens, student, f"s{student}@example.edu")
    person.go(f"/in/{tokens.log_in}")
    assert "Paths that others took" in person.press("Continue")

    assert "In your letter" in person.press("Paths")
    tables = person.page.locator("table").all()
    for table in tables:
        *parts, total = (
            int(n.replace(",", "")) for n in table.locator("td.number").all_inner_texts()
        )
        assert sum(parts) == total and min(parts) >= 10
    person.named("Explore another programme").press("Home")
    said = person.press("Show")
    assert tables and "Solicitor" in said and "Data Analyst" in said
    assert "goal is saved" in person.press("Make this my goal")
    person.type("What do you hope to do?", "Patent Examiner")
    person.press("Save my goal")
    assert place.ledger().goal(student) == "Patent Examiner"

    person.press("Openings")
    links = [link.get_attribute("href") for link in person.page.locator("main h2 a").all()]
    assert links and all(int(link.split("/")[-2]) % 4 != 3 for link in links)
    person.press("Your record")
    person.type("Tell us what it should say", "My mark is 71")
    assert "We will check" in person.press("Report a mistake")
    person.press("Meet us")
    assert "no need to ask again" in person.press("Send my request")
    assert len(cases.open_requests(place.ledger(), student)) == 2
    person.press("Stop letters")
    assert "We have stopped" in person.press("Stop my letters")
    assert place.status(student) == "opted out"

    person.press("Your letter")
    person.press("Log out")
    person.page.go_back()
    assert "Passcode" in person.text and "stopped" not in person.text


@pytest.fixture
def arrive(place, browser, url):
    """Opens a phone's browser for an adviser, a student or a stranger, at a page."""
    contexts = []

    def arrive(name=None, path="/", locale="en-GB"):
        size = {"width": PHONE, "height": 700}
        context = browser.new_context(viewport=size, java_script_enabled=False, locale=locale)
        context.set_default_timeout(20_000)
        contexts.append(context)
        person = Person(context, url)
        person.go(path)
        if name:
            person.log_in(name, PASSWORD if name in ("head", "own") else place.passcode(name))
        return person

    yield arrive
    for context in contexts:
        context.close()


def test_letters_that_were_rewritten_after_they_were_read_are_not_approved(place, arrive):
    reader, confirmer = arrive("own", "/advisers/"), arrive("own", "/advisers/approve")
    reader.press("Read a sample")
    reader.press("Start reading")
    place.reword("Until soon")
    reader.press("Back to the list")
    changed = "Drafts rewritten: 35."
    assert changed in reader.press("Approve the whole selection")
    assert changed in confirmer.press("Approve these drafts")
    confirmer.page.reload()
    assert changed in confirmer.text and not confirmer.page.locator("main button").count()
    assert select(place.ledger()).counts("status") == {"draft": 70}
    assert "Until soon" in confirmer.press("Hana Silva")

    reader.press("Read a sample")
    reader.press("Approve the whole selection")
    place.ledger().edit("01200", place.ledger().status("01200")["fingerprint"], {1: "Hi,"})
    assert "The drafts’ texts" in reader.press("Approve these drafts")
    reader.press("Back to the list")
    place.run()  # It rewrites nothing.
    reader.press("Approve the whole selection")
    assert "Letters approved: 35." in reader.press("Approve these drafts")


def test_each_request_stays_open_until_it_is_answered(place, arrive):
    id = place.first(needs_support=False)
    student = arrive(id, "/record")
    student.type("Tell us what it should say", "My mark is 71")
    student.press("Report a mistake")
    student.press("Meet us")
    student.type("Message", "On Tuesday?")
    student.press("Send my request")
    adviser = arrive("own", "/advisers/outreach?case=asked")
    assert "My mark is 71" in adviser.text and "On Tuesday?" in adviser.text
    said = adviser.press("Done")
    assert "My mark is 71" in said and "On Tuesday?" not in said
    said = student.press("Your letter")
    assert "a mistake Waiting for a reply" in said and "for a meeting Done" in said


def test_an_adviser_sees_the_disputed_record_and_the_student_sees_the_reply(place, arrive):
    id, ledger = place.first(needs_support=False), place.ledger("the student")
    cases.report_mistake(ledger, id, "My mark is 71")
    ledger.record(id, cases.MEETING_REQUEST, "On Tuesday?")
    adviser = arrive("own", "/advisers/approve")
    assert "has reported a mistake: 1." in adviser.text
    assert "Letters approved: 34." in adviser.press("Approve these drafts")
    assert place.status(id) == "draft"
    adviser.press("Outreach")
    adviser.press("Reply")
    values = [value for _, value in ledger.run.read(RECORD)[id]]
    assert values and adviser.page.locator(".asking dd:visible").all_inner_texts() == values
    adviser.type("Reply to the student", "So it is. We will mend it.")
    assert "No mail was sent" in adviser.press("Send the reply")
    adviser.type("Reply to the student", "Tuesday at ten, room 4")
    adviser.press("Reply, with a meeting booked")
    adviser.type("Note", "Quince")
    adviser.press("Contacted")
    said = arrive(id).text
    assert "We will mend it." in said and "Tuesday at ten, room 4" in said and "Quince" not in said
    assert not cases.open_requests(ledger, id)


def test_outreach_has_the_commands_list_and_its_reason(place, arrive, cli):
    def listed():
        return {row["id"] for row in cli("outreach", "--format", "json").rows()}

    unusual = place.first(needs_support=False)
    kept = ["id", "name", "email", "adviser", "cohort", "major"]
    place.students.loc[int(unusual), place.students.columns.difference(kept)] = None
    place.save()
    place.run()
    adviser = arrive("head", "/advisers/outreach")
    assert set(adviser.page.locator(".cases h2 .id").all_inner_texts()) == listed()
    assert unusual in listed() and "There is no forecast for this student." in adviser.text

    place.students.loc[:1199, "status"] = (
        place.students.status[:1200].sample(frac=1, random_state=0).array
    )
    place.save()
    place.run()
    reason = cli("outreach").err.strip().splitlines()[-1]
    said = adviser.go("/advisers/outreach")
    assert reason.partition("is marked")[2] in said and "not clearly better" in said
    assert "Nobody matches" not in said
    assert "el modelo no fue" in adviser.go("/advisers/?lang=es")


def test_a_step_from_an_old_tab_is_refused_and_one_by_mistake_can_be_undone(place, arrive):
    id = place.first(needs_support=True)
    adviser = arrive("own", f"/advisers/outreach?q={id}")
    cases.record_step(place.ledger(), id, "meeting booked")
    assert "Outreach: Meeting booked." in adviser.press("Contacted")
    assert "Nobody matches" in adviser.press("Done")
    assert "That step is undone." in adviser.press("Undo “Done”")
    assert cases.case_of(place.ledger(), id).step["action"] == "meeting booked"


@pytest.mark.parametrize("pause", [0, 0.4])
@pytest.mark.parametrize(
    ("path", "button"),
    [("outreach?case=to+contact", "Contacted"), ("letter?id=01202", "Approve and go on")],
)
def test_a_double_click_acts_once_and_on_one_student(place, arrive, path, button, pause):
    adviser = arrive("head", f"/advisers/{path}")
    adviser.page.set_viewport_size({"width": DESKTOP, "height": 1200})
    adviser.press(button)  # Every later page has a message, and so the button in the same place.
    time.sleep(1)
    before, box = len(place.ledger().events()), adviser.named(button).bounding_box()
    for wait in (pause, 0.5):
        adviser.page.mouse.click(box["x"] + 9, box["y"] + 9)
        time.sleep(wait)
    adviser.page.wait_for_selector(".success")
    assert len(place.ledger().events()) == before + 1


def test_what_was_typed_outlasts_a_login_and_is_not_called_saved(place, arrive):
    student, tokens = arrive("01200", "/goal"), Tokens()
    Links(place.ledger()).keep(tokens, "01200", "s01200@example.edu")
    student.type("What do you hope to do?", "Nurse")
    assert "goal is saved" in student.press("Save my goal")
    place.site.sessions = type(place.site.sessions)()
    student.type("What do you hope to do?", "Pilot")
    assert "Pilot" in student.press("Save my goal")
    from_mail = Person(student.page.context, student.url)
    from_mail.go(f"/in/{tokens.log_in}")
    said = from_mail.press("Continue")
    assert "nothing has been saved yet" in said and "goal is saved" not in said
    assert "goal is saved" not in student.go("/goal?done=goal")
    assert place.ledger().goal("01200") == "Nurse"
    assert "goal is saved" in from_mail.press("Continue")
    assert place.ledger().goal("01200") == "Pilot"

    # The next student at that browser is not given the words of the last.
    place.site.sessions = type(place.site.sessions)()
    student.type("What do you hope to do?", "Quince")
    student.press("Save my goal")
    from_mail.go("/login/student")
    assert "preparing your letter" in from_mail.log_in("01202", place.passcode("01202"))


def test_the_goals_page_shows_the_goal_on_file_and_saving_it_erases_nothing(place, arrive):
    place.students.loc[1200, "goal"] = "Lighthouse keeper"
    place.save()
    place.run()
    student = arrive("01200", "/goal")
    assert student.page.input_value("#goal") == "Lighthouse keeper"
    student.press("Save my goal")
    assert place.ledger().goal("01200") is None
    student.press("Paths")
    offers = student.page.locator("button[name=goal]")
    first, count = offers.first.get_attribute("value"), offers.count()
    old = Person(student.page.context, student.url)
    old.go("/goal")
    student.press("Make this my goal")
    student.press("Paths")
    assert offers.count() == count - 1 and offers.first.get_attribute("value") != first
    assert f"it was “Lighthouse keeper”, and is now “{first}”" in old.press("Save my goal")


def test_a_link_that_was_not_sent_is_not_promised_and_ends_no_other(
    post, place, arrive, monkeypatch
):
    send = {"host": "127.0.0.1", "port": post.port, "user": "office", "ca_file": "ca.pem"}
    place.save()
    student, tokens = arrive(), Tokens()
    place.study(study={"public_url": student.url}, letters={"send": send})
    place.start()
    monkeypatch.setattr(link_mailer, "_SECONDS_BETWEEN_TRIALS", 0)
    Links(place.ledger()).keep(tokens, "01200", "s01200@example.edu")

    def ask(name="01200", refused_at=None):
        post.mailbox.refuse = lambda stage, address: stage == refused_at and "550 No"
        student.go("/link")
        student.type("Student id or email", name)
        said = student.press("Email me a link")
        place.site.link_mailer.queue.submit(int).result()
        return said

    assert "no link was sent" in ask(refused_at="mail") == ask("nobody", refused_at="mail")
    assert "your last link still works" in ask(refused_at="data")
    assert place.actions("01200")[-1][1] == "link not sent"
    assert "See your letter" in student.go(f"/in/{tokens.log_in}")
    assert [("No new link was sent" in ask()) for _ in range(3)] == [False, False, True]
    assert [("No new link was sent" in ask("nobody")) for _ in range(4)][2:] == [False, True]
    newest = re.search(r"/in/\S+", post.mailbox.texts()[-1])[0]
    assert len(post.mailbox.received) == 2 and "See your letter" in student.go(newest)


def test_an_approved_letter_and_its_record_stay_on_the_students_page(place, arrive, cli, move_to):
    findings = place.ledger().run.rows("findings")
    named = next(row for row in findings if (row["opening"] or " ")[-1].isdigit())
    id, closes = named["student"], named["opening"][-10:]
    place.approve(id)
    student = arrive(id)
    letter, record = student.page.inner_text(".letter"), student.go("/record")
    assert "Closed" not in letter and "We compared this part" in record

    def is_kept():
        student.go("/")
        return student.page.inner_text(".letter").replace(" Closed", "") == letter

    move_to(str(datetime.date.fromisoformat(closes) + datetime.timedelta(days=1)))
    assert place.status(id) == "out of date" and is_kept()
    assert "Closed" in student.page.locator("li", has_text=named["text"]).inner_text()
    student.press("Stop letters")
    student.press("Stop my letters")
    assert is_kept()
    place.run()
    cli("runs", "prune", "--yes")
    place.write("openings.csv", "A file, that is\nbroken")
    assert is_kept() and "has closed since" in student.text and student.go("/record") == record


def test_the_charts_name_every_large_group_of_workers(place, arrive):
    people, id = place.students, place.first(needs_support=False)
    works = people.employer.notna()
    people.loc[works, "employer"] = [
        ("Corvid Labs", "Northbank")[n % 2] for n in people.index[works]
    ]
    place.save()
    place.run()
    place.approve(id)
    student = arrive(id, "/paths")
    table = student.page.locator("table", has_text="Employer, where we know it").inner_text()
    assert "Corvid Labs" in table and "Northbank" in table and "Everything else" not in table


@pytest.mark.parametrize(("locale", "law"), [("es-MX", "Derecho"), ("zh-CN", "法学")])
def test_the_pages_are_in_the_one_language_of_the_browser(place, arrive, locale, law):
    id = place.first(needs_support=False)
    place.study(translations={locale[:2]: {"Law": law}})
    place.start()
    place.approve(id)
    student = arrive(locale=locale)
    assert student.page.get_attribute("html", "lang") == locale[:2]
    assert "Career guidance" not in student.page.inner_text("header") + student.page.title()
    student.log_in(id, place.passcode(id))
    student.go("/paths?of=Law")
    headings = " ".join(student.page.locator("h1, caption, option:checked").all_inner_texts())
    assert law in headings and headings.count(law) == 2
    assert not re.search(r"(?i)\b(law|job|employer|industry|position|where)\b", headings)
    student.go("/openings")
    kinds = set(student.page.locator("option").all_inner_texts())
    assert len(kinds) > 2 and not kinds & {"All", *(o.kind for o in place.ledger().openings(id))}


def test_an_adviser_on_a_phone_tells_namesakes_apart_and_reads_a_foreign_letter(place, arrive):
    people = place.students
    people.loc[[1200, 1201], ["name", "major"]] = [["Li Wei", "Law"], ["Li Wei", "Physics"]]
    people["language"] = people.id.map({"01200": "Chinese"})
    place.save()
    place.study(students={"language": "language"})
    place.run()
    adviser = arrive("head", "/advisers/students?q=li+wei")
    assert "Law" in adviser.text and "Physics" in adviser.text
    adviser.press("Li Wei")
    for name in ("Approve and go on", "Hold"):
        box = adviser.named(name).bounding_box()
        assert 0 < box["y"] < 700 - box["height"]
    assert adviser.page.get_attribute("article", "lang") == "zh"
    reworded = adviser.page.inner_text(".reworded")
    assert "Apply for" in reworded and not re.search("[\u3400-\u9fff]", reworded)


def test_tab_reaches_every_control_and_begins_with_a_way_past_the_menu(place, person):
    person.go("/advisers/letter?id=01202")
    person.log_in("head")
    controls, reached = person.page.locator("a, button, textarea, summary").filter(visible=True), []
    for _ in range(controls.count()):
        person.page.keyboard.press("Tab")
        reached.append(person.page.locator(":focus").text_content())
    assert reached == controls.all_text_contents() and reached[0] == "Skip to the content"


@pytest.mark.skipif(not AXE.exists(), reason="axe-core is not installed")
@pytest.mark.parametrize(
    ("language", "width"), [("en", DESKTOP), *((code, PHONE) for code in ("es", "zh", "pt", "id"))]
)
def test_axe_finds_no_serious_fault_and_nothing_overflows(place, browser, url, language, width):
    student, needy, tokens = place.first(False), place.first(True), Tokens()
    ledger = place.ledger()
    place.approve(student)
    ledger.hold([needy], "Ask the tutor")
    for asker in (needy, student):
        cases.report_mistake(ledger, asker, "My mark is 71")
        cases.reply(ledger, asker, "So it is.")
        cases.report_mistake(ledger, asker, "And my test")
        ledger.record(asker, cases.MEETING_REQUEST, "On Tuesday?")
    Links(ledger).keep(tokens, student, f"s{student}@example.edu")
    about = f"?id={quote(needy)}"
    pages = {
        None: ["/login/student", "/login/adviser", "/link", f"/in/{tokens.log_in}", "/x"],
        "head": [
            f"/advisers/{page}"
            for page in ("", "students?q=0120", "outreach", "approve", f"letter{about}")
        ] + [f"/advisers/edit{about}", f"/advisers/evidence{about}"],
        student: ["/", "/paths", "/openings", "/record", "/goal", "/meeting?done=meeting", "/stop"],
    }  # fmt: skip
    faults = []
    with browser.new_context(viewport={"width": width, "height": 700}) as context:
        context.add_init_script(path=AXE)
        person = Person(context, url)

        def check():
            assert person.page.get_attribute("html", "lang") == language
            assert person.page.evaluate("document.documentElement.scrollWidth") <= width
            person.page.evaluate("document.querySelectorAll('details').forEach(d => d.open = true)")
            found = person.page.evaluate("axe.run({resultTypes: ['violations']})")["violations"]
            faults.extend(
                (person.page.url, fault["id"], fault["nodes"][0]["html"])
                for fault in found
                if fault["impact"] in ("serious", "critical")
            )

        person.go(f"/login/student?lang={language}")
        person.log_in("x", "wrong")
        check()
        for name, paths in pages.items():
            if name:
                person.go("/login/adviser" if name == "head" else "/login/student")
                person.log_in(name, PASSWORD if name == "head" else place.passcode(name))
            for path in paths:
                person.go(path)
                check()
        person.page.evaluate("document.querySelector('main [name=csrf_token]').value = 'stale'")
        with person.page.expect_navigation():
            person.page.press("main button", "Enter")
        check()
    assert faults == []


def test_back_after_logging_out_shows_nothing_in_firefox(place, url):
    webdriver = pytest.importorskip("selenium.webdriver")
    from selenium.webdriver.support.wait import WebDriverWait

    if not ((firefox := shutil.which("firefox-esr")) and GECKODRIVER.exists()):
        pytest.skip("Firefox or geckodriver is not installed")
    place.approve("01200")
    options = webdriver.FirefoxOptions()
    options.binary_location = firefox
    options.add_argument("-headless")
    options.set_preference("network.dns.disabled", True)  # It then looks for nobody's servers.
    service = webdriver.FirefoxService(str(GECKODRIVER))
    with webdriver.Firefox(options, service) as driver:

        def wait_for(words):
            WebDriverWait(driver, 20, 0.05).until(lambda _: words in driver.page_source)

        driver.get(url)
        driver.find_element("name", "name").send_keys("01200")
        driver.find_element("name", "secret").send_keys(place.passcode("01200"))
        driver.find_element("css selector", "main button").click()
        wait_for("Dear Zoë")
        driver.find_element("link text", "Meet us").click()
        wait_for(OWN)
        driver.find_element("css selector", "header button").click()
        wait_for("Passcode")
        for _ in range(2):
            driver.back()
            assert "Zoë" not in driver.page_source and OWN not in driver.page_source
