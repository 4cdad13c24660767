"""A relation's scope, exceptions and dates, from its assertions and its verdict."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from relkg.domain.cases import Assertions, Background, Case
from relkg.domain.decisions import Outcome
from relkg.domain.names import fold
from relkg.domain.records import UNQUALIFIED

_MOST_SCOPES = 5


class Qualification(NamedTuple):
    scope: str | None
    exceptions: list[str]
    since: str | None = None
    until: str | None = None
    deadline: str | None = None
    recipient: str | None = None


def qualify(case: Case, support: Assertions, known: Background) -> Qualification:
    """`support` is what states the relation as it is shown: its denials, if it is shown as a denial."""
    ruling = case.ruling
    if not ruling and not case.excepting and all(each.qualifiers is UNQUALIFIED for each in support):
        return Qualification(None, [])
    said = [each.qualifiers for each in support]
    scope, edited, seen = shared_scope(support), list[str](), set[str]()
    until = _commonest(each.until for each in said)
    if ruling:
        verdict = ruling.verdict
        scope = verdict.scope if verdict.outcome is not Outcome.REJECT else scope
        if verdict.exceptions is not None:
            edited, seen = list(verdict.exceptions), set(verdict.seen_for)
        if verdict.outcome is Outcome.END:
            until = verdict.until or ending_date(case, known) or until
    exceptions = [each.qualifiers.exception for each in support if each.document_id not in seen]
    if support is case.affirming:
        exceptions += [each.qualifiers.context_hint for each in case.excepting if each.document_id not in seen]
    return Qualification(
        scope,
        list(dict.fromkeys([*edited, *_distinct(exceptions)])),
        since=_commonest(each.since for each in said),
        until=until,
        deadline=_commonest(each.deadline for each in said),
        recipient=_commonest(each.recipient for each in said),
    )


def shared_scope(support: Assertions) -> str | None:
    """The scope that all of these have. If each has one but they differ, it holds in any of them and no further."""
    scopes = [each.qualifiers.context_hint for each in support]
    return "; or ".join(_distinct(scopes)[:_MOST_SCOPES]) if scopes and all(scopes) else None


def ending_date(case: Case, known: Background) -> str | None:
    """When a relation ended: as a quote says, or else the date of the first document that says so."""
    endings = [*case.endings, *(each for each in case.denying if each.is_ending)]
    said = _commonest(each.qualifiers.until if each.is_negated else each.qualifiers.since for each in endings)
    return said or min(filter(None, (known.date_of(each.document_id) for each in endings)), default=None)


def _distinct(texts: Iterable[str | None]) -> list[str]:
    """In alphabetical order, and once for spellings that differ only in case and spacing."""
    return sorted({fold(text): text for text in sorted(filter(None, texts))}.values())


def _commonest(texts: Iterable[str | None]) -> str | None:
    counts = Counter(filter(None, texts))
    return min(counts, key=lambda text: (-counts[text], text), default=None)
