"""Acronyms that a text defines: "Container Runtime Interface (CRI)", or the other way round."""

from __future__ import annotations

import re

from relkg.domain.names import name_key

_SHORT = r"(?:[A-Z]{2,5} [A-Z]{2,5}|[A-Za-z][A-Za-z0-9&]{1,9})"
_QUOTE = "[\"'‘’“”]?"
_AFTER = re.compile(rf"\((?:the )?{_QUOTE}({_SHORT}){_QUOTE}\)")
_BEFORE = re.compile(rf"\b({_SHORT}) \(([^()\n]{{5,100}})\)")
SMALL_WORDS = {"a", "an", "and", "as", "by", "de", "for", "in", "of", "on", "the", "to", "with", "&"}


def find_acronyms(text: str) -> list[tuple[str, str]]:
    """(acronym, long form) pairs as they are written, each once."""
    if "(" not in text:
        return []
    found: dict[tuple[str, str], tuple[str, str]] = {}
    for match in _AFTER.finditer(text):
        clause = re.split(r"[\n,;:()]|\. ", text[max(0, match.start() - 120) : match.start()])[-1]
        words = [word.strip("\"'‘’“”") for word in clause.split()]
        phrases = (" ".join(words[-count:]) for count in range(1, len(words) + 1))
        if long := next((phrase for phrase in phrases if abbreviates(match[1], phrase)), None):
            found.setdefault((name_key(match[1]), name_key(long)), (match[1], long))
    for match in _BEFORE.finditer(text):
        if abbreviates(match[1], match[2]):
            found.setdefault((name_key(match[1]), name_key(match[2])), (match[1], match[2]))
    return list(found.values())


def abbreviates(short: str, phrase: str) -> bool:
    """Whether each word of the phrase but the small ones gives the acronym its initial, in order."""
    if sum(map(str.isupper, short)) < 2:
        return False
    words = re.findall(r"[^\W_]+|&", re.sub(r"(?<=[a-z])(?=[A-Z])|['’]s\b", " ", phrase).casefold())
    if len(words) < 2 or words[0] in SMALL_WORDS or words[-1] in SMALL_WORDS:
        return False
    letters = short.removesuffix("s").replace(" ", "").casefold()
    return letters not in words and _spells(letters, words)


def shortens(short: str, name: str) -> bool:
    """Whether it is the name with all its words as an acronym, or all but the last, as in "AI Act"."""
    acronym, _, last = short.upper().strip().partition(" ")
    start, _, end = name.rpartition(" ")
    return end.upper() == last and abbreviates(acronym, start) if last else abbreviates(acronym, name)


def _spells(letters: str, words: list[str]) -> bool:
    if not words:
        return not letters
    word, rest = words[0], words[1:]
    if word in SMALL_WORDS and _spells(letters, rest):
        return True
    if not letters or letters[0] != word[0]:
        return False
    # A word may give a second letter too, as "hypertext" does in HTTP.
    return _spells(letters[1:], rest) or (len(letters) > 1 and letters[1] in word[1:] and _spells(letters[2:], rest))
