"""PDF: from positioned words to lines, then to paragraphs in reading order."""

from __future__ import annotations

import threading

import pypdfium2
import pypdfium2.raw as pdfium

from relkg.reading.blocks import Draft
from relkg.reading.formats import damaged, password_protected
from relkg.reading.limits import check_pages
from relkg.reading.metadata import date_line, parse_date
from relkg.reading.pdf.flow import make_blocks
from relkg.reading.pdf.layout import in_reading_order, strip_furniture
from relkg.reading.pdf.lines import Page, read_page

# pdfium is not thread-safe, so every object of it is opened and closed under this lock.
_LOCK = threading.Lock()
_STAMP = 120
"""A scanned page may carry this many characters of real text, such as a stamp."""


def read(data: bytes) -> Draft:
    if b"%%EOF" not in data.rstrip(b"\0")[-65536:]:
        raise damaged(".pdf")
    with _LOCK:
        pages, title, created = _load(data)
    printed = date_line(line.text for page in pages[:1] for line in page.lines)
    strip_furniture(pages)
    unread = tuple(page.number for page in pages if _is_scan(page))
    for page in pages:
        page.lines = in_reading_order(page.lines)
    date = printed or parse_date(created.removeprefix("D:")[:8]) or parse_date(created)
    return Draft(make_blocks(pages), title, file_date=date, unread_pages=unread)


def _is_scan(page: Page) -> bool:
    length = sum(len(line.text) for line in page.lines)
    return (page.picture_share > 0.02 and not length) or (page.picture_share > 0.8 and length < _STAMP)


def _load(data: bytes) -> tuple[list[Page], str, str]:
    try:
        document = pypdfium2.PdfDocument(data)
    except pypdfium2.PdfiumError as error:
        is_locked = error.err_code in (pdfium.FPDF_ERR_PASSWORD, pdfium.FPDF_ERR_SECURITY)
        raise password_protected() if is_locked else damaged(".pdf") from error
    try:
        check_pages(len(document))
        pages = [read_page(document, index) for index in range(len(document))]
        return pages, _property(document, "Title"), _property(document, "CreationDate")
    finally:
        document.close()


def _property(document: pypdfium2.PdfDocument, name: str) -> str:
    try:
        return str(document.get_metadata_value(name))
    except UnicodeError:
        return ""
