"""Reading what `relkg import` takes: assertion records, relkg's own JSON Lines export, and tables of triples."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, BinaryIO

from pydantic import BaseModel, ValidationError

from relkg.domain.schema import Schema
from relkg.domain.states import EdgeChange, Maturity
from relkg.exchange import tables
from relkg.exchange.lines import AssertionRecord, complaint, numbered_lines, parse

_HEADERS: dict[str, tuple[str, ...]] = {
    "subject": ("subject", "source", "head", "from"),
    "relation_type": ("relation type", "relation", "relationship", "predicate", "type"),
    "object": ("object", "target", "tail", "to"),
    "type_confidence": ("type confidence", "confidence", "confidence p50"),
    "evidence": ("evidence", "quote", "sentence"),
    "context_hint": ("context hint", "scope"),
    "exception": ("exception", "exceptions"),
    "is_negated": ("is negated", "negated"),
    "is_hedged": ("is hedged", "hedged"),
    "is_conditional": ("is conditional", "conditional"),
}
_NOT_HOLDING = (Maturity.REJECTED, Maturity.ENDED)


@dataclass(frozen=True)
class Remark:
    """Something that the user should know about an item that is well formed. Equal remarks are counted together."""

    text: str


class ExportedQuote(AssertionRecord):
    exported_id: str
    """A workspace that has this assertion does not take it again, though the export shows it corrected."""


Item = AssertionRecord | Remark | str
"""A text is the error of a malformed line."""

_REMOVED = Remark("Left out: the export lists it as removed.")
_OVERRULED = Remark("Left out: a reviewer has decided that it does not hold.")
_UNSETTLED = Remark("Left out: its maturity says that it is denied or contested.")
_UNQUOTED = Remark("Left out: a reviewer stated it, with no quote.")
_DECIDED = Remark("Imported without its reviewer's decision; `relkg copy` moves a workspace with its decisions.")


class _Exported(BaseModel):
    """As much of a relation record as an import reads."""

    change: str | None = None
    subject: str = ""
    relation_type: str = ""
    object: str = ""
    subject_type: str | None = None
    object_type: str | None = None
    maturity: Maturity | None = None
    decided_by: str | None = None
    scope: str | None = None
    exceptions: list[str] = []
    sources: list[list[str]] = []
    evidence: list[dict[str, Any]] = []


def read(file_name: str, stream: BinaryIO, schema: Schema) -> Iterator[Item]:
    """A file is a table if its suffix says so, and otherwise JSON Lines."""
    if tables.is_table(file_name):
        yield from _from_table(file_name, tables.rows(file_name, stream.read()), schema)
        return
    for number, line in numbered_lines(file_name, stream):
        record = parse(number, line, AssertionRecord)
        exported = parse(number, line, _Exported) if isinstance(record, str) else None
        if isinstance(exported, _Exported) and (exported.maturity or exported.change == EdgeChange.REMOVED):
            yield from _from_export(f"Line {number}", exported)
        else:
            yield record


def _from_export(place: str, relation: _Exported) -> Iterator[Item]:
    """A relation's quotes, as its reviewers corrected them. Nothing that was no edge there may become one here."""
    if relation.change == EdgeChange.REMOVED:
        yield _REMOVED
    elif relation.maturity in _NOT_HOLDING or (relation.maturity is Maturity.NEGATED and relation.decided_by):
        yield _OVERRULED
    elif not relation.evidence:
        yield _UNQUOTED
    else:
        corrected = relation.model_dump(include={"subject", "relation_type", "object", "subject_type", "object_type"})
        edited = {"context_hint": relation.scope, "exception": "; ".join(relation.exceptions)}
        accepted = {name: words for name, words in edited.items() if words and relation.decided_by}
        # Without their texts, copies of one source could pass for several.
        copies = {name for source in relation.sources for name in source[1:]}
        for quote in relation.evidence:
            if relation.maturity is Maturity.VALIDATED or str(quote.get("document")) not in copies:
                fields = quote | corrected | ({} if quote.get("is_negated") else accepted)
                yield _validated(place, ExportedQuote, fields | {"exported_id": quote.get("id", "")})
        if relation.decided_by:
            yield _DECIDED


def _from_table(file_name: str, rows: list[list[str]], schema: Schema) -> Iterator[Item]:
    others = (name for name in (*AssertionRecord.model_fields, "maturity", "change") if name not in _HEADERS)
    titles = _HEADERS | {name: (tables.plain(name),) for name in others}
    types = {words: name for name in schema.relations for words in map(tables.plain, (schema.reading(name), name))}
    for number, row in tables.records(file_name, rows, titles, required=list(_HEADERS)[:3]):
        if row.get("change") == EdgeChange.REMOVED:
            yield _REMOVED
        elif row.get("maturity") in _NOT_HOLDING:
            yield _OVERRULED
        elif row.get("maturity") in (Maturity.NEGATED, Maturity.CONFLICTING):
            yield _UNSETTLED
        else:
            wording = row.get("relation_type", "")
            if kind := types.get(tables.plain(wording)):
                row["relation_type"], wording = kind, schema.reading(kind)
            if "type_confidence" in row:
                row["type_confidence"] = _decimal(row["type_confidence"])
            sentence = f"{row.get('subject')} {wording} {row.get('object')}"
            defaults = {"document": file_name, "type_confidence": 1, "evidence": sentence}
            yield _validated(f"Row {number}", AssertionRecord, defaults | row)


def _decimal(number: str) -> str:
    """As a spreadsheet may show it: "0,9" or "90%"."""
    number = number.replace(",", ".")
    return f"{number.rstrip('% ')}e-2" if number.endswith("%") else number


def _validated(place: str, model: type[AssertionRecord], fields: dict[str, Any]) -> AssertionRecord | str:
    try:
        return model.model_validate(fields)
    except ValidationError as error:
        return complaint(place, error)
