"""PDF: from positioned words to lines, then to paragraphs in reading order."""

from __future__ import annotations

import time
from dataclasses import replace

import pypdfium2
import pypdfium2.raw as pdfium

from relkg.reading import scans
from relkg.reading.blocks import Draft, left_out
from relkg.reading.formats import damaged, password_protected
from relkg.reading.limits import check_pages
from relkg.reading.metadata import date_line, parse_date
from relkg.reading.pdf import ocr
from relkg.reading.pdf.boxes import pages_of
from relkg.reading.pdf.flow import make_blocks
from relkg.reading.pdf.glyphs import PDFIUM_LOCK, read_page
from relkg.reading.pdf.layout import in_reading_order, strip_furniture
from relkg.reading.pdf.ligatures import Ligatures
from relkg.reading.pdf.lines import Page

_STAMP = 120
"""A scanned page may carry this many characters of real text, such as a stamp."""


def read(data: bytes) -> Draft:
    if b"%%EOF" not in data.rstrip(b"\0")[-65536:]:
        raise damaged(".pdf")
    deadline = time.monotonic() + scans.OCR_SECONDS
    with PDFIUM_LOCK:
        every, title, created, attachments = _load(data)
    drawn = [page for page in every if not page.is_sideways]
    pages = _stripped(drawn)
    unread = tuple(page.number for page in pages if _is_scan(page))
    if unread and scans.ocr_is_on():
        recognised = _recognised(data, drawn, unread, deadline)
        drawn = [recognised.get(page.number, page) for page in drawn]
        pages = _stripped(drawn)
        unread = tuple(number for number in unread if number not in recognised or not pages[number - 1].lines)
    printed = date_line(line.text for page in drawn[:1] for line in page.lines)
    # On a page that is turned, it is the running header that runs sideways.
    upright = {line.text for page in drawn for line in page.lines}
    sideways = [
        replace(page, lines=[line for line in page.lines if len(page.lines) > 2 or line.text not in upright])
        for page in every
        if page.is_sideways and not _is_margin_stamp(page)
    ]
    pages = sorted(pages + _stripped(sideways), key=lambda page: page.number)
    notes = [left_out(what, page.number) for page in every for what in sorted(page.omitted)]
    notes += [left_out(f"The attachment {name}", place="attached to the file") for name in attachments]
    for page in pages:
        page.lines = in_reading_order(page.lines)
    date = printed or parse_date(created.removeprefix("D:")[:8]) or parse_date(created)
    return Draft(make_blocks(pages) + notes, title, file_date=date, unread_pages=unread)


def _is_margin_stamp(page: Page) -> bool:
    """Archives and libraries print a line along the edge of the page."""
    edge = 0.08 * (page.top - page.bottom)
    return len(page.lines) < 3 and not any(page.bottom + edge < line.bottom < page.top - edge for line in page.lines)


def _stripped(pages: list[Page]) -> list[Page]:
    copies = [replace(page) for page in pages]
    strip_furniture(copies)
    return copies


def _recognised(data: bytes, pages: list[Page], numbers: tuple[int, ...], deadline: float) -> dict[int, Page]:
    """Those of the pages on which OCR finds more than the stamp or header that they have as real text."""
    found = pages_of(ocr.recognise(data, numbers, deadline), [line for page in pages for line in page.lines])
    return {page.number: page for page in found if _length(page) > 1.2 * _length(pages[page.number - 1])}


def _length(page: Page) -> int:
    return sum(len(line.text) for line in page.lines)


def _is_scan(page: Page) -> bool:
    length = _length(page)
    return (page.picture_share > 0.02 and not length) or (page.picture_share > 0.8 and length < _STAMP)


def _load(data: bytes) -> tuple[list[Page], str, str, list[str]]:
    try:
        document = pypdfium2.PdfDocument(data)
    except pypdfium2.PdfiumError as error:
        is_locked = error.err_code in (pdfium.FPDF_ERR_PASSWORD, pdfium.FPDF_ERR_SECURITY)
        raise password_protected() if is_locked else damaged(".pdf") from error
    try:
        check_pages(len(document))
        if document.get_formtype() == pdfium.FORMTYPE_ACRO_FORM:
            document.init_forms()
        ligatures = Ligatures(data)
        pages = [page for index in range(len(document)) for page in read_page(document, index, ligatures)]
        attachments = [document.get_attachment(at).get_name()[:80] for at in range(document.count_attachments())]
        return pages, _property(document, "Title"), _property(document, "CreationDate"), attachments
    finally:
        document.close()


def _property(document: pypdfium2.PdfDocument, name: str) -> str:
    try:
        return str(document.get_metadata_value(name))
    except UnicodeError:
        return ""
