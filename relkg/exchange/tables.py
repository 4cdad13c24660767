"""Reading a CSV or XLSX file whose columns have names."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from importlib import import_module
from pathlib import PurePath

from relkg.domain.names import fold, storable
from relkg.errors import RelkgError
from relkg.reading.formats import check_content, damaged

_READERS = {".csv": "delimited", ".tsv": "delimited", ".xlsx": "xlsx"}
_TITLE_ROWS = 20
_GUARD = re.compile(r"^'(?=\s*[=+@-])")
"""The apostrophe that keeps a spreadsheet from running text as a formula."""


def is_table(file_name: str) -> bool:
    return PurePath(file_name).suffix.lower() in _READERS


def rows(file_name: str, data: bytes) -> list[list[str]]:
    suffix = PurePath(file_name).suffix.lower()
    try:
        check_content(suffix, data)
        found = import_module(f"relkg.reading.{_READERS[suffix]}").cells(data)
    except RelkgError:
        raise
    except Exception as error:  # The parsers raise all kinds of errors on malformed files.
        raise damaged(suffix) from error
    return [[_GUARD.sub("", storable(cell).strip()) for cell in row] for row in found]


def plain(title: str) -> str:
    """ "Relation_Type" and "relation type" are one."""
    return fold(re.sub("[_-]", " ", title))


def records(
    what: str, table: list[list[str]], titles: Mapping[str, Sequence[str]], required: Sequence[str]
) -> Iterator[tuple[int, dict[str, str]]]:
    """Each row's number and its filled cells, by field. `titles` has what each field's column may be called."""
    for at, header in enumerate(table[:_TITLE_ROWS]):
        found = list(map(plain, header))
        columns = {field: found.index(t) for field, known in titles.items() for t in reversed(known) if t in found}
        if all(field in columns for field in required):
            for number, row in enumerate(table[at + 1 :], at + 2):
                cells = {field: row[column] for field, column in columns.items() if column < len(row) and row[column]}
                if cells and row != header:
                    yield number, cells
            return
    lacking = next(field for field in required if not any(plain(c) in titles[field] for c in next(iter(table), ())))
    raise RelkgError(f"{what} has no column '{lacking}'; give it a header such as {', '.join(list(titles)[:3])}.")
