"""A sentence with its words tagged, and the searches that the other steps make in it."""

from __future__ import annotations

import re
import tomllib
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

from relkg.engines.embedded.parsing import parse
from relkg.engines.embedded.words import Word

Span = tuple[int, int]

_WORD = re.compile(r"\w+(?:[-‑/.]\w+)*|['’]s\b|\S")
_BRACKETS = re.compile(r"\((?:[^()]|\([^()]*\))*\)")
_COMMA_IN_NAME = re.compile(
    r"(?<=[\d)]),(?= (?:points?|(?:first|second|third|fourth) subparagraph) | \(?\d+\)?[,( ](?!\w+s\b)| \(\w\)| of )"
    r"|(?<=subparagraph),(?= point| of )|(?<=\d),(?=\d)"
)
_OBJECT_START = re.compile(
    r" (?:the|an?|any|all|each|every|its|their|his|her|your|it|them|this|that|these|those|such|to|on|with|up|out)\b"
)
_LISTS = tomllib.loads((files(__package__) / "words.toml").read_text(encoding="utf-8"))


@cache
def listed(name: str) -> frozenset[str]:
    return frozenset(_LISTS[name].split())


@cache
def pattern(name: str) -> re.Pattern[str]:
    return re.compile(_LISTS[name].replace("\n", ""))


@dataclass(frozen=True, slots=True)
class Token:
    start: int
    end: int
    lower: str
    tag: str
    lemma: str
    head: int
    """Where the word begins that this one hangs from in the parse."""
    role: str


class Line:
    """Long legal sentences defeat the parser, so the steps go by punctuation and tags, and ask it only in doubt."""

    def __init__(self, text: str) -> None:
        self.text = text
        masked = _COMMA_IN_NAME.sub("_", text)
        self.plain = _BRACKETS.sub(lambda aside: f"({'_' * (len(aside[0]) - 2)})", masked)
        """The text with brackets and the commas of references blanked out, each character in its place."""
        found = [word for word in _WORD.finditer(self.plain) if word[0].strip("_()")]
        words = [Word(word[0], *word.span(), word[0].strip("_")) for word in found]
        self._tokens = [
            Token(word.start, word.end, word.shown.lower(), t.tag_, t.lemma_.lower(), words[t.head.i].start, t.dep_)
            for word, t in zip(words, parse([words])[0] if words else (), strict=True)
        ]

    def tokens(self, start: int, end: int) -> list[Token]:
        first, stop = (bisect_left(self._tokens, at, key=lambda token: token.start) for at in (start, end))
        return self._tokens[first:stop]

    def words(self, start: int, end: int) -> str:
        return self.text[start:end].strip(" ,;:.")

    def segments(self, start: int, end: int) -> Iterator[Span]:
        """The stretches between commas."""
        for part in re.compile(r"[^,\s][^,]*").finditer(self.plain, start, end):
            yield part.start(), part.start() + len(part[0].rstrip())

    def is_verb(self, token: Token) -> bool:
        """Whether a word is a verb in its base form."""
        if token.lower in listed("verbs"):
            return True
        if token.lower in listed("verbs_or_nouns") and _OBJECT_START.match(self.plain, token.end):
            return token.tag in ("VB", "VBP") or not re.match(r" (?:to|on|with|that)\b", self.plain[token.end :])
        return token.tag == "VB"

    def leading_verb(self, start: int, end: int) -> Token | None:
        """The verb that a stretch begins with, after any adverbs."""
        for token in self.tokens(start, end):
            if self.is_verb(token):
                return token
            if not is_adverb(token):
                break
        return None

    def opens_aside(self, start: int, end: int) -> bool:
        """Whether a stretch begins as a condition, a time or another phrase that is no noun phrase."""
        if not (tokens := self.tokens(start, end)):
            return True
        first, *rest = tokens
        if first.lower == "such" and rest and rest[0].lower != "as":
            return False
        if first.lower in listed("openers") or re.match(
            r"(?i)not? later\b|other than|only (?:if|wh|in|after)", self.plain[start:]
        ):
            return True
        if first.tag in ("VBG", "VBN") and rest and rest[0].tag in ("IN", "DT", "TO", "PRP$"):
            return first.lower != "processing" and rest[0].lower != "of"
        return is_adverb(first) and first.lower != "only" and (not rest or rest[0].tag in ("IN", "WRB", "CC"))


def is_adverb(token: Token) -> bool:
    if token.lower in ("also", "further", "first", "least") or token.lower.endswith("ally"):
        return True
    return token.tag == "RB" and token.lower not in listed("verbs_or_nouns") and token.lower != "back"


def is_finite(token: Token) -> bool:
    return token.tag in ("VBZ", "VBP", "VBD", "MD")
