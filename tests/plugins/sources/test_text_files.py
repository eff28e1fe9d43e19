import pandas as pd
import pyreadstat
import pytest

import gradpath
from gradpath.helpers import inspect_table
from gradpath_plugins.sources.files import delimited

HEADER = "id,name,year,status\n"
WHOLE = "S1,Al,2024,working\n"
PADDED = "S2,Bo,2027,\n"
SHORT = "S3,Cy,2027\n"


@pytest.fixture
def read(tmp_path, monkeypatch):
    monkeypatch.setattr(delimited, "BLOCK_CHARACTERS", 2**12)

    def read_saved(content, name="t.csv", **keys):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return inspect_table(tmp_path / name, **keys)

    return read_saved


@pytest.mark.parametrize("rows", [2, 3_000])
@pytest.mark.parametrize("end", ["S9", "S9,D", "S9,Di,", "S9,Di,2024", 'S9,"Di, E'])
def test_a_file_cut_off_inside_a_row_is_refused(read, rows, end):
    with pytest.raises(gradpath.GradpathError, match=f"line {rows + 2}: .*cut off"):
        read(HEADER + WHOLE * rows + end)


def test_a_file_cut_off_inside_a_character_is_refused(read):
    with pytest.raises(gradpath.GradpathError, match=r"line 3: .*cut off"):
        read(f"{HEADER}{WHOLE}S9,José".encode()[:-1], encoding="utf-8")


@pytest.mark.parametrize("after", [0, 3_000])
def test_a_short_row_is_refused_where_other_rows_write_their_empty_cells(read, after):
    with pytest.raises(gradpath.GradpathError, match="line 1002: this row has only 3 of the"):
        read(HEADER + (WHOLE + PADDED) * 500 + SHORT + WHOLE * after)


@pytest.mark.parametrize(
    ("body", "last", "doubted"),
    [
        ((WHOLE + SHORT) * 3, "S3", None),
        (WHOLE * 600 + SHORT * 3_000, "S3", None),
        (PADDED * 30 + SHORT * 20, "S3", None),
        ((WHOLE + SHORT) * 3 + "S9,Di,2027", "S9", 8),
        (WHOLE * 3 + SHORT, "S3", 5),
        (PADDED * 20 + "Juniors\n" + PADDED, "S2", 22),
        (WHOLE + PADDED.strip(), "S2", None),
        (PADDED * 20 + "Total,20\nPage 1 of 1", "S2", None),
    ],
    ids=["habit", "long", "roster added", "no break", "rare", "heading", "whole", "footer"],
)
def test_other_short_rows_end_in_gaps(read, body, last, doubted):
    table = read(HEADER + body)
    assert table.text.iloc[-1, [0, 2, 3]].tolist() == [last, "2027", ""]
    lines = [remark.rpartition(" ")[2] for remark in table.account.remarks]
    assert lines == ([f"{doubted}."] if doubted else [])


def test_spare_separators_in_the_header_make_no_row_short(read):
    assert read("id,name,,\nS1,Al\nS2,Bo").text.name.tolist() == ["Al", "Bo"]


@pytest.mark.parametrize(
    "foot",
    ["Total general,,7", "Promedio:,,3", "Média,,3", "JUMLAH,,7", "Fonte:SIGA", "Sumber", "注1"],
)
def test_totals_and_footers_in_each_packs_language(read, foot):
    table = read(f"course,code,fee\n,-,Rp\nLaw,L,3\nMedia,M,4\n{foot}\n")
    assert table.typed.values.tolist() == [["Law", "L", 3], ["Media", "M", 4]]


PAGE = """<html><head><meta charset="{}"><style>td {{ color: red }}</style></head><body>
<table><tr><td>Graduates</td></tr></table>
<TABLE><tr><th colspan=3>Class of 2024<tr><th>major<th>id<th>employer
<tr><td rowspan="2">Diseño</td><td>007</td><td><b>Peña</b> &amp;<br>Muñoz</td></tr>
<tr><td>008</td><td>&nbsp;</td></tr></TABLE><p>Printed today</p></body></html>"""
TABBED = "major\tid\temployer\nDiseño\t007\tPeña & Muñoz\nDiseño\t008\t\n"


@pytest.mark.parametrize("encoding", ["utf-8", "windows-1252", "utf-16"])
@pytest.mark.parametrize("content", [PAGE, TABBED], ids=["page", "tabbed"])
def test_text_or_a_web_page_saved_as_xls(read, content, encoding):
    assert read(content.format(encoding).encode(encoding), "t.xls").text.to_dict("list") == {
        "major": ["Diseño", "Diseño"], "id": ["007", "008"], "employer": ["Peña & Muñoz", ""],
    }  # fmt: skip


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (PAGE[:-60], "HTML.*cut off"),
        (PAGE * 2, "HTML or XML with 2 tables.*save it as xlsx"),
        ("<html><p>Please sign in</p></html>", "no tables"),
        ('<?xml version="1.0"?><Workbook><Table/></Workbook>', "2003 XML.*save it as xlsx"),
        ("MIME-Version: 1.0\n\n" + PAGE, "MHTML.*save it as xlsx"),
    ],
    ids=["cut", "two", "none", "xml", "mhtml"],
)
def test_other_markup_saved_as_xls_is_named(read, content, message):
    with pytest.raises(gradpath.GradpathError, match=message):
        read(content, "t.xls")


def test_an_spss_file_in_another_encoding_than_it_declares(read, tmp_path):
    pyreadstat.write_sav(pd.DataFrame({"name": ["Mu?oz"], "n": 1}), tmp_path / "t.sav")
    content = (tmp_path / "t.sav").read_bytes().replace(b"Mu?oz", "Muñoz".encode("latin-1"))
    for wrong in (None, "utf-8", "no such"):
        with pytest.raises(gradpath.GradpathError, match=r"in the encoding .* --encoding cp1252"):
            read(content, "t.sav", encoding=wrong)
    for right in ("latin-1", "cp1252"):
        assert read(content, "t.sav", encoding=right).text.name.tolist() == ["Muñoz"]


def test_a_column_with_no_header_is_kept_though_its_first_value_comes_late(tmp_path):
    rows = ["S1,Al,\n"] * 20_000
    (tmp_path / "t.csv").write_text("".join(["id,name,\n", *rows, "S2,Bo,late\n", *rows]))
    assert inspect_table(tmp_path / "t.csv").text["column 3"].max() == "late"
