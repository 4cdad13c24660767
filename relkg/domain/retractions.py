"""When documents suggest that a relation has ended. Only a reviewer ends one."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from relkg.domain.claims import Claim, Placed, Triple
from relkg.domain.gate import DENIED_STRUCTURE
from relkg.domain.maturity import Case
from relkg.domain.rulings import Rulings

Dates = Mapping[str, str | None]

_ENDING = re.compile(
    r"(?i)\b(?:no longer|any ?more|any longer|stop(?:s|ped)|ceas(?:es|ed)|remov(?:es|ed|al)|drop(?:s|ped)|discontinued"
    r"|retired|abandoned|phased out|withdr[ae]wn?|left|quits?|resigned|stepped down|departed|fired|dismissed|laid off"
    r"|(?:moved|migrated) (?:away|off|out)|(?:ne|n['’]) ?\w+ plus|nicht mehr|ya no)\b|不再|已移除"
)
_NEEDING_A_PART = ("USES", "REQUIRES")


class Retraction(NamedTuple):
    triple: Triple
    cause: Claim
    reason: str


def may_end(claim: Claim) -> bool:
    """Of a quoted list, only the lead-in and the last item are about the claim."""
    first, *rest = claim.evidence.splitlines() or [""]
    own = f"{first} {rest[-1]}" if rest and first.rstrip().endswith(":") else claim.evidence
    return claim.is_negated and bool(_ENDING.search(own))


def by_wording(
    placed: Sequence[Placed], cases: Mapping[Triple, Case], dates: Dates, rulings: Rulings
) -> Iterator[Retraction]:
    """From "no longer" and the like, between one pair of concepts."""
    for item in _newest_first([each for each in placed if may_end(each.claim) and _counts(each, rulings)], dates):
        targets = [item.triple]
        if item.triple.type == "PART_OF":  # What was removed from a whole is no longer used by it.
            targets += [item.triple.reversed()._replace(type=kind) for kind in _NEEDING_A_PART]
        for triple in targets:
            order = _order(item.claim, triple, cases.get(triple), dates, rulings)
            if order is not None:
                yield Retraction(triple, item.claim, f"A document says that this has ended. {order}")


def by_exclusion(cases: Mapping[Triple, Case], dates: Dates, rulings: Rulings) -> Iterator[Retraction]:
    """From a new object, among one subject's relations of one exclusive type."""
    news = [
        Placed(claim, triple, True, False)
        for triple, case in cases.items()
        if _is_open(case)
        for claim in case.affirming
        if not claim.is_hedged and not claim.is_conditional
    ]
    for item in _newest_first(news, dates):
        for triple, case in cases.items():
            # A document that gives both objects does not say which is the later.
            apart = triple != item.triple and all(c.document_id != item.claim.document_id for c in case.affirming)
            if apart and (order := _order(item.claim, triple, case, dates, rulings)) is not None:
                yield Retraction(
                    triple, item.claim, f"{triple.type} has one current object, and a document gives another. {order}"
                )


def _counts(item: Placed, rulings: Rulings) -> bool:
    """A denied PART_OF is set aside, but can still raise a retraction."""
    edit = rulings.edits.get(item.claim.id)
    aside = item.claim.set_aside == DENIED_STRUCTURE and not (edit and edit.live is False)
    return (item.live or aside) and not item.claim.is_hedged and not item.claim.is_conditional


def _is_open(case: Case) -> bool:
    return case.ruling is None or case.ruling.verdict.outcome == "accept"


def _newest_first(items: Iterable[Placed], dates: Dates) -> list[Placed]:
    """Of one day's, the likeliest comes first."""
    return sorted(items, key=lambda p: (dates[p.claim.document_id] or "", p.claim.likelihood or 0, p.claim.id))[::-1]


def _order(cause: Claim, triple: Triple, case: Case | None, dates: Dates, rulings: Rulings) -> str | None:
    """How the cause's date stands to the relation's, or None if there is nothing that it could end."""
    if case is None or not _is_open(case) or not (case.affirming or triple in rulings.stated):
        return None
    known = [dates[claim.document_id] for claim in case.affirming]
    if case.ruling and triple in rulings.stated:
        known.append(case.ruling.entry.made_at[:10])
    ended, affirmed = dates[cause.document_id], max(filter(None, known), default=None)
    if ended and affirmed and ended < affirmed:
        return None  # An older document does not retire a newer fact.
    if not ended or not all(known):
        return "Not all the documents have a date, so check which is the newer."
    return f"It is dated {ended}, and the last support {affirmed}."
