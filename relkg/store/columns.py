"""Column types that hold the domain's values as text."""

from __future__ import annotations

from collections.abc import Callable
from enum import StrEnum
from typing import Any

from pydantic_core import from_json, to_json
from sqlalchemy import Dialect, String, TypeDecorator

from relkg.domain.records import UNQUALIFIED, Qualifiers


class AsText(TypeDecorator):
    """A value that is written as a string, or as NULL, and is itself again when it is read."""

    impl = String
    cache_ok = True

    def __init__(self, write: Callable[[Any], str | None], read: Callable[[Any], Any]) -> None:
        super().__init__()
        self.write, self.read = write, read

    def process_bind_param(self, value: Any, dialect: Dialect) -> str | None:
        return value if isinstance(value, str) else self.write(value)

    def result_processor(self, dialect: Dialect, coltype: Any) -> Callable[[Any], Any]:
        return self.read


def one_of(kind: type[StrEnum]) -> AsText:
    """An enum by its value. A native enum type would need a migration for each new member."""
    values: dict[Any, str] = {member: member.value for member in kind}
    return AsText(values.get, {member.value: member for member in kind}.get)


QUALIFIERS = AsText(
    lambda qualifiers: None if qualifiers is UNQUALIFIED else to_json(qualifiers.given()).decode(),
    lambda text: Qualifiers(**from_json(text)) if text and text != "{}" else UNQUALIFIED,
)
IDS = AsText(" ".join, str.split)
