import json
import re
from pathlib import Path

import pytest

import gradpath
from gradpath.store.run_rows import RunRows

pytest.importorskip("flask")
from gradpath_plugins.web.app import Proxy, create_app
from workplace import PASSWORD, hidden_fields, submit


@pytest.fixture
def site(office, cli, monkeypatch):
    office.students.loc[402, ["id", "name"]] = [
        "../<script>?&#{{7*7}}",
        "<script>alert(1)</script>",
    ]
    office.save()
    office.study(students={"group": "major"}, outcome={"salary": "pay", "salary_unit": "euros"})
    office.run()
    monkeypatch.setenv("GRADPATH_ADVISER_PASSWORD", PASSWORD)
    cli("advisers", "add", "head")
    office.codes = {
        row["id"]: row["passcode"] for row in cli("passcodes", "--format", "json").rows()
    }
    office.app = create_app(Path("study.toml"))
    return office


def logged_in(site, name):
    client, role = site.app.test_client(), "adviser" if name == "head" else "student"
    assert (
        submit(
            client, f"/login/{role}", name=name, secret=site.codes.get(name, PASSWORD)
        ).status_code
        == 303
    )
    return client


def test_a_student_sees_the_last_approved_letter_unless_it_is_held(site, cli):
    student, adviser, url = (
        logged_in(site, "0401"),
        logged_in(site, "head"),
        "/advisers/letter?id=0401",
    )
    assert "preparing your letter" in student.get("/").text
    submit(adviser, url, action="approve")
    assert "Dear Student K400" in student.get("/").text and "euros" in student.get("/paths").text
    submit(adviser, url, action="hold", note="A private note")
    assert "Dear" not in student.get("/").text and "A private note" in adviser.get(url).text
    assert submit(adviser, url, action="approve", fingerprint="an older text").status_code == 409
    submit(adviser, url, action="approve")
    site.students.loc[400, "name"] = "Renamed Student K400"
    site.save()
    site.run()
    assert "Dear Student K400" in student.get("/").text
    submit(adviser, url, action="hold")
    assert "Dear" not in student.get("/").text


def test_logins_are_hashed_limited_revocable_and_need_a_token(site, cli):
    stored = Path("gradpath.db").read_bytes()
    assert (
        PASSWORD.encode() not in stored
        and site.codes["0401"].replace("-", "").encode() not in stored
    )
    client = site.app.test_client()
    assert (
        client.post("/login/adviser", data={"name": "head", "secret": PASSWORD}).status_code == 400
    )
    tries = [
        submit(client, "/login/student", name="0402", secret=s).status_code
        for s in [*"abcde", site.codes["0402"]]
    ]
    assert tries == [401] * 5 + [429]
    student, adviser = logged_in(site, "0401"), logged_in(site, "head")
    assert adviser.post("/advisers/letter?id=0401", data={"action": "approve"}).status_code == 400
    cookie = adviser.get_cookie("session").value
    submit(adviser, "/logout", "/advisers/")
    adviser.set_cookie("session", cookie)
    cli("passcodes", "0401")
    assert student.get("/").status_code == adviser.get("/advisers/").status_code == 302
    assert client.get("/login/student", headers={"Host": "elsewhere.example"}).status_code == 400


def test_a_proxys_header_counts_only_from_the_proxy_and_only_for_students(site, cli):
    cli("letters", "approve", "0401")
    client = create_app(Path("study.toml"), proxy=Proxy("X-User", "127.0.0.2")).test_client()

    def get(url, address, user="0401"):
        return client.get(url, headers={"X-User": user}, environ_base={"REMOTE_ADDR": address})

    assert "Dear Student K400" in get("/", "127.0.0.2").text
    assert (
        get("/", "127.0.0.1").status_code
        == get("/advisers/", "127.0.0.2", "head").status_code
        == 302
    )


def test_search_filters_and_paging_with_text_kept_as_text(site, cli):
    cli("letters", "hold", "0460")
    adviser = logged_in(site, "head")

    def links(query):
        page = adviser.get(f"/advisers/students?{query}").text
        assert "<script" not in page
        return re.findall(r'href="(/advisers/letter[^"]*)"', page)

    assert (len(links("")), len(links("start=50")), links("status=held")) == (
        50,
        10,
        ["/advisers/letter?id=0460&amp;adviser=&amp;status=held"],
    )
    page = adviser.get(links("q=ALERT")[0].replace("&amp;", "&")).text
    assert "Dear &lt;script&gt;" in page and "{{7*7}}" in page and "<script" not in page
    assert len(links("support=1")) == adviser.get("/advisers/outreach").text.count("letter?id=") > 0


def test_a_student_who_needs_support_gets_paths_and_openings_but_no_rates(place):
    student = place.first(needs_support=True)
    place.approve(student)
    place.start()
    client = place.client(student)
    page = client.get("/paths").text
    assert (
        "In your letter" in page
        and "<svg" in page
        and "Careers fair" in client.get("/openings").text
    )
    assert "In all" not in page and "Everything else" not in page and "went on to" not in page
    place.write(
        "openings.csv", Path("openings.csv").read_text().replace("Careers fair", "Open day")
    )
    assert "Careers fair" not in client.get("/openings").text


def test_the_paths_page_counts_only_the_programme_that_it_names(place):
    people, student = place.students, place.first(needs_support=False)
    physicists = people.index[people.major == "Physics"]
    people.loc[physicists[:58], "major"], people.loc[physicists[58:116], "major"] = "Music", "Dance"
    people.loc[int(student), "major"] = "Music"
    people.loc[people.status == "studying", "pay"] = 9_000  # A stipend is no full-time pay.
    place.save()
    place.study(outcome={"salary_unit": "kronor a year"})
    place.run()
    place.approve(student)
    place.start()
    client = place.client(student)
    page = client.get("/paths?of=Music").text
    assert "Paths: Music" in page and "What they went on to" not in page
    page = client.get("/paths?of=Law").text
    assert "What they went on to" in page and "earned 9,000" not in page
    assert page.count("About half earned") == 4
    assert "kronor" in client.get("/paths?of=Law&lang=es").text


def test_the_goals_page_says_whether_the_goal_was_matched(place):
    student = place.first(needs_support=False)
    place.approve(student)
    place.start()
    client = place.client(student)
    said = {
        "I want to be a data analyst": "We match your goal to this path: Data Analyst.",
        "seguir estudiando": "We match your goal to this path: further study.",
        "Astronaut": "We could not match this",
        "I don't know yet": "We could not match this",
    }
    for goal, words in said.items():
        submit(client, "/goal", goal=goal)
        assert words in client.get("/goal").text


def test_a_borrowed_path_says_so_and_is_in_no_chart(place):
    student = place.first(needs_support=False)
    place.students.loc[int(student), ["major", "faculty"]] = "Applied Physics", "Science"
    place.save()
    place.run()
    place.approve(student)
    place.start()
    page = place.client(student).get("/paths").text
    assert page.count("This also draws on graduates of related programmes.") == 3
    assert "Paths: Applied Physics" in page and "In numbers" not in page


def test_a_student_sees_their_own_record_in_their_own_language(place):
    place.approve("01200")
    with place.ledger().store.file.writing() as db:
        db.execute("UPDATE students SET language = 'es' WHERE student = '01200'")
        for id, value in [("01200", "quince"), ("01202", "medlar")]:
            db.execute("DELETE FROM stored_notes WHERE student = ?", [id])
            RunRows(notes={id: {"record": json.dumps([["project", value]])}}).insert(db, 1)
    place.start()
    page = place.client("01200").get("/record").text
    assert "quince" in page and "medlar" not in page and "En qué se basó tu carta" in page
    assert "medlar" not in place.client("01202").get("/record").text


def test_pages_answer_while_a_run_is_writing(site):
    adviser = logged_in(site, "head")
    with gradpath.Store(Path("gradpath.db")).file.writing() as db:
        db.execute("INSERT INTO shared_texts VALUES (NULL, 0, zeroblob(20000000))")
        assert adviser.get("/advisers/letter?id=0401").status_code == 200


GIVES_TEMPLATES = """
import gradpath, pathlib
@gradpath.hookimpl
def gradpath_templates():
    return pathlib.Path(__file__).parent / "theirs"
@gradpath.hookimpl
def gradpath_commands(commands):
    pass
"""


@pytest.mark.parametrize("kind", ["", "command", "adviser"])
def test_a_plugins_template_for_a_page_is_used(site, kind):
    site.write("mine.py", GIVES_TEMPLATES)
    site.write("plugin_registry.toml", f'[plugins.mine]\nmodule = "mine.py"\nkind = "{kind}"')
    page = '{% extends "pages/login.html" %}{% block main %}Welcome!{{ super() }}{% endblock %}'
    site.write("theirs/pages/login.html", page)
    text = create_app(Path("study.toml")).test_client().get("/login/student").text
    assert "Welcome!" in text and "<form" in text


def test_an_older_tab_cannot_lift_a_hold_that_it_never_showed(site, cli):
    adviser, url = logged_in(site, "head"), "/advisers/letter?id=0401"

    def open_tab():
        return hidden_fields(adviser.get(url))

    for reason in ("Bereaved", "And abroad"):
        older = open_tab()
        cli("letters", "hold", "0401", "--note", reason, "--by", "tutor")
        refused = adviser.post(url, data=older | {"action": "approve", "note": "Reads well"})
        assert refused.status_code == 409 and "on hold by tutor" in refused.text
        assert reason in refused.text and ">Reads well</textarea>" in refused.text
    assert "Reads well" not in cli("letters", "log").out
    assert adviser.post(url, data=open_tab() | {"action": "approve"}).status_code == 303
    assert site.run().statuses("0401")[0]["status"] == "approved"


def test_an_opt_out_in_the_file_counts_on_the_pages_at_once(site, cli):
    site.write("out.csv", "id\n")
    site.study(students={"exclude": "out.csv"})
    cli("letters", "approve", "--all")
    student, adviser = logged_in(site, "0401"), logged_in(site, "head")
    assert "Student K400" in student.get("/").text
    site.write("out.csv", "id,scope\n0401,letters\n")
    assert all(words in student.get("/").text for words in ("Student K400", "We have stopped"))
    site.write("out.csv", "id,scope\n0401,all\n")
    assert "Student K400" not in student.get("/").text
    assert "has opted out" in adviser.get("/advisers/letter?id=0401").text
    assert "id=0401" in adviser.get("/advisers/students?status=opted+out").text


def test_a_passcode_follows_its_student_to_a_new_id(site, cli):
    # 0402 takes the id of 0401, who has left.
    site.students["email"] = [f"s{number}@example.edu" for number in range(460)]
    site.save()
    site.study(students={"email": "email"})
    site.run()
    site.students.loc[401, "id"], site.students.loc[403, "id"] = "0401", "N-4"
    site.save(site.students.drop(400))
    site.run()
    cli("letters", "approve", "--all")

    def page(name, code):
        client = site.app.test_client()
        submit(client, "/login/student", name=name, secret=site.codes[code])
        return client.get("/").text

    assert "Student L401" in page("0401", "0402") and "Student" not in page("0401", "0401")
    assert "Student N403" in page("N-4", "0404") and "Student N403" in page("0404", "0404")


@pytest.mark.parametrize(
    ("option", "value"),
    [
        ("--proxy-header", "REMOTE_USER"),
        ("--proxy-header", "X-User:"),
        ("--public-url", "www.example.edu/careers"),
        ("--public-url", "https://www.example.edu/careers?x=1"),
    ],
)
def test_serve_refuses_what_could_not_work(site, cli, option, value):
    options = {"--proxy-header": "X-User", "--proxy-address": "127.0.0.1", option: value}
    said = cli("serve", "--port", "0", *(w for pair in options.items() for w in pair), status=2).err
    assert f"{option}: {value!r}" in said
