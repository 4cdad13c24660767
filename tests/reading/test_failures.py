import subprocess
import sys

import pytest

from relkg.errors import RelkgError
from relkg.reading import MAX_BYTES, MAX_PAGES, SUFFIXES, check_size, limits, read_document

OLE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(500)
PAGE = [(72, 700, "Orbit runs.")]


def fails(name, data, cause):
    with pytest.raises(RelkgError, match=cause):
        read_document(name, data)


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_empty_and_binary(suffix):
    fails("a" + suffix, b"", "empty")
    fails("a" + suffix, bytes(range(256)) * 4, "binary|damaged")


def test_truncated(make_pdf, make_docx):
    fails("a.pdf", make_pdf(PAGE)[:-60], "truncated")
    fails("a.docx", make_docx("")[:-60], "truncated")
    fails("a.docx", make_docx("<w:p>"), "damaged")


def test_password(make_pdf):
    key = "ab" * 32
    lock = f"/Encrypt<</Filter/Standard/V 1/R 2/P -4/O<{key}>/U<{key}>>>/ID[<01><01>]"
    fails("a.pdf", make_pdf(PAGE, trailer=lock), "password")
    fails("a.xlsx", OLE + "EncryptedPackage".encode("utf-16-le"), "password")


def test_renamed(make_pdf, make_docx):
    fails("a.txt", make_pdf(PAGE), "is a PDF; rename")
    fails("a.xlsx", make_docx(""), "is a Word document; rename")
    fails("a.pdf", b"<!DOCTYPE html><p>Sign in", "is a web page")
    fails("a.docx", b"Orbit runs.", "plain text")
    fails("a.docx", OLE, "older Office format")
    fails("a.pdf", b"\x89PNG\r\n", "an image")


def test_unsupported():
    fails("a.doc", OLE, "save the file as .docx")
    fails("notes", b"Orbit runs.", "without an extension")


def test_nothing_to_read(make_pdf, monkeypatch):
    monkeypatch.setenv("RELKG_OCR", "off")
    fails("a.pdf", make_pdf("scan", "scan"), "Pages 1–2 .*OCR")
    fails("a.md", b"```\ncode\n```", "no prose")


def test_limits(make_pdf, make_docx, monkeypatch):
    check_size(MAX_BYTES)
    with pytest.raises(RelkgError, match="200 MB"):
        check_size(MAX_BYTES + 1)
    fails("a.pdf", make_pdf(*[[]] * (MAX_PAGES + 1)), "limit of 5,000")
    monkeypatch.setattr(limits, "MAX_UNPACKED_BYTES", 2**20)
    fails("a.docx", make_docx(" " * 2**21), "unpacks .* 1 MB")


def test_english_text_loads_no_heavy_library():
    program = (
        "import sys, relkg.reading as r; r.read_text('Orbit requires Abacus.');"
        "assert not {'lxml', 'pypdfium2', 'numpy', 'spacy'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", program], check=True)
