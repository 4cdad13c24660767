"""Reading a glossary: a table with the columns name, aliases and type."""

from __future__ import annotations

import re

from relkg.domain.names import MAX_NAME, fold
from relkg.domain.records import DEFAULT_CONCEPT_TYPE, Term
from relkg.domain.schema import Schema
from relkg.errors import RelkgError
from relkg.exchange import tables

_HEADERS = {
    "name": ("name", "names", "term", "terms", "concept"),
    "aliases": ("aliases", "alias", "synonyms", "synonym"),
    "type": ("type", "concept type"),
}


def read_glossary(file_name: str, data: bytes, schema: Schema) -> tuple[Term, ...]:
    """Rows with the very same name are one term. Any other two rows are two concepts, as SWIFT and Swift are."""
    if not tables.is_table(file_name):
        raise RelkgError("A glossary is a CSV or an XLSX file; save it as one of those.")
    types = {fold(kind): kind for kind in schema.concepts} | {"": DEFAULT_CONCEPT_TYPE}
    types.setdefault("organization", "Organisation")
    terms: dict[str, Term] = {}
    owners: dict[str, str] = {}
    for number, row in tables.records("The glossary", tables.rows(file_name, data), _HEADERS, required=["name"]):
        name, aliases, kind = (row.get(field, "") for field in _HEADERS)
        name, aliases = " ".join(name.split()), " ".join(aliases.replace("\n", ";").split())
        if not name and aliases:
            raise RelkgError(f"Row {number} has aliases but no name; give it one.")
        if not any(map(str.isalnum, name)):
            continue
        if fold(kind) not in types:
            raise RelkgError(
                f"Row {number} has the type '{kind}'; add it to the types, or use {', '.join(schema.concepts)}."
            )
        others = [alias.strip() for alias in re.split("[;|]" if re.search("[;|]", aliases) else ",", aliases)]
        first = terms.get(name, Term(name, types[fold(kind)]))
        kinds = {first.type, types[fold(kind)]} - {DEFAULT_CONCEPT_TYPE}
        if len(kinds) > 1:
            raise RelkgError(f"Row {number} gives '{name}' a second type; keep one of {' and '.join(sorted(kinds))}.")
        pooled = tuple(dict.fromkeys(filter(None, (*first.aliases, *others))))
        terms[name] = Term(first.name, min(kinds, default=DEFAULT_CONCEPT_TYPE), pooled)
        for spelling in filter(None, (name, *others)):
            if len(spelling) >= MAX_NAME:
                raise RelkgError(f"Row {number} has a name of {len(spelling)} characters; shorten it.")
            if (owner := owners.setdefault(spelling, first.name)) != first.name:
                raise RelkgError(f"Row {number} has '{spelling}', which names {owner} too; keep it for one of them.")
    if not terms:
        raise RelkgError("The glossary has no terms under its header; add some.")
    return tuple(terms.values())
