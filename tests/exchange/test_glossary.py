import io

import openpyxl
import pytest

from relkg.domain.records import Term
from relkg.domain.schema import load_schema
from relkg.errors import RelkgError
from relkg.exchange.glossary import read_glossary

PLAIN = "name,aliases,type\nZürich Hub,ZH; Hub,Organisation\nAudit log,,\n"
TERMS = (Term("Zürich Hub", "Organisation", ("ZH", "Hub")), Term("Audit log"))


def read(content, name="terms.csv"):
    return read_glossary(name, content.encode() if isinstance(content, str) else content, load_schema(""))


@pytest.mark.parametrize(
    "content",
    [
        PLAIN,
        PLAIN.replace("\n", "\r\n").encode("utf-8-sig"),
        PLAIN.encode("cp1252"),
        f"```\n{PLAIN}```\n",
        'Our terms;;\n\nType;Term;Synonyms\norganization;Zürich Hub;"ZH, Hub"\n;Audit log;\n',
        'name,aliases,type\n"Zürich\nHub","ZH\nHub",Organisation\nAudit log\n',
        "name,aliases,type\nZürich Hub,ZH,\nAudit log,,\nZürich Hub,Hub,Organisation\n",
        "name,aliases,type,concept\nZürich Hub,ZH|Hub,Organisation,A place\nAudit log,,,A record\n",
    ],
)
def test_a_csv_as_people_save_it(content):
    assert read(content) == TERMS


def test_a_workbook():
    book, file = openpyxl.Workbook(), io.BytesIO()
    for line in PLAIN.splitlines():
        book.active.append(line.split(","))
    book.save(file)
    assert read(file.getvalue(), "Terms.XLSX") == TERMS


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("Zeta,Z,Product\n", "no column 'name'"),
        ("name,aliases,type\n", "no terms"),
        (f"{PLAIN}Zeta,,Gadget\n", "Row 4 has the type 'Gadget'"),
        (f"{PLAIN}Zeta,ZH,\n", "Row 4 has 'ZH', which names Zürich Hub too"),
        (f"{PLAIN}Zürich Hub,,Product\n", "Row 4 gives 'Zürich Hub' a second type"),
        (f"{PLAIN},Zed,\n", "Row 4 has aliases but no name"),
    ],
)
def test_a_fault_is_named(content, cause):
    with pytest.raises(RelkgError, match=cause):
        read(content)


@pytest.mark.parametrize("name", ["terms.pdf", "terms.xlsx"])
def test_another_format_is_refused(name):
    with pytest.raises(RelkgError):
        read(PLAIN, name)
