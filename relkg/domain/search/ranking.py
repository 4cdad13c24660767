"""Ranking sentences for a query, in two steps: a shortlist from the index, then a closer look at each.

The work is bounded whatever the size of the text, since no more than `MOST_MATCHES` ids are read for one wording.
"""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from itertools import pairwise

import numpy as np

from relkg.domain.search.entries import CONTEXT, TITLE, Entry
from relkg.domain.search.needs import Need, Wording

MOST_MATCHES = 3000
SHORTLIST = 120
# The shares of a term's worth that a sentence earns when the term is only near it.
_IN_CONTEXT, _IN_TITLE, _BEFORE, _AFTER = 0.65, 0.6, 0.5, 0.35
_ALSO_IN_CONTEXT = 0.2
_SIDE_BY_SIDE = 0.3
_GIVES_WHAT_IS_ASKED = 0.2
_USUAL_LENGTH, _LENGTH_COST = 18, 0.12

Matches = Mapping[Wording, Sequence[int]]
"""The ids of the entries that have each wording."""


def worth(matches: int, total: int) -> float:
    """The rarer a term, the more it tells."""
    matches = min(total, matches if matches < MOST_MATCHES else max(2 * MOST_MATCHES, total // 20))
    return math.log(1 + (total - matches + 0.5) / (matches + 0.5))


def worths(needs: Sequence[Need], matches: Matches, total: int) -> list[dict[Wording, float]]:
    """What each wording of each need earns. Another wording never earns more than the need's own term."""
    found = []
    for need in needs:
        own = worth(len(matches[need.term,]), total)
        present = {wording: share for wording, share in need.wordings.items() if matches[wording] or len(wording) == 1}
        found.append({w: share * min(own, worth(len(matches[w]), total)) for w, share in present.items()})
    return found


def shortlist(
    needs: Sequence[Need], earnings: Sequence[Mapping[Wording, float]], matches: Matches, size: int
) -> list[int]:
    """The ids that earn most from the wordings in them, in their headings, and in the sentence before."""
    ids, earned = [], []
    for need, earning in zip(needs, earnings, strict=True):
        sources = [(matches[w], shift, value * share) for w, value in earning.items() for shift, share in _SHIFTS]
        sources.append((matches[CONTEXT + need.term,], 0, earning[need.term,] * _IN_CONTEXT))
        sources.sort(key=lambda source: -source[2])
        every = np.concatenate([np.asarray(found, dtype=np.int64) + shift for found, shift, _ in sources])
        values = np.repeat([value for _, _, value in sources], [len(found) for found, _, _ in sources])
        unique, best = np.unique(every, return_index=True)
        ids.append(unique)
        earned.append(values[best])
    unique, places = np.unique(np.concatenate(ids), return_inverse=True)
    sums = np.bincount(places, np.concatenate(earned))
    return [int(each) for each in unique[np.argsort(-sums, kind="stable")[:size]]]


_SHIFTS = ((0, 1.0), (1, _BEFORE))


def ranked(
    ids: Sequence[int], entries: Mapping[int, Entry], earnings: Sequence[Mapping[Wording, float]], asked: set[str]
) -> list[Entry]:
    """The best first. `entries` has the neighbours too. A sentence that repeats a better one comes after all others."""
    terms = {id: set(entry.terms.split()) for id, entry in entries.items()}
    scores = {id: _score(entries[id], entries, terms, earnings, asked) for id in ids if id in entries}
    seen: set[frozenset[str]] = set()
    firsts: list[Entry] = []
    repeats: list[Entry] = []
    for id in sorted(filter(scores.__getitem__, scores), key=lambda id: (-scores[id], id)):
        own = frozenset(term for term in terms[id] if term[0] not in (CONTEXT, TITLE))
        (repeats if own in seen else firsts).append(entries[id])
        seen.add(own)
    return firsts + repeats


def _score(
    entry: Entry,
    entries: Mapping[int, Entry],
    terms: Mapping[int, set[str]],
    earnings: Sequence[Mapping[Wording, float]],
    asked: set[str],
) -> float:
    own = terms[entry.id]
    before, after = (
        terms[id] if id in entries and entries[id].document_id == entry.document_id else set()
        for id in (entry.id - 1, entry.id + 1)
    )
    order = [term for term in entry.terms.split() if term[0] not in (CONTEXT, TITLE)]
    for_length = 1 / (1 + _LENGTH_COST * max(-0.5, len(order) / _USUAL_LENGTH - 1))

    def share(wording: Wording) -> float:
        in_context = all(CONTEXT + term in own for term in wording)
        if own.issuperset(wording):
            return for_length + _ALSO_IN_CONTEXT * (in_context and not entry.is_heading)
        in_title = all(TITLE + term in own for term in wording)
        near = (_BEFORE * before.issuperset(wording), _AFTER * after.issuperset(wording))
        return max(_IN_CONTEXT * in_context, _IN_TITLE * in_title, *near)

    if not any(own.issuperset(wording) for earning in earnings for wording in earning):
        return 0.0
    score = sum(max(value * share(wording) for wording, value in earning.items()) for earning in earnings)
    close = {*pairwise(order), *pairwise(order[::-1]), *zip(order, order[2:], strict=False)}
    firsts = [next(iter(earning.items())) for earning in earnings]
    score += sum(_SIDE_BY_SIDE * min(a, b) for ((one,), a), ((two,), b) in pairwise(firsts) if (one, two) in close)
    return score * (1 + _GIVES_WHAT_IS_ASKED * bool(asked & own))
