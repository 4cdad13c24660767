"""The further pairs that a sentence speaks of when it sets one name against another."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

from relkg.engines.embedded.candidates import Candidate
from relkg.engines.embedded.judging.clauses import Clause, phrase_start
from relkg.engines.embedded.lexicon import pattern
from relkg.engines.embedded.mentions import mentions_at
from relkg.engines.embedded.parsing import span_of
from relkg.engines.embedded.syntax import child, is_among, is_noun, noun_after, subject_of

if TYPE_CHECKING:
    from spacy.tokens import Token


def contrasts(candidate: Candidate, clause: Clause) -> Iterator[Candidate]:
    """Beta in "Zeta uses Alpha instead of Beta", and in "Unlike Beta, Zeta uses Alpha"."""
    if clause.type in ("REPLACES", "SUBTYPE_OF", "PART_OF", "VERSION_OF"):
        return
    for side, end in zip(("subject", "object"), clause.ends, strict=True):
        for rival in _rivals(end, clause):
            for name in mentions_at(rival):
                if name.head not in clause.ends:
                    yield replace(candidate, **{side: name.span})  # type: ignore[arg-type]


def _rivals(end: Token, clause: Clause) -> Iterator[Token]:
    tree = end.doc
    rival = noun_after(tree[0]) if tree[0].lower_ == "unlike" else None
    if rival is not None and phrase_start(end).i == rival.i + 2:
        yield rival
    if end.i < clause.word.i and phrase_start(end).lower_ not in ("all", "every"):
        return
    for last in reversed(tree[end.i + 1 : end.i + 6]):
        marker = " ".join(token.lower_ for token in tree[end.i + 1 : last.i + 1])
        if pattern("rival_marker").fullmatch(marker) and (rival := noun_after(last)) is not None:
            if rival.dep_ != "nsubj" or end.i < clause.word.i:
                yield rival
            return


def migration(clause: Clause) -> Iterator[Candidate]:
    """The use of Alpha that "Zeta migrated from Alpha to Beta" ends."""
    verb = clause.word
    if clause.type != "REPLACES" or not is_among(verb, "moving_verbs") or verb.tag_ not in ("VBD", "VBN"):
        return
    user = child(verb, "dobj") or subject_of(verb)
    if user is not None and is_noun(user) and user not in clause.ends:
        for name in mentions_at(user):
            for old in mentions_at(clause.object)[:1]:
                cue = tuple(map(span_of, clause.predicate[:2]))
                yield Candidate(name.span, "USES", old.span, cue)
