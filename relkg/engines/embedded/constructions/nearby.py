"""A cue read by word order, where the parse gives it no subject or no object."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from relkg.engines.embedded.candidates import Link
from relkg.engines.embedded.constructions.cued import takes_clause
from relkg.engines.embedded.cues import Cue, cues_at
from relkg.engines.embedded.lexicon import is_participle, listed, stem
from relkg.engines.embedded.parsing import word_of
from relkg.engines.embedded.syntax import is_among, is_noun, noun_after

if TYPE_CHECKING:
    from spacy.tokens import Token


def nearby(word: Token, cues: dict[str, list[Cue]]) -> Iterator[Link]:
    """The money supply is composed of currency, even if the parser took "composed" for an adjective."""
    for cue in () if word_of(word).is_name else cues_at(word.text, cues):
        words = tuple(word.doc[word.i : word.i + len(cue.stems)])
        if tuple(stem(token.text) for token in words) != cue.stems:
            continue
        left, helpers = _noun_before(word)
        agent = word.doc[words[-1].i + 1 : words[-1].i + 2].text == "by" and is_participle(word.lower_)
        if agent:
            words = (*words, words[-1].nbor())
        right = noun_after(words[-1])
        if left is None or right is None or not (agent or _is_predicate(word, cue, helpers)):
            continue
        ends = (right, left) if agent else (left, right)
        yield Link("nearby", ends[0], cue.senses, ends[1], words)
        return


def _is_predicate(word: Token, cue: Cue, helpers: list[str]) -> bool:
    copular = "be" in map(stem, helpers)
    if word.lower_.endswith("ing") or takes_clause(word) or is_among(word, "shielding_verbs"):
        return False
    if cue.ends_in_preposition:
        return copular or (word.pos_ == "VERB" and not cue.passive)
    if copular or is_among(word, "clause_verbs") or word.dep_ in ("amod", "compound", "pobj", "dobj"):
        return False
    return word.pos_ == "VERB" or (word.lower_.endswith("s") and word_of(word.nbor(-1)).is_name)


def _noun_before(word: Token) -> tuple[Token | None, list[str]]:
    """The nearest noun, across auxiliaries, adverbs and "which", with the words that were crossed."""
    crossed: list[str] = []
    for token in reversed(word.doc[max(0, word.i - 6) : word.i]):
        if is_noun(token):
            return token, crossed
        relative = token.lower_ in ("which", "that") or (token.text == "," and crossed[-1:] == ["which"])
        if not (relative or token.pos_ == "ADV" or token.lower_ in listed("auxiliaries") | listed("negations")):
            break
        crossed.append(token.lower_)
    return None, crossed
