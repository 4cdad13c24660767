"""Reads files into text with pages, headings, sentences and passages."""

from __future__ import annotations

from importlib import import_module

from relkg.domain.text import DocumentText
from relkg.errors import RelkgError
from relkg.reading import plain
from relkg.reading.assemble import assemble
from relkg.reading.formats import READERS, check_content, damaged, suffix_of
from relkg.reading.limits import MAX_BYTES, MAX_PAGES, MAX_UNPACKED_BYTES, check_size
from relkg.reading.scans import unread_pages_note

__all__ = [
    "MAX_BYTES",
    "MAX_PAGES",
    "MAX_UNPACKED_BYTES",
    "SUFFIXES",
    "check_size",
    "read_document",
    "read_text",
    "unread_pages_note",
]

SUFFIXES = tuple(READERS)


def read_document(name: str, data: bytes) -> DocumentText:
    """Read a file in the format that its name gives. Every failure is a `RelkgError`."""
    suffix = suffix_of(name)
    check_size(len(data))
    if not data or data.isspace():
        raise RelkgError("The file is empty; check that it was saved, and upload it again.")
    reader = import_module(f"{__name__}.{READERS[suffix]}")
    try:
        check_content(suffix, data)
        document = assemble(reader.read(data), name)
    except RelkgError:
        raise
    except MemoryError as error:
        raise RelkgError("The file needs more memory than is free; split it into smaller files.") from error
    except Exception as error:  # The parsers raise all kinds of errors on malformed files.
        raise damaged(suffix) from error
    if not document.passages or not any(sign.isalpha() for sign in document.text):
        raise RelkgError(
            unread_pages_note(document.unread_pages)
            or (
                document.left_out and f"{document.left_out[0]} Nothing else is in the file; upload a version with text."
            )
            or "The file has no prose to read (code, pictures and navigation are skipped); "
            "upload a version that holds the text."
        )
    return document


def read_text(text: str) -> DocumentText:
    """Read text as a .txt file would be. Never raises: empty text has no passages."""
    return assemble(plain.parse(text))
