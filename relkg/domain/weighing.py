"""From the assertions between two concepts to their relations."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from relkg.domain.claims import Claim, Pair, Placed, Triple
from relkg.domain.maturity import AreCopies, Assessment, Case, assess
from relkg.domain.records import DEFAULT_CONCEPT_TYPE
from relkg.domain.rulings import Rulings
from relkg.domain.thresholds import Thresholds, rounded

_QUESTIONED = 0.7
"""What is left of a likelihood while a proposal questions the assertion."""
_UNKNOWN_LIKELIHOOD = 0.6


def cases(
    pair: Pair,
    placed: Iterable[Placed],
    rulings: Rulings,
    questioned: frozenset[str] = frozenset(),
    also: Iterable[Triple] = (),
) -> dict[Triple, Case]:
    groups: dict[Triple, list[Claim]] = {triple: [] for triple in (*rulings.stated_in(pair), *also)}
    for item in placed:
        if item.live:
            groups.setdefault(item.triple, []).append(item.claim)
    return {
        triple: Case(
            triple.type,
            claims,
            opposing=_opposing(triple, groups, rulings) if len(groups) > 1 else (),
            questioned=questioned,
            ruling=rulings.verdicts.get(triple),
        )
        for triple, claims in groups.items()
    }


def _opposing(triple: Triple, groups: dict[Triple, list[Claim]], rulings: Rulings) -> list[Claim]:
    opposites = {rulings.canonical(triple._replace(type=other)) for other in rulings.schema.opposites(triple.type)}
    kind = rulings.schema.relations.get(triple.type)
    if kind and kind.one_way:
        opposites.add(triple.reversed())
    return [
        claim
        for opposite in sorted(opposites)
        if opposite not in rulings.verdicts or rulings.verdicts[opposite].verdict.outcome == "accept"
        for claim in groups.get(opposite, ())
        if not claim.is_negated
    ]


def weigh(
    pair: Pair,
    placed: Sequence[Placed],
    rulings: Rulings,
    questioned: frozenset[str],
    limits: Thresholds,
    are_copies: AreCopies,
) -> Iterator[dict[str, Any]]:
    """The pair's relations, as rows."""
    flips: dict[Triple, int] = defaultdict(int)
    for item in placed:
        if item.live and rulings.schema.is_symmetric(item.triple.type):
            flips[item.triple] += 1 if item.flipped else -1
    for triple, case in cases(pair, placed, rulings, questioned).items():
        # A symmetric relation is shown the way most assertions put it, which a retype then keeps.
        shown = triple.reversed() if flips.get(triple, 0) > 0 else triple
        yield _row(triple, shown, case, assess(case, limits, are_copies), rulings)


def _row(triple: Triple, shown: Triple, case: Case, found: Assessment, rulings: Rulings) -> dict[str, Any]:
    stats, ruling = found.statistics, case.ruling
    return {
        "id": triple.id,
        "subject_key": shown.subject,
        "relation_type": shown.type,
        "object_key": shown.object,
        "maturity": found.maturity,
        "queue": found.queue,
        "answer": found.answer,
        "flags": found.flags,
        "reasons": found.reasons,
        "confidence_p50": stats.confidence_p50,
        "negated_ratio": stats.negated_ratio,
        "hedged_ratio": stats.hedged_ratio,
        "conditional_ratio": stats.conditional_ratio,
        "opposed_ratio": stats.opposed_ratio,
        "distinct_docs": stats.distinct_docs,
        "distinct_chunks": stats.distinct_chunks,
        "independent_sources": len(stats.sources),
        "sources": stats.sources,
        "documents": " ".join(sorted({claim.document_id for claim in case.claims})),
        "mentions": _mentions(triple, case.claims, rulings),
        "scope": ruling.verdict.scope if ruling else None,
        "decision": ruling.entry.id if ruling else None,
        "decided_by": ruling.entry.reviewer if ruling else None,
        "decided_at": ruling.entry.made_at if ruling else None,
        "stated_at": rulings.stated.get(triple),
        "last_seen": max((claim.created_at for claim in case.claims), default=rulings.stated.get(triple, "")),
        "worth": _worth(case, len(stats.sources)),
    }


def _mentions(triple: Triple, claims: Sequence[Claim], rulings: Rulings) -> list[list[Any]]:
    """[concept key, spelling, concept type, count] for each way that the assertions name the two ends.

    The spelling is empty where a decision has moved the mention from another concept.
    """
    counts: dict[tuple[str, str, str], int] = defaultdict(int)
    for claim in claims:
        written = {
            rulings.root(claim.subject_key): (claim.subject, claim.subject_type),
            rulings.root(claim.object_key): (claim.object, claim.object_type),
        }
        for key in (triple.subject, triple.object):
            counts[key, *written.get(key, ("", DEFAULT_CONCEPT_TYPE))] += 1
    return [[*mention, count] for mention, count in sorted(counts.items())]


def _worth(case: Case, sources: int) -> float:
    """What deciding is worth, before centrality. The power lets a likely fact beat a central long shot."""
    chances = (
        (_UNKNOWN_LIKELIHOOD if claim.likelihood is None else claim.likelihood)
        * (_QUESTIONED if claim.id in case.questioned else 1)
        for claim in case.claims
    )
    return rounded(max(chances, default=0.0) ** 6 * (1 + 0.5 * min(sources, 5)))
