"""A duty belongs to its document and provision, so its action has a key that no other provision's action has.

Relations are grouped by key. With these keys, two duties never pool, validate or contest each other.
"""

from __future__ import annotations

from bisect import bisect_right

from relkg.domain.names import digest, name_key
from relkg.domain.records import Assertion
from relkg.domain.text import DocumentText

_MARK = " @"
"""No key of a name holds it, since a space stays in a key only between digits."""


def place_of(duty: Assertion, text: DocumentText) -> str | None:
    """A duty's locator. One whose action runs on through a whole list is cited by the list's lead-in."""
    if duty.start is None or duty.end is None:
        return None
    return text.locator_at(duty.start) if ": " in duty.object else text.locator_of(duty.start, duty.end)


def action_key(duty: Assertion, document: str, text: DocumentText | None) -> str:
    """It stays the same when the provision's deadline or conditions are amended."""
    if text is None or duty.start is None or duty.end is None:
        provision: object = duty.evidence
    else:
        # Two sentences of one provision may ask for the same action, each under its own conditions.
        section = text.sections[max(0, bisect_right(text.sections, duty.start, key=lambda each: each.start) - 1)]
        line = max(duty.start, text.text.rfind("\n", 0, duty.end))
        provision = place_of(duty, text), text.text.count(duty.object.partition(" ")[0], section.start, line)
    return name_key(duty.object) + _MARK + digest("a", document, provision, duty.is_negated, length=10)


def is_action_key(key: str) -> bool:
    return _MARK in key


def plain_key(key: str) -> str:
    """The key of an action's words alone. Any other key is given back as it is."""
    return key.partition(_MARK)[0]


def reworded(key: str, name: str) -> str:
    """The key for an action in other words. It stays in its provision."""
    _, mark, provision = key.partition(_MARK)
    return name_key(name) + mark + provision


def rank(document: str, start: int | None, quote: str, action: str) -> float:
    """A number that falls from duty to duty in the order of each document, and is below any other relation's worth."""
    return -float(int(document[2:7], 16) * 10**9 + (start or 0) + _place_in(quote, action) + 1)


def order_in_text(said: Assertion) -> tuple[int, int, str]:
    return said.end or 0, _place_in(said.evidence, said.object), said.subject


def _place_in(quote: str, words: str) -> int:
    """Where some words begin in a quote's last line."""
    line = quote.rfind("\n") + 1
    return max(line, quote.find(" ".join(words.split()[:2]), line))
