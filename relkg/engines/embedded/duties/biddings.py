"""The words that bind, forbid or allow: "shall", "is not permitted to", "has the right to"."""

from __future__ import annotations

import re
from dataclasses import dataclass

_BE = r"(?:is|are|(?:shall|will|must) be)(?: also| hereby| strictly| expressly| further)?"
_NOT_BE = r"(?:(?:is|are) (?:not|never)|(?:shall|will|may) not be)"
_HAVE = r"(?:(?:shall|will) (?:also )?have|has|have|reserves?|retains?)"
_NEVER = (
    r"(?:not(?! (?:only|later|less))|never|neither|no longer|in no (?:case|event|way)|under no circumstances"
    r"|at no time)"
)
_WORDINGS = {
    "exempt": rf"{_NOT_BE} (?:obliged|obligated|required|bound) to|need not|do(?:es)? not (?:have|need) to"
    rf"|(?:{_BE} under|{_HAVE}) no (?:obligation|duty) to",
    "no_right": r"(?:shall|will|does|do) not have (?:the|a|any) right to",
    "banned_from": rf"{_BE} (?:prohibited|forbidden|barred|banned) from",
    "MUST_NOT": rf"{_NOT_BE} (?:permitted|allowed|authori[sz]ed|entitled) to|{_BE} (?:forbidden|prohibited) to"
    rf"|(?:agrees?|undertakes?|{_BE} required) not to",
    "PROHIBITS": rf"{_BE} (?:prohibited|forbidden|banned)|{_NOT_BE} (?:permitted|allowed)",
    "prohibits": r"prohibits|forbids",
    "never": rf"(?:shall|must|may|will)(?: also| therefore| however)?,? {_NEVER}|cannot|mustn['’]t",
    "MAY": rf"{_HAVE} (?:(?:the|a) )?(?:exclusive )?(?:rights?|powers?|authority)(?: at least)? to"
    rf"|{_BE} (?:entitled|permitted|allowed|authori[sz]ed|empowered) to"
    r"|(?<!as the case )may",
    "MUST": rf"{_BE} (?:required|obliged|obligated|expected) to|{_HAVE} (?:the|an?) (?:obligation|duty) to"
    r"|(?:is|are) responsible for(?= \w+ing\b)|(?:has|have|needs?|agrees?|undertakes?) to|shall|must|will",
}
BIDDING = re.compile("|".join(rf"\b(?P<{name}>{words})\b" for name, words in _WORDINGS.items()), re.IGNORECASE)
_TYPES = {"exempt": "MUST", "no_right": "MAY", "banned_from": "MUST_NOT", "never": "MUST_NOT", "prohibits": "PROHIBITS"}


@dataclass(frozen=True, slots=True)
class Bidding:
    start: int
    end: int
    words: str
    type: str
    is_negated: bool = False
    """True for an exemption, which is a denied MUST and never a MUST_NOT."""

    @property
    def is_strong(self) -> bool:
        """Whether the wording binds wherever it stands. "May" and "has to" also occur in mere descriptions."""
        return self.words.lower().startswith(("shall", "must"))

    @property
    def needs_party(self) -> bool:
        """Whether the wording, said of a thing, only describes it: "the form will open"."""
        return bool(re.match(r"(?i)will\b|can|agree|undertake|.*(?:expected|responsible)", self.words))


def biddings_in(text: str, start: int, end: int) -> list[Bidding]:
    found = []
    for match in BIDDING.finditer(text, start, end):
        name = match.lastgroup or ""
        is_name = match[0] in ("May", "Will") and (match.start() > start or not text[match.end() :][1:2].islower())
        if not is_name:
            found.append(Bidding(*match.span(), match[0], _TYPES.get(name, name), name in ("exempt", "no_right")))
    return found
