"""Constructions in which a phrase beside the verb states the relation."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from relkg.engines.embedded.candidates import Link
from relkg.engines.embedded.cues import Cue, Sense
from relkg.engines.embedded.syntax import (
    child,
    children,
    is_among,
    is_noun,
    is_passive,
    phrase_head,
    subject_of,
)

if TYPE_CHECKING:
    from spacy.tokens import Token

Cues = dict[str, list[Cue]]


def instrument(word: Token, cues: Cues) -> Iterator[Link]:
    """Backups are encrypted using AES. Zeta fetches images by using HTTPS."""
    if word.lower_ != "using" or (word.dep_ == "xcomp" and word.head.i == word.i - 1 and not is_passive(word.head)):
        return
    verb = word.head.head if word.head.lower_ == "by" else word.head
    if verb.dep_ == "dobj":
        verb = verb.head
    user = subject_of(verb) if verb.pos_ == "VERB" and verb != word else None
    if user is not None and child(word, "nsubj", "aux") is None:
        for tool in children(word, "dobj", "pobj"):
            yield Link("instrument", user, (Sense("USES"),), tool, (verb, word))


def reason(due: Token, cues: Cues) -> Iterator[Link]:
    """The outage was due to a memory leak. We saw data loss due to a memory leak."""
    if not _opens(due, "due to"):
        return
    effect: Token | None = due.nbor(-1)
    if not is_noun(due.nbor(-1)):
        occurs = due.head.lemma_ in ("be", "occur", "arise", "happen") and child(due.head, "attr") is None
        effect = subject_of(due.head) if occurs else None
    if effect is not None:
        yield Link("reason", phrase_head(due.nbor(2)), (Sense("CAUSES"),), effect, (due, due.nbor()))


def substitution(instead: Token, cues: Cues) -> Iterator[Link]:
    """Zeta now loads Alpha instead of Beta."""
    if not _opens(instead, "instead of"):
        return
    new, old = instead.nbor(-1), phrase_head(instead.nbor(2))
    if is_noun(new) and is_noun(old):
        yield Link("substitution", new, (Sense("REPLACES"),), old, (instead, instead.nbor()))


def necessity(without: Token, cues: Cues) -> Iterator[Link]:
    """Zeta cannot run without Alpha."""
    verb, needed = without.head, child(without, "pobj")
    if without.lower_ != "without" or needed is None or child(verb, "neg") is None:
        return
    subject = subject_of(verb)
    if subject is not None and is_among(verb, "working_verbs"):
        yield Link("necessity", subject, (Sense("REQUIRES"),), needed, (without, verb, *children(verb, "aux", "neg")))


def possibility(possible: Token, cues: Cues) -> Iterator[Link]:
    """Zeta makes remote access possible."""
    verb = possible.head
    if possible.lower_ != "possible" or verb.lemma_ != "make" or is_passive(verb):
        return
    subject, enabled = subject_of(verb), possible.nbor(-1) if possible.i else possible
    if subject is not None and is_noun(enabled):
        yield Link("possibility", subject, (Sense("ENABLES"),), enabled, (verb, possible))


def _opens(token: Token, phrase: str) -> bool:
    """Whether the two-word phrase begins here, with words on both sides of it."""
    tree = token.doc
    return 0 < token.i < len(tree) - 2 and f"{token.lower_} {token.nbor().lower_}" == phrase
