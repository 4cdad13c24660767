"""Numbers as every format shows them: those that count list items, and those that are raised."""

from __future__ import annotations

import re

from relkg.domain.markers import roman

_EXPONENT = re.compile(r"[-−–+]?(?:\d+(?:\.\d+)?|[nkx])")
_BEFORE_NOTE_MARK = re.compile(r"(?:[^\W\d]{3}|[.,;:])$")


def counted(count: int, style: str) -> str:
    """A list item's number in the style of "a", "A", "i" or "I". Any other style gives digits."""
    if style.lower() not in ("a", "i") or not 0 < count < 4000:
        return str(count)
    label = roman(count) if style in "iI" else chr(ord("a") + (count - 1) % 26) * ((count + 25) // 26)
    return label.upper() if style.isupper() else label


def as_power(text: str) -> str | None:
    """Raised text as "^-3", if it can be an exponent."""
    return "^" + re.sub("[−–]", "-", text) if _EXPONENT.fullmatch(text) else None


def raised(text: str, before: str, after: str) -> str:
    """Raised text between its neighbours: a numerator, a power, or nothing for a footnote's mark."""
    if text.isdigit() and after.startswith(("/", "⁄")):
        return " " * before[-1:].isdigit() + text
    if text.isdigit() and _BEFORE_NOTE_MARK.search(before):
        return ""
    return as_power(text) or text
