"""An office whose files are in Portuguese or Indonesian meets no English, from upload to report.

Every word that it is shown must come from its language's pack or from its own simulated files.
"""

# ruff: noqa: F811  (pytest finds the imported fixtures by name)

import html
import io
import re

import openpyxl
import pytest

import careers
from first_year import manager  # noqa: F401  (a fixture)
from stray_words import InView, stray_words, words_in, words_of_language
from workplace import submit

WORDS = {
    "id": ("Matrícula", "NIM"), "name": ("Nome", "Nama"), "email": ("E-mail", "Email"),
    "cohort": ("Ano de conclusão", "Tahun Lulus"), "major": ("Curso", "Program Studi"),
    "maths": ("Nota de matemática", "Nilai matematika"), "internship": ("Estágio", "Magang"),
    "research": ("Iniciação científica", "Penelitian"), "status": ("Situação", "Status"),
    "job": ("Cargo", "Jabatan"), "employer": ("Empresa", "Nama Perusahaan"),
    "pay": ("Salário mensal (R$)", "Gaji per bulan (Rp)"), "yes": ("sim", "ya"),
    "no": ("não", "tidak"), "working": ("Trabalhando", "Bekerja"),
    "studying": ("Estudando", "Melanjutkan studi"), "seeking": ("Desempregado", "Mencari kerja"),
    "Law": ("Direito", "Hukum"), "Physics": ("Física", "Fisika"),
    "Solicitor": ("Advogado", "Pengacara"), "Paralegal": ("Contador", "Akuntan"),
    "Policy Analyst": ("Vendedor", "Wartawan"),
    "Data Analyst": ("Analista de Dados", "Analis Data"),
    "Lab Technician": ("Professor", "Guru"), "Patent Examiner": ("Engenheiro", "Insinyur"),
    "Sample Chambers": ("Exemplo Azul", "Contoh Biru"),
    "Sample Labs": ("Exemplo Sul", "Contoh Jaya"),
    "Example Council": ("Exemplo Norte", "Contoh Utara"), "Title": ("Vaga", "Judul"),
    "Example Optics": ("Exemplo Verde", "Contoh Hijau"), "Type": ("Tipo", "Jenis"),
    "Employer": ("Empresa", "Perusahaan"), "Deadline": ("Prazo", "Batas waktu"),
    "Job": ("Emprego", "Pekerjaan"), "URL": ("Link", "Tautan"),
    "pupil": ("Fulano Tal", "Fulan Anu"),
    "students.csv": ("alunos.csv", "mahasiswa.csv"), "openings.csv": ("vagas.csv", "lowongan.csv"),
}  # fmt: skip
COLUMNS = "id name email cohort major maths internship research status job employer pay"
OFFICE = ["", "files", "answers", "settings", "rules", "careers", "letters", "send", "accounts"]
STUDENT = ["", "paths", "openings", "goal", "meeting", "record", "stop", "missing"]


def exports(place):
    words = {english: both[place] for english, both in WORDS.items()}
    people = careers.simulated_careers(current=30)
    people["cohort"] = [2024, 2025, 2026] * (careers.GRADUATES // 3) + [2027] * 30
    people["name"], people["email"] = words["pupil"], people.id + "@example.edu"
    openings = careers.simulated_openings().query("Type == 'Job'").drop(columns="Programmes")
    return {
        words[name]: table.replace(words).rename(columns=words).to_csv(index=False).encode()
        for name, table in {
            "students.csv": people[COLUMNS.split()],
            "openings.csv": openings,
        }.items()
    }


def set_up(manager, files):
    """Yield each page from the upload to the last question, taking every proposal."""
    yield from [manager.read(), manager.read("files"), manager.upload(files)]
    while "<legend" in (page := manager.read("questions")):
        yield page
        answers = re.findall(r'name="(answer-\w+)" value="([^"]*)" checked', page)
        answers += re.findall(r'(?s)<select name="(answer-\w+)".*?value="([^"]*)" selected', page)
        assert answers, InView(page).text
        manager.post("questions", **dict(answers))
    yield page


def mailing(manager):
    """Yield each page from the writing of the letters to their sending."""
    yield from [manager.post("letters"), *map(manager.read, OFFICE)]
    for page in ("careers", "answers"):
        for query in re.findall(r'href="(\?(?:programme|topic)=[^"]*)"', manager.read(page))[:6]:
            yield (inner := manager.read(page + query))
            yield from (manager.read(page + q) for q in re.findall(r'"(\?path=.*?)"', inner)[:1])
    client = manager.client
    listed = client.get("/advisers/students").text
    for page in ("", "students", "outreach", "approve"):
        yield client.get(f"/advisers/{page}").text
    for query in re.findall(r'/advisers/letter(\?[^"]*)"', listed)[:6]:
        for page in ("letter", "edit", "evidence"):
            yield client.get(f"/advisers/{page}{html.unescape(query)}").text
    assert submit(client, "/advisers/approve", action="approve").status_code == 303
    yield manager.post("send", action="test", address="teste@example.edu")
    yield manager.post("send", action="send")


def students_pages(manager):
    student = manager.site.ledger().run.letters()[0].student
    client, passcodes = (
        manager.app.test_client(),
        manager.site.credentials.issue_passcodes([student]),
    )
    yield from (client.get(page).text for page in ("/login/student", "/link"))
    assert submit(client, "/login/student", name=student, secret=passcodes[student]).location
    yield from (client.get(f"/{page}").text for page in STUDENT)


def reports(manager):
    """Yield the text of each form of the report, and of the page that hands it over."""
    for name in ("office-report.html", "office-report.xlsx", "public-report.html"):
        yield InView(manager.post("reports", file=name)).text
        content = manager.client.get(f"/office/download?file={name}").data
        if name.endswith("html"):
            yield InView(content.decode()).text
        else:
            sheets = openpyxl.load_workbook(io.BytesIO(content))
            yield " ".join(str(cell or "") for one in sheets for row in one.values for cell in row)


@pytest.mark.parametrize(("place", "code"), [(0, "pt"), (1, "id")])
def test_every_word_is_the_languages_or_the_offices(post, manager, cli, place, code):
    files = exports(place)
    manager.client.environ_base["HTTP_ACCEPT_LANGUAGE"] = code  # There is no study yet to go by.
    pages = list(set_up(manager, files))
    assert manager.site.loaded.settings.study.language == code
    send = {"host": "127.0.0.1", "port": post.port, "user": "office", "ca_file": "../ca.pem"}
    settings = {"model.classifier": "logistic", "contact": "a@example.edu"}
    settings["public_url"] = "http://localhost"
    for key, value in (settings | {f"letters.send.{k}": v for k, v in send.items()}).items():
        cli("study", "set", key, value)
    pages += [*mailing(manager), *students_pages(manager)]
    texts = [*(InView(page).text for page in pages), *reports(manager), *post.mailbox.texts()]
    texts += [message["Subject"] for message in post.mailbox.messages()]

    said = {row["template"] for row in manager.site.ledger().run.rows("findings") if row["text"]}
    assert said >= {f"findings/{name}.txt" for name in ("forecast", "path", "step", "opportunity")}
    assert any(["R$ 3", "Rp3"][place] in text for text in post.mailbox.texts())
    assert len(post.mailbox.received) == 3 + 30
    cells = b" ".join(files.values()).decode().replace(",", " ")
    known = words_of_language(code) | words_in(" ".join([cells, *files, "Dana"]))
    assert not (strays := stray_words(texts, known)), str(strays)


def test_saving_a_name_as_it_was_translated_renames_nothing(manager):
    manager.upload(exports(0))
    named = {"name": "Orientação profissional", "contact": "a@example.edu", "language": "pt"}
    assert 'value="Orientação profissional"' in manager.read("settings")
    manager.post("settings", **named)
    page = "careers?path=further+study"
    assert 'value="continuar os estudos"' in manager.read(page)
    manager.post(page, name="continuar os estudos", use="keep")
    settings = manager.site.loaded.settings
    assert (settings.study.name, settings.study.contact) == ("Career guidance", "a@example.edu")
    assert not settings.careers.names
