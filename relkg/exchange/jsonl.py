"""JSON Lines: a relation record on each line."""

from __future__ import annotations

import json
from collections.abc import Iterable
from typing import Any, BinaryIO

from relkg.domain.relation import Relation
from relkg.exchange.change import Change


def line(value: Any) -> str:
    """Readable in any script, and with nothing raw that a reader could take for a line break."""
    text = json.dumps(value, ensure_ascii=False)
    return text.replace("\u2028", "\\u2028").replace("\u2029", "\\u2029").replace("\x85", "\\u0085")


def write(relations: Iterable[Relation], out: BinaryIO) -> None:
    out.writelines(f"{line(relation.to_dict())}\n".encode() for relation in relations)


def write_changes(changes: Iterable[Change], out: BinaryIO) -> None:
    for each in changes:
        record = each.fields() | (each.relation.to_dict() if each.relation else {})
        out.write(f"{line(record)}\n".encode())
