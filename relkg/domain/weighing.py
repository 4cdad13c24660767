"""From the assertions between two concepts to their relations."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from relkg.domain.cases import Background, Case, cases
from relkg.domain.duties.identity import rank
from relkg.domain.maturity import assess
from relkg.domain.names import digest
from relkg.domain.records import DEFAULT_CONCEPT_TYPE
from relkg.domain.relation import KeyedRelation
from relkg.domain.rulings import Rulings
from relkg.domain.schema import DUTY_TYPES
from relkg.domain.states import Maturity, Queue
from relkg.domain.thresholds import Thresholds, rounded
from relkg.domain.triples import Pair, Placed, Triple

_QUESTIONED = 0.7
"""What is left of a likelihood while a proposal questions the assertion."""
_UNKNOWN_LIKELIHOOD = 0.6


class Mentions(NamedTuple):
    """How often a relation's assertions name one of its ends in one way."""

    key: str
    spelling: str
    """Empty where a decision has moved the mention from another concept."""
    type: str
    number: int


@dataclass(kw_only=True)
class Weighed(KeyedRelation):
    """A relation with what else consolidation keeps of it."""

    documents: list[str]
    """Ids of the documents that have a live assertion of it."""
    locators: list[str]
    """Where it is affirmed, as in "gdpr.pdf, Article 33(1)"."""
    quotes_digest: str | None
    """Changes when its quotes do. This and the locators are kept only for an edge."""
    mentions: list[Mentions]
    worth: float
    """What deciding it is worth, before the centrality of its concepts is counted."""


def weigh(pair: Pair, placed: Sequence[Placed], known: Background, limits: Thresholds) -> list[Weighed]:
    """The relations between two concepts."""
    flips: dict[Triple, int] = defaultdict(int)
    for item in placed:
        if item.live and known.rulings.schema.is_symmetric(item.triple.type):
            flips[item.triple] += 1 if item.flipped else -1
    found = cases(pair, placed, known)
    # A symmetric relation is shown the way most assertions put it, which a retype then keeps.
    weighed = {triple: _weighed(case, flips.get(triple, 0) > 0, known, limits) for triple, case in found.items()}
    if len(found) > 1:
        _queue_opposites_once(found, weighed)
    return list(weighed.values())


def _queue_opposites_once(found: dict[Triple, Case], weighed: dict[Triple, Weighed]) -> None:
    """Two relations that oppose each other are one card: the decided one's, or else the better supported one's."""
    contested = [case for triple, case in found.items() if weighed[triple].queue is Queue.CONFLICTING]
    queued: set[Triple] = set()
    for case in sorted(contested, key=lambda case: (not case.verdicts, -len(case.affirming), case.triple)):
        if not case.verdicts and any(opposite.triple in queued for opposite in case.opposites):
            weighed[case.triple].queue = None
            weighed[case.triple].reasons.append("it is decided on the card of the opposite")
        else:
            queued.add(case.triple)


def _weighed(case: Case, flipped: bool, known: Background, limits: Thresholds) -> Weighed:
    found, triple, ruling = assess(case, limits, known), case.triple, case.ruling
    stats, stated_at = found.statistics, known.rulings.stated.get(triple)
    is_edge = found.maturity is Maturity.VALIDATED
    return Weighed(
        id=triple.id,
        subject_key=triple.object if flipped else triple.subject,
        relation_type=triple.type,
        object_key=triple.subject if flipped else triple.object,
        maturity=found.maturity,
        queue=found.queue,
        answer=found.answer,
        flags=found.flags,
        reasons=found.reasons,
        **found.qualification._asdict(),
        confidence_p50=stats.confidence_p50,
        negated_ratio=stats.negated_ratio,
        hedged_ratio=stats.hedged_ratio,
        conditional_ratio=stats.conditional_ratio,
        opposed_ratio=stats.opposed_ratio,
        distinct_docs=stats.distinct_docs,
        distinct_chunks=stats.distinct_chunks,
        independent_sources=len(stats.sources),
        source_ids=stats.sources,
        documents=sorted({each.document_id for each in (*case.live, *case.superseded)}),
        locators=_locators(case, known) if is_edge else [],
        quotes_digest=_quotes_digest(case) if is_edge else None,
        mentions=_mentions(case, known.rulings),
        decision=ruling.entry.id if ruling else None,
        decided_by=ruling.entry.reviewer if ruling else None,
        decided_at=ruling.entry.made_at if ruling else None,
        note=(ruling.entry.note or None) if ruling else None,
        stated_at=stated_at,
        last_seen=max((each.created_at for each in case.live or case.superseded), default=stated_at or ""),
        worth=_worth(case, len(stats.sources), known.questioned),
    )


def _locators(case: Case, known: Background) -> list[str]:
    return sorted({f"{known.name_of(each.document_id)}, {each.locator}" for each in case.affirming if each.locator})


def _quotes_digest(case: Case) -> str:
    return digest("q", *sorted(f"{each.locator} {each.evidence}" for each in (*case.live, *case.against)))


def _mentions(case: Case, rulings: Rulings) -> list[Mentions]:
    counts: dict[tuple[str, str, str], int] = defaultdict(int)
    for each in case.live or case.superseded:
        written = {
            rulings.root(each.subject_key): (each.subject, each.subject_type),
            rulings.root(each.object_key): (each.object, each.object_type),
        }
        for key in (case.triple.subject, case.triple.object):
            counts[key, *written.get(key, ("", DEFAULT_CONCEPT_TYPE))] += 1
    return [Mentions(*mention, number) for mention, number in sorted(counts.items())]


def _worth(case: Case, sources: int, questioned: frozenset[str]) -> float:
    """The sixth power lets a likely fact come before a long shot between two central concepts."""
    if case.triple.type in DUTY_TYPES and case.live:
        return max(rank(each.document_id, each.start, each.evidence, each.object) for each in case.live)
    chances = (
        (_UNKNOWN_LIKELIHOOD if each.likelihood is None else each.likelihood)
        * (_QUESTIONED if each.id in questioned else 1)
        for each in case.live
    )
    return rounded(max(chances, default=0.0) ** 6 * (1 + 0.5 * min(sources, 5)))
