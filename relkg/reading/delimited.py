"""CSV and TSV. Every value stays the string that was written."""

from __future__ import annotations

import csv
import io
import re
from collections import Counter

from relkg.domain.tables import is_title
from relkg.reading.blocks import Draft
from relkg.reading.decoding import decode
from relkg.reading.limits import MAX_BYTES
from relkg.reading.tables import Table

_DECLARATION = re.compile(r'"?sep=(.)"?[,;\t]*\r?\n', re.IGNORECASE)
_SAMPLE = 64_000

csv.field_size_limit(max(csv.field_size_limit(), MAX_BYTES))


def read(data: bytes) -> Draft:
    return Draft(Table(cells(data)).blocks())


def cells(data: bytes) -> list[list[str]]:
    text = decode(data).replace("\0", "")
    if declared := _DECLARATION.match(text):
        text, delimiter = text[declared.end() :], declared[1]
    else:
        sample = text if len(text) <= _SAMPLE else text[:_SAMPLE].rpartition("\n")[0] or text[:_SAMPLE]
        delimiter = max("\t;|,", key=lambda candidate: _fit(sample, candidate))
    try:
        return _rows(text, delimiter, strict=True)
    except csv.Error:
        # A quote that is never closed would swallow the rest of the file.
        return [row for line in text.splitlines() for row in _rows(line, delimiter)]


def _rows(text: str, delimiter: str, strict: bool = False) -> list[list[str]]:
    source = io.StringIO(text, newline="")
    return list(csv.reader(source, delimiter=delimiter, skipinitialspace=True, strict=strict))


def _fit(sample: str, delimiter: str) -> float:
    """The share of rows that the delimiter cuts into the same number of cells. More if it cuts out column titles."""
    rows = [row for row in _rows(sample, delimiter) if row]
    if any(sum(map(is_title, row[:20])) > 1 for row in rows[:200] if len(row) > 1 and not row[-1].endswith(".")):
        return 2
    widths = Counter(len(row) for row in rows if len(row) > 1)
    # Rows may end early, and a file may hold several tables.
    share = (max(widths.values(), default=0) + widths.total()) / max(1, 2 * len(rows))
    # A sign that the header does not have stands inside the values.
    share *= 1 if rows and len(rows[0]) > 1 else 0.8
    # In one column of prose, commas and semicolons are followed by a space, and fall anywhere.
    is_punctuation = delimiter in ",;" and sample.count(delimiter) == sample.count(delimiter + " ")
    return share if share >= (0.75 if is_punctuation else 0.25) else 0
