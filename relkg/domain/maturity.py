"""How mature a relation is, given its evidence. The table is in docs/rules.md."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass
from statistics import median
from typing import NamedTuple

from relkg.domain.cases import Assertions, Background, Case
from relkg.domain.decisions import Outcome
from relkg.domain.edits import quoted_words, substance_of
from relkg.domain.qualifying import Qualification, qualify
from relkg.domain.rulings import Ruling, disagree
from relkg.domain.schema import DUTY_TYPES, FALLBACK
from relkg.domain.sources import group_sources, is_definition
from relkg.domain.states import Flag, Maturity, Queue
from relkg.domain.text import plural
from relkg.domain.thresholds import Thresholds, rounded
from relkg.domain.triples import KeyedAssertion

_DECIDED = {
    Outcome.ACCEPT: Maturity.VALIDATED,
    Outcome.DENY: Maturity.NEGATED,
    Outcome.REJECT: Maturity.REJECTED,
    Outcome.END: Maturity.ENDED,
}
_ANSWERS = {
    Maturity.VALIDATED: "CONFIRMED",
    Maturity.CONFLICTING: "CONTESTED",
    Maturity.REJECTED: "NO_EVIDENCE",
    Maturity.ENDED: "NO_EVIDENCE",
}


class Line(NamedTuple):
    """A line of the maturity table that holds."""

    maturity: Maturity
    queue: Queue | None
    reason: str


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
    maturity: Maturity
    queue: Queue | None
    answer: str
    flags: list[Flag]
    reasons: list[str]
    statistics: Statistics
    qualification: Qualification


def assess(case: Case, limits: Thresholds, known: Background) -> Assessment:
    stats = _statistics(case, frozenset(), limits, known)
    support = support_of(case)
    qualification = qualify(case, support, known)
    is_duty = case.triple.type in DUTY_TYPES
    shortfalls = ["only a reviewer validates a duty"] if is_duty else _shortfalls(stats, limits)
    doubted = bool(known.questioned) and any(each.id in known.questioned for each in case.live)
    if doubted and not shortfalls and _shortfalls(_statistics(case, known.questioned, limits, known), limits):
        shortfalls = ["an open proposal questions evidence that it needs"]
    lines = _lines(case, stats, limits, shortfalls, qualification)
    maturity, queue, _ = lines[0]
    reasons = [line.reason for line in lines if line.reason]
    if not case.ruling and case.triple.type != FALLBACK:
        reasons += shortfalls
    refuted = bool(case.ruling) or (stats.conditional_ratio <= limits.conditional_ratio and not shortfalls)
    answer = "REFUTED" if maturity is Maturity.NEGATED and refuted else _ANSWERS.get(maturity, "UNCERTAIN")
    found = Assessment(maturity, queue, answer, [Flag.QUESTIONED] if doubted else [], reasons, stats, qualification)
    _note_weak_sources(found, support)
    if case.endings:
        found.flags.append(Flag.ENDING_PROPOSED)
    if case.verdicts:
        _reopen(found, case)
    return found


def support_of(case: Case) -> Assertions:
    """What states the relation as it is shown: its denials if it is shown as a denial, else its affirmations."""
    if ruling := case.ruling:
        is_denial = ruling.verdict.outcome is Outcome.DENY
    else:
        is_denial = case.triple.type != FALLBACK and not case.affirming
    return [*case.denying, *case.excepting] if is_denial else case.affirming


def _lines(
    case: Case, stats: Statistics, limits: Thresholds, shortfalls: list[str], qualification: Qualification
) -> list[Line]:
    """The lines of the maturity table that hold. The first decides."""
    lines: list[Line] = []
    denials, counted = len(case.denying), len(case.denying) + len(case.affirming)
    if len({each.verdict.outcome for each in case.verdicts}) > 1:
        lines.append(Line(Maturity.CONFLICTING, Queue.CONFLICTING, ""))
    elif ruling := case.ruling:  # 1
        lines.append(Line(_DECIDED[ruling.verdict.outcome], None, ruling.in_words()))
    if case.triple.type in DUTY_TYPES:
        return [*lines, Line(Maturity.NEGATED if 0 < denials == counted else Maturity.CANDIDATE, Queue.DUTIES, "")]
    if case.triple.type == FALLBACK:  # 2
        lines.append(Line(Maturity.CANDIDATE, Queue.QUARANTINE, "the text links the two, but no type fits"))
    if 0 < denials == counted:  # 3
        lines.append(Line(Maturity.NEGATED, Queue.CANDIDATES, "every assertion denies it"))
    else:
        if case.endings:  # 4
            lines.append(Line(Maturity.CONFLICTING, Queue.CONFLICTING, "a document says that it has ended"))
        if stats.negated_ratio > limits.negated_ratio:
            lines.append(Line(Maturity.CONFLICTING, Queue.CONFLICTING, f"denied by {denials} of {counted} assertions"))
        if stats.opposed_ratio > limits.opposed_ratio:
            opposed = f"{plural(len(case.opposing), 'assertion')} for the opposite"
            lines.append(Line(Maturity.CONFLICTING, Queue.CONFLICTING, opposed))
    if stats.ambiguous_ratio and stats.ambiguous_ratio >= limits.ambiguous_ratio:  # 5
        lines.append(Line(Maturity.AMBIGUOUS_TYPE, Queue.AMBIGUOUS, "the wording fits two types"))
    if stats.conditional_ratio > limits.conditional_ratio:  # 6
        lines.append(Line(Maturity.CONTEXT_DEPENDENT, Queue.CONDITIONAL, "it is stated under a condition"))
    if exceptions := len(qualification.exceptions):
        lines.append(Line(Maturity.CONTEXT_DEPENDENT, Queue.CONDITIONAL, f"it has {plural(exceptions, 'exception')}"))
    if not shortfalls:  # 7
        sources = len(stats.sources)
        agreement = "1 source is enough" if sources == 1 else f"{sources} independent sources agree"
        lines.append(Line(Maturity.VALIDATED, None, agreement))
    return [*lines, Line(Maturity.CANDIDATE, Queue.CANDIDATES, "")]  # 8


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


def _statistics(case: Case, left_out: frozenset[str], limits: Thresholds, known: Background) -> Statistics:
    affirming, denying, support = case.affirming, case.denying, support_of(case)
    if left_out:
        affirming, denying, support = (
            [a for a in some if a.id not in left_out] for some in (affirming, denying, support)
        )
    counted = [*affirming, *denying]
    quotes: dict[str, list[str]] = defaultdict(list)
    for assertion in support:
        quotes[assertion.document_id].append(assertion.evidence)
    opposing = len(case.opposing) if case.opposites else 0
    vouched = 1.0 if case.ruling and (case.is_stated or case.ruling.verdict.stated) else 0.0
    return Statistics(
        confidence_p50=rounded(median(each.type_confidence for each in support)) if support else vouched,
        negated_ratio=_share(len(denying), len(counted)),
        hedged_ratio=_share(sum(each.is_hedged for each in counted), len(counted)),
        conditional_ratio=_share(sum(each.is_conditional for each in counted), len(counted)),
        opposed_ratio=_share(opposing, opposing + len(affirming)),
        ambiguous_ratio=_share(sum(is_ambiguous(each, limits) for each in affirming), len(affirming)),
        distinct_docs=len(quotes),
        # An import with no text has no passages, so each of its quotes counts as one.
        distinct_chunks=len({(a.document_id, a.evidence if a.passage is None else a.passage) for a in support}),
        sources=group_sources(quotes, known.are_copies, limits.similar_sentence),
    )


def is_ambiguous(assertion: KeyedAssertion, limits: Thresholds) -> bool:
    if assertion.alt_type is None or assertion.alt_type_confidence is None:
        return False
    return rounded(abs(assertion.type_confidence - assertion.alt_type_confidence)) < limits.ambiguity_gap


def _note_weak_sources(found: Assessment, support: Assertions) -> None:
    documents = found.statistics.distinct_docs
    if documents > 1 and len(found.statistics.sources) == 1:
        if all(is_definition(each.evidence) for each in support):
            found.reasons.append(f"each of its {documents} documents defines the term only for itself")
        else:
            found.flags.append(Flag.SUSPECTED_COMMON_SOURCE)
            found.reasons.append(f"its {documents} documents look like copies of one source")
    if support and all(each.start is None for each in support):
        found.flags.append(Flag.UNVERIFIED)


def _reopen(found: Assessment, case: Case) -> None:
    """Put a decided relation back in a queue, if something has happened that its verdict did not see."""

    def requeue(queue: Queue, flag: Flag, reason: str) -> None:
        found.queue = queue
        found.flags.append(flag)
        found.reasons.insert(0, reason)

    latest = case.verdicts[-1]
    if _has_changed(case):
        requeue(Queue.CHANGED, Flag.QUOTE_CHANGED, f"a new version has changed what {latest.entry.reviewer} accepted")
    elif not case.ruling:
        found.reasons.append(f"{latest.in_words()}, but nothing affirms it now")
    if disagree(case.verdicts):
        verdicts = " and ".join(each.in_words(with_scope=True) for each in case.verdicts)
        requeue(Queue.CONFLICTING, Flag.VERDICTS_CLASH, f"verdicts clash: {verdicts}")
    elif case.ruling and found.queue is not Queue.CHANGED and (fresh := _new_evidence(case, latest)):
        requeue(Queue.CONFLICTING, Flag.NEW_EVIDENCE, f"new evidence: {plural(fresh, 'document')} against the decision")


def _has_changed(case: Case) -> bool:
    """Whether new versions have left none of the accepted affirmations standing."""
    if not case.superseded:
        return False
    unchanged = set(case.verdicts[-1].verdict.seen_for) - {each.document_id for each in case.superseded}
    if any(each.document_id in unchanged for each in case.affirming):
        return False
    # The sentence may have moved to another document.
    accepted = {(quoted_words(each.evidence), substance_of(each)) for each in case.superseded}
    return not any((quoted_words(each.evidence), substance_of(each)) in accepted for each in case.affirming)


def _new_evidence(case: Case, ruling: Ruling) -> int:
    """How many documents contradict a verdict that did not see them doing so."""
    if ruling.verdict.outcome is Outcome.ACCEPT:
        return len({each.document_id for each in case.against} - set(ruling.verdict.seen_against))
    return len({each.document_id for each in case.affirming} - set(ruling.verdict.seen_for))


def _share(part: int, whole: int) -> float:
    return rounded(part / whole) if part else 0.0
