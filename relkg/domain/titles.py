"""The other names by which people call a law or a standard, so that it is one concept under all of them."""

from __future__ import annotations

import re

from relkg.domain.acronyms import SMALL_WORDS, find_acronyms
from relkg.domain.names import name_key
from relkg.domain.text import DocumentText

_KINDS = ("Act", "Regulation", "Directive", "Law", "Code", "Convention", "Standard", "Framework", "Policy")
_EU_NUMBER = re.compile(
    r"(?i)(Regulation|Directive|Decision)\s+(?:\((E[UC]|EEC)\)\s+)?(No\.?\s+)?(\d+/\d+)(/E[UC]|/EEC)?\b"
)
_OPENING_LINES = 12


def aliases_in(document: DocumentText) -> list[tuple[str, str]]:
    """The keys of the acronyms that a document defines and of its own other names, each with its long form's key."""
    named = [*find_acronyms(document.text), *((name, document.title) for name in other_names(document))]
    return sorted({(name_key(short), name_key(long)) for short, long in named if name_key(short) != name_key(long)})


def other_names(document: DocumentText) -> list[str]:
    return [*_numbers(document), *_short_forms(document.title.split())] if document.title else []


def _numbers(document: DocumentText) -> list[str]:
    """An EU act opens with its number, in capitals. A guide that only cites one does not."""
    lines = document.text[:2000].split("\n")[:_OPENING_LINES]
    found = next((match for line in lines if (match := _EU_NUMBER.match(line)) and match[1].isupper()), None)
    if not found:
        return []
    kind, body, number = found[1].title(), found[2] or (found[5] or "/EU")[1:], found[4]
    return [f"{kind} {form}" for form in (f"({body}) {number}", f"({body}) No {number}", number, f"{number}/{body}")]


def _short_forms(words: list[str]) -> list[str]:
    """ "AIA" and "AI Act" for the Artificial Intelligence Act; "NIS 2" for the NIS 2 Directive."""
    if len(words) < 2 or words[-1] not in _KINDS:
        return []
    *subject, kind = words
    if all(word.isupper() or word.isdigit() for word in subject):
        # "AI" is not the AI Act, but "NIS 2" is its directive.
        forms = [" ".join(subject)] if re.search(r"[A-Z] ?\d", " ".join(subject)) else []
    else:
        initials = "".join(word[0] for word in subject if word not in SMALL_WORDS)
        forms = [f"{initials}{kind[0]}", f"{initials} {kind}"] if len(initials) > 1 and initials.isupper() else []
    return [*forms, *(f"EU {form}" for form in forms if kind in _KINDS[:3])]
