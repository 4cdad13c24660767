"""What a reader leaves out although a person could read it, and how the user is told."""

from __future__ import annotations

import re
from collections.abc import Iterable

from relkg.domain.text import DocumentText

STRUCK = "Struck-out text"
HIDDEN = "Hidden text"
UNTICKED = "Text beside unticked boxes"
SET_AS_CODE = "Prose that is set as code"
CHART = "A chart"
EMBEDDED = "An embedded file or object"
COMMENT = "A comment"
PICTURE = "A large picture"
IN_MARGIN = "Prose in a header, footer or sidebar"

_MAX_PLACES = 5
_MAX_PLACE = 60
_PROSE = re.compile(r"^[ \t]*[A-Z][a-z]*(?: [\w,’'()-]+){4,}[.!?](?: |$)", re.MULTILINE)


def holds_prose(text: str) -> bool:
    """Whether a line opens with a whole sentence, which someone could miss."""
    return bool(_PROSE.search(text))


def near(line: str) -> str:
    return f"near “{line[:_MAX_PLACE]}{'…' if len(line) > _MAX_PLACE else ''}”"


def describe(document: DocumentText, omissions: Iterable[tuple[str, int, str]]) -> tuple[str, ...]:
    """One sentence for each kind. An omission is (what, the offset that it follows, its place if known)."""
    places: dict[str, dict[str, None]] = {}
    for what, offset, place in omissions:
        places.setdefault(what, {})[place or _place(document, offset)] = None
    sentences = []
    for what, found in places.items():
        named = list(found)[:_MAX_PLACES]
        more = f" and {len(found) - len(named):,} more" if len(found) > len(named) else ""
        sentences.append(f"{what} was left out ({'; '.join(named)}{more}).")
    return tuple(sentences)


def _place(document: DocumentText, offset: int) -> str:
    if offset < 0:
        return "at the start"
    if locator := document.locator_at(offset):
        return f"under “{locator[:_MAX_PLACE]}”"
    return near(document.text[document.text.rfind("\n", 0, offset) + 1 : offset + 1])
