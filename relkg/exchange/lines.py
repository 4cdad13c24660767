"""Reading JSON Lines: assertion records, and the texts that `relkg extract` takes."""

from __future__ import annotations

import codecs
import io
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, BinaryIO, TypeVar

from pydantic import BaseModel, ConfigDict, Field, StringConstraints, ValidationError, create_model

from relkg.domain.endings import reads_as_ending
from relkg.domain.records import QUALIFIERS, Assertion, Qualifiers, record_fields
from relkg.domain.schema import Schema
from relkg.errors import RelkgError

M = TypeVar("M", bound=BaseModel)
_BINARY = (b"PK\x03\x04", b"%PDF", b"\xd0\xcf\x11\xe0", b"SQLi")
"""How Office files, PDFs and databases begin."""


class _Imported(BaseModel):
    """What an imported record has beside the fields of an assertion."""

    model_config = ConfigDict(allow_inf_nan=False, coerce_numbers_to_str=True)

    document: Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=500)]


_REQUIRED = ("subject", "relation_type", "object", "type_confidence", "evidence")
_SET_BY_THE_GATE = ("start", "end", "suggested_type")
_FIELDS: dict[str, Any] = {
    name: (hint, ...) if name in _REQUIRED else (hint | None, None)
    for name, hint in record_fields(Assertion).items()
    if name not in _SET_BY_THE_GATE
} | {"likelihood": (float | None, Field(None, ge=0, le=1))}

if TYPE_CHECKING:
    AssertionRecord = _Imported
else:
    AssertionRecord = create_model("AssertionRecord", __base__=_Imported, **_FIELDS)


def as_assertion(given: dict[str, Any], schema: Schema) -> Assertion:
    """From those fields of a record that have a value, less its document."""
    if qualifiers := {name: given.pop(name) for name in QUALIFIERS if name in given}:
        given["qualifiers"] = Qualifiers(**qualifiers)
    if given.get("is_negated") and "is_ending" not in given:
        given["is_ending"] = "until" in qualifiers or reads_as_ending(given["evidence"])
    if "predicate_raw" not in given:
        given["predicate_raw"] = schema.reading(given["relation_type"])
    return Assertion(**given)


class TextRecord(BaseModel):
    id: Any = None
    text: str
    concepts: list[str] | None = None


class Label(BaseModel):
    model_config = ConfigDict(extra="allow")

    subject: str
    relation_type: str
    object: str


class LabelledRecord(TextRecord):
    relations: list[Label]


def read_records(path: str | Path, model: type[M]) -> Iterator[M | str]:
    """Each line's record or, for a malformed line, a sentence that names it."""
    return (parse(number, line, model) for number, line in numbered_lines(str(path), opened(path)))


def opened(path: str | Path) -> BinaryIO:
    """ "-" is standard input."""
    try:
        return sys.stdin.buffer if str(path) == "-" else open(path, "rb")
    except OSError as error:
        raise RelkgError(f"{path} cannot be opened ({error.strerror}); check the path.") from error


def numbered_lines(file_name: str, stream: BinaryIO) -> Iterator[tuple[int, str]]:
    """The lines that are not blank. It closes the stream."""
    raw = stream if isinstance(stream, io.BufferedReader) else io.BufferedReader(stream)  # type: ignore[type-var]
    start = raw.peek(4)[:4]
    wide = start[:2] in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
    with io.TextIOWrapper(
        raw, "utf-16" if wide else "utf-8-sig", errors="replace" if wide else "surrogateescape"
    ) as lines:
        if start in _BINARY:
            raise RelkgError(f"{file_name} is not JSON Lines; check that it is the right file, and its suffix.")
        for number, line in enumerate(lines, 1):
            # Files that were joined end to end have a byte order mark at each seam.
            if record := line.lstrip("\ufeff").strip():
                if number == 1 and record == "[":
                    raise RelkgError(
                        f"{file_name} is one JSON array; put a record on each line, as `jq -c '.[]'` does."
                    )
                yield number, record


def parse(number: int, line: str, model: type[M]) -> M | str:
    try:
        return model.model_validate_json(line)
    except ValidationError as error:
        return complaint(f"Line {number}", error)


def complaint(place: str, error: ValidationError) -> str:
    """A sentence on what is wrong with the record in this place, such as "Line 3"."""
    first = error.errors()[0]
    if first["type"] == "string_unicode":
        return f"{place} is not UTF-8; save the file as UTF-8."
    if not first["loc"]:
        return f"{place} is not a JSON object; put one whole record on each line."
    if first["type"] == "missing":
        return f"{place} has no '{first['loc'][0]}'; add it."
    return f"{place} has a wrong '{first['loc'][0]}' ({first['msg'].lower()}); correct it."
