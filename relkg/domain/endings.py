"""When documents suggest that a relation has ended. Only a reviewer ends one."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from relkg.domain.cases import Background, Case, is_open
from relkg.domain.names import digest
from relkg.domain.states import SetAside
from relkg.domain.text import gist
from relkg.domain.triples import KeyedAssertion, Pair, Placed, Triple

_ENDING = re.compile(
    r"(?i)\b(?:no longer|any ?more|any longer|stop(?:s|ped)|ceas(?:es|ed)|remov(?:es|ed|al)|drop(?:s|ped)|discontinued"
    r"|retired|abandoned|phased out|withdr[ae]wn?|left|quits?|resigned|stepped down|departed|fired|dismissed|laid off"
    r"|(?:moved|migrated) (?:away|off|out)|(?:ne|n['’]) ?\w+ plus|nicht mehr|ya no)\b|不再|已移除"
)
_NEEDING_A_PART = ("USES", "REQUIRES")


class Ending(NamedTuple):
    """An open proposal to end a relation, and one assertion that gives cause for it."""

    pair: Pair
    relation_id: str
    assertion_id: str
    rank: int
    """0 for the newest cause, which the proposal shows first."""
    reason: str

    @property
    def id(self) -> str:
        return digest("p", "end", self.relation_id)


def reads_as_ending(denial: str) -> bool:
    """Whether a denial's quote is worded as an ending, for an extractor that does not say so itself."""
    return bool(_ENDING.search(gist(denial)))


def by_wording(placed: Sequence[Placed], cases: Mapping[Triple, Case], known: Background) -> Iterator[Ending]:
    """From "no longer" and the like, between one pair of concepts."""
    for rank, item in enumerate(_newest_first([each for each in placed if _announces_an_end(each, known)], known)):
        targets = [item.triple]
        if item.triple.type == "PART_OF":  # What was removed from a whole is no longer used by it.
            targets += [item.triple.reversed()._replace(type=kind) for kind in _NEEDING_A_PART]
        for triple in targets:
            if triple in cases and (order := _order(item.assertion, cases[triple], known)):
                yield Ending(
                    triple.pair, triple.id, item.assertion.id, rank, f"A document says that this has ended. {order}"
                )


def by_exclusion(cases: Mapping[Triple, Case], known: Background) -> Iterator[Ending]:
    """From a new object, among one subject's relations of one exclusive type."""
    news = [
        Placed(assertion, triple, True, False)
        for triple, case in cases.items()
        if is_open(case)
        for assertion in case.affirming
        if not assertion.is_hedged and not assertion.is_conditional
    ]
    for rank, item in enumerate(_newest_first(news, known)):
        for triple, case in cases.items():
            # A document that gives both objects does not say which is the later.
            apart = all(each.document_id != item.assertion.document_id for each in case.affirming)
            if triple != item.triple and apart and (order := _order(item.assertion, case, known)):
                reason = f"{triple.type} has one current object, and a document gives another. {order}"
                yield Ending(triple.pair, triple.id, item.assertion.id, rank, reason)


def _announces_an_end(item: Placed, known: Background) -> bool:
    """A denied PART_OF is set aside, but can still propose an ending."""
    said = item.assertion
    if not (said.is_negated and said.is_ending) or said.is_hedged or said.is_conditional:
        return False
    return item.live or (said.set_aside is SetAside.DENIED_STRUCTURE and known.rulings.would_show(item))


def _newest_first(items: Iterable[Placed], known: Background) -> list[Placed]:
    """Of one day's, the likeliest comes first."""

    def age(item: Placed) -> tuple[str, float, str]:
        return known.date_of(item.assertion.document_id) or "", item.assertion.likelihood or 0, item.assertion.id

    return sorted(items, key=age, reverse=True)


def _order(cause: KeyedAssertion, case: Case, known: Background) -> str | None:
    """How the cause's date stands to the relation's, or None if it cannot end the relation or was seen already."""
    if not is_open(case) or not (case.affirming or case.is_stated):
        return None
    ruling, dismissal = case.ruling, known.rulings.dismissal_of_ending(case.triple)
    if dismissal and (dismissal.documents is None or cause.document_id in dismissal.documents):
        return None
    if ruling and cause.document_id in ruling.verdict.seen_against:
        return None
    dates = [known.date_of(each.document_id) for each in case.affirming]
    if ruling and case.is_stated:
        dates.append(ruling.entry.made_at[:10])
    ended, affirmed = known.date_of(cause.document_id), max(filter(None, dates), default=None)
    if ended and affirmed and ended < affirmed:
        return None  # An older document does not retire a newer fact.
    if not ended or not all(dates):
        return "Not all the documents have a date, so check which is the newer."
    return f"It is dated {ended}, and the last support {affirmed}."
