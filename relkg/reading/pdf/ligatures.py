"""The letters of ligatures that a font names ("f_f_i") but does not map to Unicode. pdfium cannot tell them."""

from __future__ import annotations

import io
import logging
import re
from contextlib import suppress
from functools import cached_property
from typing import Any

_LIGATURE_NAME = re.compile(r"/([A-Za-z](?:_[A-Za-z])+|ffi|ffl|ff|fi|fl|ft|st|ti|tt|Th)(?:\.\w+)?")


class Ligatures:
    def __init__(self, data: bytes) -> None:
        self._data = data
        self._pages: dict[int, dict[tuple[str, int], str]] = {}

    def letters(self, page: int, font: str, code: int) -> str:
        if page not in self._pages:
            self._pages[page] = {}
            with suppress(Exception):  # pdfium opens damaged files that pypdf does not. The loss is then reported.
                self._pages[page] = _named(self._reader.pages[page])
        return self._pages[page].get((font.rpartition("+")[2], code), "")

    @cached_property
    def _reader(self) -> Any:
        from pypdf import PdfReader

        logging.getLogger("pypdf").setLevel(logging.CRITICAL)
        return PdfReader(io.BytesIO(self._data))


def _entry(dictionary: Any, key: str) -> Any:
    return dictionary[key] if isinstance(dictionary, dict) and key in dictionary else ()


def _named(page: Any) -> dict[tuple[str, int], str]:
    found = {}
    fonts = page["/Resources"]["/Font"]
    for font in (fonts[key] for key in fonts):
        code = 0
        for entry in _entry(_entry(font, "/Encoding"), "/Differences"):
            if isinstance(entry, int):
                code = entry
                continue
            if name := _LIGATURE_NAME.fullmatch(entry):
                found[font.get("/BaseFont", "")[1:].rpartition("+")[2], code] = name[1].replace("_", "")
            code += 1
    return found
