"""Pages that are only pictures: whether OCR reads them, and what to tell the user if not."""

from __future__ import annotations

import os
from collections.abc import Iterable
from importlib.util import find_spec

OCR_SECONDS = 600.0
"""No page is begun after this long, which leaves time to finish within the limit for reading a file."""
_MAX_RANGES = 20


def ocr_is_installed() -> bool:
    return all(find_spec(name) for name in ("rapidocr", "onnxruntime"))


def ocr_is_on() -> bool:
    return not _is_switched_off() and ocr_is_installed()


def _is_switched_off() -> bool:
    return os.environ.get("RELKG_OCR", "").strip().lower() == "off"


def unread_pages_note(pages: Iterable[int]) -> str:
    """One sentence naming the pages without text, and the remedy. Empty if there are none."""
    numbers = sorted(set(pages))
    if not numbers:
        return ""
    ranges: list[list[int]] = []
    for number in numbers:
        if ranges and ranges[-1][1] == number - 1:
            ranges[-1][1] = number
        else:
            ranges.append([number, number])
    names = [str(first) if first == last else f"{first}–{last}" for first, last in ranges[:_MAX_RANGES]]
    if more := sum(last - first + 1 for first, last in ranges[_MAX_RANGES:]):
        names.append(f"{more} more")
    listed = f"{', '.join(names[:-1])} and {names[-1]}" if len(names) > 1 else names[0]
    subject = f"Pages {listed} are scanned images" if len(numbers) > 1 else f"Page {listed} is a scanned image"
    return f"{subject} {_remedy()}."


def _remedy() -> str:
    if ocr_is_on():
        return (
            f"that OCR did not read (it found no text, ran out of its {OCR_SECONDS / 60:g} minutes for a file, "
            "or the file is not a PDF); upload any such page that has text in a shorter or sharper PDF, "
            "or run `ocrmypdf --skip-text in.pdf out.pdf` and upload the result"
        )
    steps = [] if ocr_is_installed() else ['run `.venv/bin/pip install ".[ocr]"` in the relkg clone']
    if _is_switched_off():
        steps.append("start relkg without RELKG_OCR=off")
    return f"with no text; to switch on OCR for PDFs, {' and '.join(steps)}, then retry the document"
