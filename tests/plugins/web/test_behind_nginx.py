"""The pages behind a real nginx, with TLS, by the very lines of the docs."""

import html
import re
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.parse import urljoin

import pytest

from post_office import free_port

requests, trustme = pytest.importorskip("requests"), pytest.importorskip("trustme")
pytest.importorskip("flask")
NGINX = shutil.which("nginx") or shutil.which("nginx", path="/usr/sbin")
pytestmark = pytest.mark.skipif(not NGINX, reason="nginx is not installed")
PASSWORD = "a long enough password"
DOCS = (Path(__file__).parents[3] / "docs/pages.md").read_text(encoding="utf-8")
(LOCATIONS,) = re.findall(r"(?s)```nginx\n(.*?)```", DOCS)
(PROXY_OPTIONS,) = re.findall(r"gradpath serve --public-url \S+ (.*)", DOCS)
OPERATIONS = (Path(__file__).parents[3] / "docs/operations.md").read_text(encoding="utf-8")
CONFIGURATION = """
daemon off; master_process off; pid nginx.pid; error_log stderr;
user root root;  # One process keeps its user. Some builds name a default group that is missing.
events {{}}
http {{
    access_log off;
    client_body_temp_path .; proxy_temp_path .; fastcgi_temp_path .;
    uwsgi_temp_path .; scgi_temp_path .;
    server {{
        listen 127.0.0.1:{port} ssl;
        ssl_certificate server.pem; ssl_certificate_key server.pem;
        {locations}
    }}
    # The campus login, which knows a browser by its cookie. It gives a guest no id.
    server {{
        listen 127.0.0.1:{login};
        if ($cookie_campus = "") {{ return 401; }}
        set $id $cookie_campus;
        if ($id = guest) {{ set $id ""; }}
        add_header Remote-User $id;
        return 200;
    }}
}}
"""


@contextmanager
def running(command, port, log=subprocess.DEVNULL):
    with subprocess.Popen(command, stdout=log) as process:
        try:
            while process.poll() is None:
                with (
                    suppress(ConnectionRefusedError),
                    socket.create_connection(("127.0.0.1", port)),
                ):
                    break
                time.sleep(0.05)
            assert process.poll() is None
            yield
        finally:
            process.terminate()


@pytest.fixture(params=["", "/"], ids=["prefix kept", "prefix stripped"])
def url(request, office, cli, monkeypatch):
    office.run()
    monkeypatch.setenv("GRADPATH_ADVISER_PASSWORD", PASSWORD)
    cli("advisers", "add", "head")
    authority, port, upstream = trustme.CA(), free_port(), free_port()
    authority.cert_pem.write_to_path("ca.pem")
    authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path("server.pem")
    login = free_port()
    locations = LOCATIONS.replace(":8000", f":{upstream}{request.param}", 1)
    locations = locations.replace(":8000", f":{upstream}").replace(":9000", f":{login}")
    office.write("nginx.conf", CONFIGURATION.format(port=port, login=login, locations=locations))
    url = f"https://127.0.0.1:{port}/careers"
    serve = [sys.executable, "-m", "gradpath", "serve", "--port", str(upstream)]
    serve += ["--public-url", url, *PROXY_OPTIONS.split()]
    proxy = [NGINX, "-e", "stderr", "-p", str(office.folder), "-c", "nginx.conf"]
    with running(serve, upstream), running(proxy, port):
        yield url


def browser(user, url):
    """A session that fails if it is ever sent outside the public URL."""

    def stay_inside(response, **_):
        if response.is_redirect:
            assert urljoin(response.url, response.headers["Location"]).startswith(f"{url}/")

    session = requests.Session()
    session.trust_env, session.verify = False, "ca.pem"
    session.cookies.set("campus", user)
    session.hooks["response"].append(stay_inside)
    return session


def submit(session, page, form=-1, files=None, **fields):
    attributes, body = re.findall(r"(?s)<form(.*?)>(.*?)</form>", page.text)[form]
    fields_given = re.findall(r'type="hidden" name="(\w+)" value="(.*?)"', body)
    hidden = {name: html.unescape(value) for name, value in fields_given}
    action = "".join(re.findall(r'action="(.*?)"', attributes))
    return session.post(urljoin(page.url, action), data=hidden | fields, files=files)


def test_from_an_advisers_approval_to_the_student(url):
    adviser = browser("staff", url)
    login = adviser.get(f"{url}/advisers")
    assert login.url == f"{url}/login/adviser"
    home = submit(adviser, login, name="head", secret=PASSWORD)
    assert home.url == f"{url}/advisers/"
    ours = [cookie for cookie in adviser.cookies if cookie.name != "campus"]
    assert [(cookie.path, cookie.secure) for cookie in ours] == [("/careers", True)]
    for page in (
        home,
        adviser.get(f"{url}/advisers/outreach"),
        adviser.get(f"{url}/login/student"),
    ):
        links = [
            urljoin(page.url, link) for link in re.findall(r'href="(?!mailto)(.*?)"', page.text)
        ]
        assert all(link.startswith(f"{url}/") for link in links)
        assert {adviser.get(link).status_code for link in links[:5]} == {200}
    letter = submit(adviser, adviser.get(f"{url}/advisers/letter?id=0401"), action="approve")
    assert letter.url == f"{url}/advisers/letter?adviser=&id=0401&done=approve"
    assert "status approved" in letter.text

    assert "Student K400" in browser("0401", url).get(url).text
    other = browser("0402", url)
    claims = [{"auth": ("0401", "anything")}]
    claims += [
        {"headers": {name: "0401"}} for name in ("X-Remote-User", "X_Remote_User", "Remote-User")
    ]
    for claim in claims:
        for visitor, status in (
            (other, 200),
            (browser("guest", url), 200),
            (browser("", url), 401),
        ):
            page = visitor.get(f"{url}/", **claim)
            assert page.status_code == status and "Student K400" not in page.text
    assert other.get(f"{url}/advisers/").url == f"{url}/login/adviser"
    assert submit(adviser, letter, form=0).url == f"{url}/login/adviser"
    assert adviser.get(f"{url}/advisers/").url == f"{url}/login/adviser"


def test_every_location_that_leads_to_the_pages_sets_the_header():
    ours = [block for block in LOCATIONS.split("location ") if ":8000" in block]
    assert ours and all("proxy_set_header X-Remote-User " in block for block in ours)


def test_the_services_lines_lead_to_a_first_account_and_take_a_large_upload(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    authority, port, upstream = trustme.CA(), free_port(), free_port()
    authority.cert_pem.write_to_path("ca.pem")
    authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path("server.pem")
    (server,) = re.findall(r"(?s)```nginx\n(.*?)```", OPERATIONS)
    server = re.sub(r"/etc/ssl/[^;]*", "server.pem", server).replace(":8000", f":{upstream}")
    server = server.replace("443", f"127.0.0.1:{port}", 1)
    Path("nginx.conf").write_text(f"{CONFIGURATION.partition('server {')[0].format()}{server}}}")
    url = f"https://127.0.0.1:{port}"
    (command,) = re.findall(r"ExecStart=\S+ (.*)", OPERATIONS)
    serve = [sys.executable, "-m", "gradpath", *re.sub(r"https://\S+", url, command).split()]
    serve += ["--port", str(upstream), "--study", "office/study.toml"]
    proxy = [NGINX, "-e", "stderr", "-p", str(tmp_path), "-c", "nginx.conf"]
    Path("office").mkdir()
    with Path("journal").open("w") as log, running(serve, upstream, log), running(proxy, port):
        head = browser("", url)
        assert head.get(f"{url}/office/").url.startswith(f"{url}/login/adviser")
        first = head.get(Path("journal").read_text().split()[-1])
        assert submit(head, first, name="head", secret=PASSWORD, **{"secret-again": PASSWORD}).ok
        # It is gradpath that refuses this file, for its name, and not nginx for its size.
        large = {"files": ("notes.txt", b"x" * 2_000_000)}
        refusal = submit(head, head.get(f"{url}/office/files"), files=large)
        assert refusal.status_code == 400 and "notes.txt" in refusal.text


@pytest.mark.skipif(not shutil.which("systemd-analyze"), reason="systemd is not installed")
def test_systemd_finds_no_fault_in_the_unit(tmp_path):
    (unit,) = re.findall(r"(?s)```ini\n(.*?)```", OPERATIONS)
    path = tmp_path / "gradpath.service"
    path.write_text(unit.replace("/opt/gradpath/bin/gradpath", sys.executable))
    verified = subprocess.run(["systemd-analyze", "verify", path], capture_output=True, text=True)
    assert verified.returncode == 0 and path.name not in verified.stderr
