"""How a table stands in a document's text, one row to a line, and what its header says about its columns."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

CELL_JOINER = " | "
VALUE_JOINER = "; "
"""Between the values that one cell holds."""

SAMPLE_ROWS = 50
"""How many rows tell which column is the subject."""

_VERB = re.compile(
    r"requires|needs|uses|replaces|supersedes|supports|owns|causes|prevents|mitigates|contains|includes"
    r"|enables|provides|produces|implements|manages|\w+ed (?:by|with)|\w+s (?:on|of|to|with)|(?:part|kind|type) of"
)
_RELATION = re.compile(
    rf"(?:(?:is|are|must|can|was) )?(?:{_VERB.pattern}"
    r"|\w+(?:ed|s|ible|t|nt|ilt|en|de) (?:on|by|of|to|with|for|in|from|at|as|into|against)"
    r"|required?|need|use|replace|supersede|support|cause|prevent|mitigate|contain|include"
    r"|calls|dependenc(?:y|ies)|prerequisites?|requirements"
    r"|replacement|successor|predecessor|parent|integrations|mitigations?|components)"
)
_THING = re.compile(
    r"(?:\w+ )?(?:name|title|system|service|application|app|component|product|tool|item|asset|machine|device|equipment"
    r"|module|package|library|software|feature|process|activity|task|control|risk|threat|policy|standard|term|concept"
    r"|subject|entity|project|resource|technology|server|host|job|model|part|material|role|law|regulation)s?"
)
_DETAIL = re.compile(
    r"(?:\w+ )?(?:owner|team|department|unit|contact|author|reviewer|manager|lead|vendor|supplier|date|year|status"
    r"|state|priority|tier|level|category|group|area|domain|region|site|location|environment|version|type|kind|class"
    r"|scope|note|comment|remark|description|detail|cost|price|phase|quarter|criticality|responsible|updated"
    r"|steward|assignee|maintainer|approver|requester|reporter|sponsor|custodian|squad|division|person|who)s?"
)
_BOOKKEEPING = re.compile(
    r"(?:last )?(?:raised|reported|requested|created|added|entered|updated|modified|reviewed|checked|approved|assigned"
    r"|owned|managed|maintained) (?:by|to|on|at)"
)
_SERIAL = re.compile(r"([A-Z]{1,6}[-_0])\d+")
_TEAM = re.compile(r".+ (?:team|department|squad)", re.IGNORECASE)
_ROW_NUMBER = re.compile(r"(?:\w+[ _-])?(?:#|id|no\.?|nr\.?|ref\.?|reference|number|row|key|code|index|s/n)|")


class TableRow(NamedTuple):
    """Where the cells of a row and of its header are in the text. A row may have fewer cells than its header."""

    header: list[tuple[int, int]]
    cells: list[tuple[int, int]]
    subject: int
    """The column that names what the row is about."""


def cell_spans(text: str, offset: int) -> list[tuple[int, int]]:
    """Where each cell is, empty ones too, of the row that holds the offset."""
    start, end = text.rfind("\n", 0, offset) + 1, text.find("\n", offset) % (len(text) + 1)
    spans = []
    for cell in text[start:end].split(CELL_JOINER):
        spans.append((start, start + len(cell)))
        start += len(cell) + len(CELL_JOINER)
    return spans


def plain_title(cell: str) -> str:
    """A header cell without its decoration: "Depends_on (hard):" is "depends on"."""
    words = re.sub(r"(?<=[a-z])(?=[A-Z][a-z])|[_;]", " ", re.sub(r" ?\(.*\)", "", cell[:80]))
    return " ".join(words.lower().strip(" :*?").split())


def names_relation(cell: str) -> bool:
    return bool(_RELATION.fullmatch(plain_title(cell)))


def is_verb(cell: str) -> bool:
    """Whether the cell names a relation in words that are never a value, as "Support" or "Built in" may be."""
    return bool(_VERB.fullmatch(plain_title(cell)))


def is_title(cell: str) -> bool:
    """Whether the cell is a word that heads columns. "Service" is, and "Billing service" is not."""
    title = plain_title(cell)
    if title and (" " not in title or title.endswith((" name", " id"))):
        return any(kind.fullmatch(title) for kind in (_THING, _DETAIL, _ROW_NUMBER, _RELATION))
    return bool(_RELATION.fullmatch(title))


def subject_column(header: Sequence[str], rows: Sequence[Sequence[str]]) -> int:
    """The column that names what each row is about: not its number, its owner or its group, if there is a choice."""
    titles = [plain_title(cell) for cell in header]
    relations = [
        at for at, title in enumerate(titles) if at and names_relation(title) and not _BOOKKEEPING.fullmatch(title)
    ]

    def rank(at: int) -> tuple[int, bool, bool, int]:
        title = titles[at]
        values = [row[at] for row in rows if at < len(row) and row[at]]
        if names_relation(header[at]) and (at or not _THING.fullmatch(title)):
            fitness = 4
        elif not any(value[0].isalpha() for value in values) or (title and _ROW_NUMBER.fullmatch(title)):
            fitness = 3
        else:
            fitness = 0 if _THING.fullmatch(title) else 2 if _DETAIL.fullmatch(title) or _are_labels(values) else 1
        is_late = bool(relations) and at > relations[0]
        return max(fitness, 2) if is_late else fitness, is_late, len(set(values)) * 2 <= len(values), at

    ranks = [rank(at) for at in range(min(len(header), 8))]
    # A first column with a title of its own, such as "Microservice", is not outranked by a later "Server".
    first = next((each for each in ranks if each[0] < 2), None)
    return (first if first and not first[2] else min(ranks))[3]


def _are_labels(values: Sequence[str]) -> bool:
    """Whether the values are the serial numbers of rows, such as "OPS-12", or the teams that answer for them."""
    prefixes = {serial[1] if (serial := _SERIAL.fullmatch(value)) else None for value in values}
    return (len(prefixes) == 1 and None not in prefixes) or all(map(_TEAM.fullmatch, values))
