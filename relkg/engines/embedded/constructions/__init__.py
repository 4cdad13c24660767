"""The ways in which English states a relation. Each construction is one function over a token."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING

from relkg.engines.embedded.candidates import Link
from relkg.engines.embedded.constructions import adjuncts, changes, cued, duties, kinds, nominal
from relkg.engines.embedded.cues import Cue
from relkg.engines.embedded.lexicon import stem, stems, table
from relkg.engines.embedded.parsing import word_of

if TYPE_CHECKING:
    from spacy.tokens import Doc, Token

_UNCUED = (
    nominal.table_row,
    nominal.nominalisation,
    kinds.copula,
    kinds.definition,
    kinds.examples,
    kinds.and_other,
    kinds.gloss,
    duties.obligation,
    duties.equipment,
    adjuncts.allowance,
    adjuncts.precondition,
    adjuncts.necessity,
    changes.support_change,
    changes.transition,
    changes.former_name,
)
# These leave the word free for another reading.
_BESIDE = (
    adjuncts.channel,
    duties.imposed_duty,
    changes.release_note,
    changes.removal,
    changes.deprecation,
    changes.possession,
)
_OPENING_LISTS = (
    "anchors", "classifying_verbs", "owed_verbs", "duty_verbs", "equipping_verbs", "allowing_verbs",
    "removing_verbs", "releasing_verbs", "changing_words", "retiring_words", "readying_verbs",
)  # fmt: skip


def find_links(tree: Doc, cues: dict[str, list[Cue]]) -> Iterator[Link]:
    """Every link in a sentence. A word has one reading, so "shall provide" is a duty and no ENABLES."""
    for token in tree:
        if not _may_open(token, cues):
            continue
        links = [link for construction in _UNCUED for link in construction(token, cues)]
        yield from links or cued.links_at(token, cues)
        yield from (link for construction in _BESIDE for link in construction(token, cues))


def _may_open(token: Token, cues: dict[str, list[Cue]]) -> bool:
    """Most words begin no construction, and asking each one about them would cost as much as half a parse."""
    root = stem(token.text)
    return root in cues or root in _openers() or token.dep_ in ("attr", "ROOT") or bool(word_of(token).cue)


@cache
def _openers() -> frozenset[str]:
    return frozenset(map(stem, table("lexicon")["nominals"])).union(*map(stems, _OPENING_LISTS))
