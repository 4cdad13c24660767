"""Constructions in which a noun does the work of a cue verb."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from relkg.engines.embedded.candidates import Link
from relkg.engines.embedded.cues import Cue, senses_of
from relkg.engines.embedded.lexicon import table
from relkg.engines.embedded.parsing import word_of
from relkg.engines.embedded.syntax import child, complement, is_noun, members, owner_of

if TYPE_CHECKING:
    from spacy.tokens import Token

Cues = dict[str, list[Cue]]


def nominalisation(noun: Token, cues: Cues) -> Iterator[Link]:
    """Zeta's dependency on Alpha is new. We like the use of Alpha by Zeta, and the integration of Zeta with Beta."""
    entry = table("lexicon")["nominals"].get(noun.lemma_.lower())
    if entry is None or not is_noun(noun) or not (senses := senses_of(entry["cue"], cues)):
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
    if left is None and (before := child(noun, "compound")) is not None and word_of(before).is_name:
        left = before
    if left is not None and right is not None and left != right:
        yield Link("nominalisation", left, senses, right, (noun, right.head))


def table_row(header: Token, cues: Cues) -> Iterator[Link]:
    """A row "Zeta | Alpha" under the header "Name | Depends on"."""
    if word_of(header).cue and (senses := senses_of(word_of(header).cue, cues)):
        yield Link("table_row", header.nbor(-1), senses, header.nbor(), (header,))
