"""The ways in which English states a relation. Each construction is one function over a token."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from relkg.engines.embedded.candidates import Link
from relkg.engines.embedded.constructions import adjuncts, changes, cued, duties, kinds, nearby, nominal
from relkg.engines.embedded.cues import Cue

if TYPE_CHECKING:
    from spacy.tokens import Doc

_UNCUED = (
    nominal.table_row,
    nominal.nominalisation,
    kinds.copula,
    kinds.definition,
    kinds.examples,
    kinds.and_other,
    kinds.apposition,
    kinds.naming,
    kinds.colon_list,
    kinds.namely,
    kinds.gloss,
    duties.obligation,
    duties.equipment,
    adjuncts.instrument,
    adjuncts.allowance,
    adjuncts.purpose,
    adjuncts.reason,
    adjuncts.substitution,
    adjuncts.necessity,
    adjuncts.possibility,
    changes.transition,
)
# These leave the word free for another reading.
_BESIDE = (
    adjuncts.channel,
    duties.imposed_duty,
    changes.release_note,
    changes.removal,
    changes.possession,
    changes.named_part,
    changes.located_part,
)


def find_links(tree: Doc, cues: dict[str, list[Cue]]) -> Iterator[Link]:
    """Every link in a sentence. A word has one reading, so "shall provide" is a duty and no ENABLES."""
    for token in tree:
        links = [link for construction in _UNCUED for link in construction(token, cues)]
        yield from links or cued.links_at(token, cues) or nearby.nearby(token, cues)
        yield from (link for construction in _BESIDE for link in construction(token, cues))
