"""What a query looks for: each of its words, with the other wordings that may stand for it."""

from __future__ import annotations

import re
import tomllib
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cache
from importlib.resources import files
from itertools import pairwise

from relkg.domain.search.terms import AMOUNT, DATE, DURATION, terms_of

Wording = tuple[str, ...]
"""Terms that must all be in a sentence."""

_SYNONYM = 0.6
_MOST_NEEDS, _MOST_WORDINGS = 24, 10
_ASKS_FOR = {
    r"how (?:long|soon|quickly|fast|often|old|many (?:hours|days|weeks|months|years))\b": (DURATION,),
    r"\b(?:deadline|time ?(?:limit|frame))s?\b|^(?:by |since |from |until )?when\b": (DURATION, DATE),
    r"how (?:much|big|large|high)\b": (AMOUNT,),
}
_OF_THE_QUESTION = re.compile(
    r"\bhow (?:long|soon|often|many|much)\b|\bwhat happens\b|\b(?:something|anything|please)\b"
)


@dataclass
class Need:
    term: str
    wordings: dict[Wording, float] = field(default_factory=dict)
    """The share of the term's worth that each wording earns. The term itself earns it all."""


def needs_of(query: str, aliases: Iterable[tuple[str, Sequence[str]]]) -> list[Need]:
    """`aliases` has the names in the query, each with the other names of its concept."""
    terms = terms_of(_OF_THE_QUESTION.sub(" ", query)) or terms_of(query)
    needs = {term: Need(term, {(term,): 1.0}) for term in list(dict.fromkeys(terms))[:_MOST_NEEDS]}

    def widen(asked: Sequence[str], other: Wording, share: float) -> None:
        for need in (needs[term] for term in asked if other and set(asked) <= needs.keys()):
            if len(need.wordings) < _MOST_WORDINGS:
                need.wordings.setdefault(other, share)

    for name, others in aliases:
        for alias in others:
            widen(terms_of(name), tuple(terms_of(alias)), 1.0)
    for one, two in pairwise(re.findall(r"[^\W\d_]+", query)):  # "log file" finds "logfile".
        if len(both := terms_of(f"{one} {two}")) == 2:
            widen(both, tuple(terms_of((one + two).lower())), 1.0)
    for wording, synonyms in _synonyms().items():
        for synonym in synonyms if set(wording) <= needs.keys() else ():
            widen(wording, synonym, _SYNONYM)
    return list(needs.values())


def halves(word: str) -> list[Wording]:
    """The ways to write a word as two, so that "logfile" finds "log file"."""
    pairs = (tuple(terms_of(f"{word[:at]} {word[at:]}")) for at in range(3, len(word) - 2))
    return [pair for pair in pairs if len(pair) == 2]


def asked_for(query: str) -> set[str]:
    """The terms for what an answer would give: a duration, a date or an amount."""
    return {term for pattern, terms in _ASKS_FOR.items() if re.search(pattern, query.lower()) for term in terms}


@cache
def _synonyms() -> dict[Wording, list[Wording]]:
    found: dict[Wording, list[Wording]] = defaultdict(list)
    for group in tomllib.loads((files(__package__) / "synonyms.toml").read_text(encoding="utf-8"))["groups"]:
        wordings = list(dict.fromkeys(tuple(terms_of(phrase)) for phrase in group.split(",")))
        for wording in wordings:
            found[wording] += [other for other in wordings if other != wording]
    return dict(found)
