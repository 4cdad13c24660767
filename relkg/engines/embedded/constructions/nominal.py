"""Constructions in which a noun does the work of a cue verb."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from relkg.engines.embedded.candidates import Link
from relkg.engines.embedded.cues import Cue, senses_of
from relkg.engines.embedded.lexicon import table
from relkg.engines.embedded.parsing import word_of
from relkg.engines.embedded.syntax import complement, is_noun, members, owner_of, subject_of

if TYPE_CHECKING:
    from spacy.tokens import Token

Cues = dict[str, list[Cue]]


def nominalisation(noun: Token, cues: Cues) -> Iterator[Link]:
    """Zeta's dependency on Alpha is new. We like the use of Alpha by Zeta, and the integration of Zeta with Beta."""
    entry = table("lexicon")["nominals"].get(noun.lemma_.lower())
    mistagged = noun.lower_ == "support" and noun.doc[noun.i + 1 : noun.i + 2].text == "for"
    if entry is None or not (is_noun(noun) or mistagged) or not (senses := senses_of(entry["cue"], cues)):
        return
    right = complement(noun, *entry["object"].split())
    both = complement(noun, "between") if senses[0].symmetric else None
    if both is not None and len(ends := members(both)) == 2:
        yield Link("nominalisation", ends[0], senses, ends[1], (noun, both.head))
        return
    left = owner_of(noun) or complement(noun, *entry["subject"].split())
    if left is None and right is not None:
        left = complement(right, *(word for word in entry["subject"].split() if word != "of"))
    elif left is not None and right is None and left.i > noun.i:
        right = complement(left, *entry["object"].split())
    if left is None and noun.i and (word_of(noun.nbor(-1)).is_name or noun.nbor(-1).tag_ == "NNP"):
        left = noun.nbor(-1)
    if left is None and noun.dep_ in ("dobj", "pobj"):
        left = _implied_owner(noun)
    elif left is not None and right is None and left.i > noun.i > 0 and noun.lower_ == "support":
        right = noun.nbor(-1) if word_of(noun.nbor(-1)).is_name else None  # "Alpha support in Zeta"
    if left is not None and right is not None and left != right:
        yield Link("nominalisation", left, senses, right, (noun, *([right.head] if right.head.i > noun.i else [])))


def table_row(header: Token, cues: Cues) -> Iterator[Link]:
    """A row "Zeta | Alpha" under the header "Name | Depends on"."""
    if word_of(header).cue and (senses := senses_of(word_of(header).cue, cues)):
        yield Link("table_row", header.nbor(-1), senses, header.nbor(), (header,))


def _implied_owner(noun: Token) -> Token | None:
    """Zeta in "Zeta has native integration with" and "Zeta improves its integration with"."""
    verb = next((word for word in noun.ancestors if word.pos_ in ("VERB", "AUX")), None)
    if verb is None or noun.lower_ in ("support", "dependency"):  # These have cues of their own.
        return None
    owned = any(word.lower_ in ("its", "their") for word in noun.lefts)
    return subject_of(verb) if owned or (noun.head == verb and verb.lemma_ in ("have", "offer", "add")) else None
