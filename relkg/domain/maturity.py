"""How mature a relation is, given its evidence. The table is in docs/rules.md."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from statistics import median

from relkg.domain.claims import Claim
from relkg.domain.rulings import Ruling
from relkg.domain.schema import FALLBACK
from relkg.domain.sources import group_sources
from relkg.domain.text import plural
from relkg.domain.thresholds import Thresholds, rounded

MATURITIES = (
    "VALIDATED", "CANDIDATE", "CONFLICTING", "AMBIGUOUS_TYPE", "CONTEXT_DEPENDENT", "NEGATED", "REJECTED", "ENDED",
)  # fmt: skip
QUEUES = ("conflicting", "ambiguous", "quarantine", "conditional", "candidates")
COMMON_SOURCE = "SUSPECTED_COMMON_SOURCE"
NEW_EVIDENCE = "NEW_EVIDENCE"
QUESTIONED = "QUESTIONED"

_VERDICTS = {
    "accept": ("VALIDATED", "accepted"),
    "deny": ("NEGATED", "confirmed the denial of"),
    "reject": ("REJECTED", "rejected"),
    "end": ("ENDED", "ended"),
}

AreCopies = Callable[[str, str], bool]


@dataclass(slots=True)
class Case:
    """Everything that bears on one relation."""

    relation_type: str
    claims: Sequence[Claim]
    """Its live assertions, affirmations and denials together."""
    opposing: Sequence[Claim] = ()
    """Affirmations of the opposite relations."""
    questioned: frozenset[str] = frozenset()
    """Ids of the assertions that an open proposal questions."""
    ruling: Ruling | None = None

    @property
    def affirming(self) -> list[Claim]:
        return [claim for claim in self.claims if not claim.is_negated]

    @property
    def denying(self) -> list[Claim]:
        return [claim for claim in self.claims if claim.is_negated]


@dataclass(slots=True)
class Statistics:
    confidence_p50: float
    negated_ratio: float
    hedged_ratio: float
    conditional_ratio: float
    opposed_ratio: float
    ambiguous_ratio: float
    distinct_docs: int
    distinct_chunks: int
    sources: list[list[str]]
    """The supporting documents, grouped into independent sources."""


@dataclass(slots=True)
class Assessment:
    maturity: str
    queue: str | None
    answer: str
    flags: list[str]
    reasons: list[str]
    statistics: Statistics


def assess(case: Case, limits: Thresholds, are_copies: AreCopies) -> Assessment:
    stats = _statistics(case, case.claims, limits, are_copies)
    shortfalls = _shortfalls(stats, limits)
    undoubted = [claim for claim in case.claims if claim.id not in case.questioned]
    doubted = len(undoubted) < len(case.claims)
    if doubted and not shortfalls and _shortfalls(_statistics(case, undoubted, limits, are_copies), limits):
        shortfalls = ["an open proposal questions evidence that it needs"]
    lines = _lines(case, stats, limits, shortfalls)
    maturity, queue, _ = lines[0]
    reasons = [reason for _, _, reason in lines if reason]
    if not case.ruling and case.relation_type != FALLBACK:
        reasons += shortfalls
    flags = [QUESTIONED] if doubted else []
    if stats.distinct_docs > 1 and len(stats.sources) == 1:
        flags.append(COMMON_SOURCE)
        reasons.append(f"its {stats.distinct_docs} documents look like copies of one source")
    if fresh := _new_evidence(case):
        queue = "conflicting"
        flags.append(NEW_EVIDENCE)
        reasons.insert(0, f"new evidence: {plural(len(fresh), 'document')} against the decision")
    refuted = bool(case.ruling) or (stats.conditional_ratio <= limits.conditional_ratio and not shortfalls)
    return Assessment(maturity, queue, _answer(maturity, refuted), flags, reasons, stats)


def _lines(
    case: Case, stats: Statistics, limits: Thresholds, shortfalls: list[str]
) -> list[tuple[str, str | None, str]]:
    """The lines of the maturity table that hold, as (maturity, queue, reason). The first decides."""
    lines: list[tuple[str, str | None, str]] = []
    denials = len(case.denying)
    all_denied = 0 < denials == len(case.claims)
    if case.ruling:  # 1
        maturity, verb = _VERDICTS[case.ruling.verdict.outcome]
        lines.append((maturity, None, f"{case.ruling.entry.reviewer} {verb} it"))
    if case.relation_type == FALLBACK:  # 2
        lines.append(("CANDIDATE", "quarantine", "the text links the two, but no type fits"))
    if all_denied:  # 3
        lines.append(("NEGATED", "candidates", "every assertion denies it"))
    else:
        if stats.negated_ratio > limits.negated_ratio:  # 4
            lines.append(("CONFLICTING", "conflicting", f"denied by {denials} of {len(case.claims)} assertions"))
        if stats.opposed_ratio > limits.opposed_ratio:
            lines.append(("CONFLICTING", "conflicting", f"{plural(len(case.opposing), 'assertion')} for the opposite"))
    if stats.ambiguous_ratio and stats.ambiguous_ratio >= limits.ambiguous_ratio:  # 5
        lines.append(("AMBIGUOUS_TYPE", "ambiguous", "the wording fits two types"))
    if stats.conditional_ratio > limits.conditional_ratio:  # 6
        lines.append(("CONTEXT_DEPENDENT", "conditional", "it is stated under a condition"))
    if not shortfalls:  # 7
        agreement = (
            "1 source is enough" if len(stats.sources) == 1 else f"{len(stats.sources)} independent sources agree"
        )
        lines.append(("VALIDATED", None, agreement))
    return [*lines, ("CANDIDATE", "candidates", "")]  # 8


def _shortfalls(stats: Statistics, limits: Thresholds) -> list[str]:
    """Why line 7 does not hold."""
    found = []
    if len(stats.sources) < limits.min_sources:
        found.append(f"{plural(len(stats.sources), 'independent source')}, of the {limits.min_sources} needed")
    if stats.sources and stats.confidence_p50 < limits.min_confidence:
        found.append(f"the median confidence, {stats.confidence_p50:.2f}, is under {limits.min_confidence:.2f}")
    if stats.hedged_ratio > limits.max_hedged_ratio:
        found.append("most assertions are hedged (may, can, should)")
    return found


def _statistics(case: Case, claims: Sequence[Claim], limits: Thresholds, are_copies: AreCopies) -> Statistics:
    affirming = [claim for claim in claims if not claim.is_negated]
    if case.ruling:
        negated = case.ruling.verdict.outcome == "deny"
    else:
        negated = case.relation_type != FALLBACK and not case.affirming
    support = [claim for claim in claims if claim.is_negated] if negated else affirming
    quotes: dict[str, list[str]] = defaultdict(list)
    for claim in support:
        quotes[claim.document_id].append(claim.evidence)
    vouched = 1.0 if case.ruling and case.ruling.verdict.stated else 0.0
    return Statistics(
        confidence_p50=rounded(median(claim.type_confidence for claim in support)) if support else vouched,
        negated_ratio=_share(len(claims) - len(affirming), len(claims)),
        hedged_ratio=_share(sum(claim.is_hedged for claim in claims), len(claims)),
        conditional_ratio=_share(sum(claim.is_conditional for claim in claims), len(claims)),
        opposed_ratio=_share(len(case.opposing), len(case.opposing) + len(affirming)),
        ambiguous_ratio=_share(sum(is_ambiguous(claim, limits) for claim in affirming), len(affirming)),
        distinct_docs=len(quotes),
        # An import with no text has no passages, so each of its quotes counts as one.
        distinct_chunks=len({(c.document_id, c.evidence if c.passage is None else c.passage) for c in support}),
        sources=group_sources(quotes, are_copies, limits.similar_sentence),
    )


def is_ambiguous(claim: Claim, limits: Thresholds) -> bool:
    if claim.alt_type is None or claim.alt_type_confidence is None:
        return False
    return rounded(abs(claim.type_confidence - claim.alt_type_confidence)) < limits.ambiguity_gap


def _new_evidence(case: Case) -> set[str]:
    """The documents that contradict a decision, and that it did not see doing so."""
    if not case.ruling:
        return set()
    verdict = case.ruling.verdict
    if verdict.outcome == "accept":
        return {claim.document_id for claim in (*case.denying, *case.opposing)} - set(verdict.seen_against)
    return {claim.document_id for claim in case.affirming} - set(verdict.seen_for)


def _answer(maturity: str, refuted: bool) -> str:
    if maturity == "NEGATED" and refuted:
        return "REFUTED"
    answers = {
        "VALIDATED": "CONFIRMED",
        "CONFLICTING": "CONTESTED",
        "REJECTED": "NO_EVIDENCE",
        "ENDED": "NO_EVIDENCE",
    }
    return answers.get(maturity, "UNCERTAIN")


def _share(part: int, whole: int) -> float:
    return rounded(part / whole) if part else 0.0
