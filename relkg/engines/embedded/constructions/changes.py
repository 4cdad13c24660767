"""Constructions that say what a product has, gains or loses, and what takes over from what."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from relkg.engines.embedded.candidates import Link
from relkg.engines.embedded.cues import Cue, Sense
from relkg.engines.embedded.lexicon import listed
from relkg.engines.embedded.parsing import word_of
from relkg.engines.embedded.syntax import (
    child,
    children,
    complement,
    described_by,
    is_among,
    is_noun,
    is_passive,
    noun_after,
    subject_of,
)

if TYPE_CHECKING:
    from spacy.tokens import Token

Cues = dict[str, list[Cue]]
PART = (Sense("PART_OF"),)
FORMER_PART = (Sense("PART_OF", ending=True),)


def release_note(verb: Token, cues: Cues) -> Iterator[Link]:
    """Alpha was deprecated in Zeta 1.2. Zeta 1.4 removes Alpha. Support for Beta was added in Zeta 1.4."""
    ends = is_among(verb, "removing_verbs")
    if verb.pos_ != "VERB" or not (ends or is_among(verb, "releasing_verbs")) or complement(verb, "from") is not None:
        return
    subject = subject_of(verb)
    part = subject if is_passive(verb) else child(verb, "dobj")
    release = subject if subject is not None and subject != part and word_of(subject).version else _release_at(verb)
    if part is None or release is None:
        return
    if part.lower_ == "support":
        if is_passive(verb) and (supported := complement(part, "for")) is not None:
            yield Link("release_support", release, (Sense("ENABLES", ending=ends),), supported, (verb, part))
    else:
        yield Link("removal" if ends else "release_note", part, FORMER_PART if ends else PART, release, (verb,))


def support_change(verb: Token, cues: Cues) -> Iterator[Link]:
    """Support for Alpha was removed from Zeta. Support for Alpha has been added to Zeta."""
    ends = is_among(verb, "removing_verbs")
    support = subject_of(verb) if (ends or is_among(verb, "releasing_verbs")) and is_passive(verb) else None
    if support is None or support.lower_ != "support":
        return
    product, supported = complement(verb, "from" if ends else "to"), complement(support, "for")
    if product is not None and supported is not None:
        yield Link("release_support", product, (Sense("ENABLES", ending=ends),), supported, (verb, support))


def removal(noun: Token, cues: Cues) -> Iterator[Link]:
    """The removal of Alpha from Zeta broke nothing. We regret the Alpha removal in Zeta 1.4."""
    if noun.lower_ != "removal":
        return
    part = complement(noun, "of")
    whole = complement(noun, "from")
    if part is None:
        part = child(noun, "compound", "poss")
    elif whole is None:
        whole = complement(part, "from")
    if part is not None and whole is None:
        whole = _release_at(noun) or _release_at(part)
    if part is not None and whole is not None and word_of(whole).is_name:
        yield Link("removal", part, FORMER_PART, whole, (noun,))


def possession(verb: Token, cues: Cues) -> Iterator[Link]:
    """Zeta has a plugin loader. Zeta no longer has Alpha."""
    if verb.lemma_ != "have" or any(aux.lower_ in ("shall", "must", "should", "to") for aux in verb.lefts):
        return
    subject, part = subject_of(verb), child(verb, "dobj")
    if subject is None or part is None or not word_of(subject).is_name or child(verb, "ccomp", "xcomp") is not None:
        return
    if word_of(part).is_name or is_among(part, "part_nouns"):
        yield Link("possession", part, PART, subject, (verb,))


def transition(word: Token, cues: Cues) -> Iterator[Link]:
    """We switched from Alpha to Zeta. The migration from Alpha to Zeta is over."""
    if not is_among(word, "changing_words"):
        return
    holders = [word, *children(word, "dobj")]
    old = next((noun for holder in holders if (noun := complement(holder, "from")) is not None), None)
    if old is None or not is_noun(old):
        return
    new = next((noun for holder in (old, old.head, *holders) if (noun := complement(holder, "to")) is not None), None)
    if new is not None and new.i > old.i:
        yield Link("transition", new, (Sense("REPLACES"),), old, (word, old.head, new.head))


def deprecation(retired: Token, cues: Cues) -> Iterator[Link]:
    """Alpha is deprecated; use Zeta instead. Alpha was removed, so please switch to Zeta."""
    if retired.lower_ not in listed("retiring_words"):
        return
    old = described_by(retired) or (subject_of(retired) if is_passive(retired) else None)
    for verb in retired.doc[retired.i + 1 : -2] if old is not None else ():
        moves = is_among(verb, "changing_words") and verb.nbor().lower_ == "to"
        advises = verb.lower_ in ("use", "using") and any(word.lower_ == "instead" for word in verb.doc[retired.i :])
        new = noun_after(verb.nbor() if moves else verb) if moves or advises else None
        if old is not None and new is not None:
            yield Link("deprecation", new, (Sense("REPLACES"),), old, (verb,))
            return


def former_name(formerly: Token, cues: Cues) -> Iterator[Link]:
    """Zeta (formerly Alpha) is fast. Zeta, previously known as Alpha, is fast."""
    if formerly.lower_ not in ("formerly", "previously") or not 1 < formerly.i < len(formerly.doc) - 2:
        return
    last = formerly
    while last.i < len(last.doc) - 2 and last.nbor().lower_ in ("known", "called", "named", "as"):
        last = last.nbor()
    new, old = formerly.nbor(-2), noun_after(last)
    if formerly.nbor(-1).text == "," and is_noun(new) and old is not None and word_of(old).is_name:
        yield Link("former_name", new, (Sense("REPLACES"),), old, (formerly,))


def _release_at(word: Token) -> Token | None:
    """Zeta 1.4 in "in Zeta 1.4", "as of Zeta 1.4" and "with the release of Zeta 1.4"."""
    phrases = [phrase for phrase in children(word, "prep") if phrase.lower_ in ("in", "as", "with", "since")]
    found = (token for phrase in phrases for token in phrase.subtree if token.i - phrase.i <= 4)
    return next((token for token in found if word_of(token).version), None)
