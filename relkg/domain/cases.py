"""Sorting the assertions between two concepts by the relation that they bear on, and by their stance."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from relkg.domain.decisions import Outcome
from relkg.domain.names import fold
from relkg.domain.rulings import Ruling, Rulings
from relkg.domain.states import SetAside, Stance
from relkg.domain.triples import KeyedAssertion, Pair, Placed, Triple

_NOT_YET = re.compile(r"(?i)(?:\bnot|n['’]t)\b[^.;]{0,80}\byet\b")

Assertions = Sequence[KeyedAssertion]


@dataclass(frozen=True)
class Background:
    """What the rules need to know beyond the assertions themselves."""

    rulings: Rulings
    date_of: Callable[[str], str | None]
    """The date of a document."""
    name_of: Callable[[str], str]
    """The name of a document whose quotes have locators."""
    are_copies: Callable[[str, str], bool]
    """Whether two documents are near copies as a whole."""
    questioned: frozenset[str] = frozenset()
    """Ids of the assertions that an open proposal questions."""
    endings: Mapping[str, Assertions] = field(default_factory=dict)
    """By relation id, the assertions that propose to end it."""


@dataclass(slots=True)
class Case:
    """Everything that bears on one relation."""

    triple: Triple
    live: Assertions
    """Its own live assertions, whatever their stance."""
    affirming: Assertions
    verdicts: Sequence[Ruling] = ()
    """Those that stand on it, the latest last. A merge can bring several together."""
    is_stated: bool = False
    """A reviewer has stated that it holds, so it needs no evidence."""
    denying: Assertions = ()
    excepting: Assertions = ()
    endings: Assertions = ()
    """What proposes to end it. These may be among its denials too."""
    opposites: Sequence[Case] = ()
    """The opposite relations that are affirmed, and that nobody has rejected, denied or ended."""
    superseded: Assertions = ()
    """The affirmations that its acceptance saw, and that a new version has changed since."""

    @property
    def ruling(self) -> Ruling | None:
        """The verdict in force. An acceptance is in force only while something affirms the relation."""
        if not self.verdicts:
            return None
        latest = self.verdicts[-1]
        return latest if latest.verdict.outcome is not Outcome.ACCEPT or self.affirming or self.is_stated else None

    @property
    def opposing(self) -> list[KeyedAssertion]:
        return [assertion for opposite in self.opposites for assertion in opposite.affirming]

    @property
    def against(self) -> list[KeyedAssertion]:
        return [*self.denying, *self.opposing, *self.endings]

    def stances(self) -> dict[KeyedAssertion, Stance]:
        found = dict.fromkeys(self.live, Stance.PREDATES)
        for stance, assertions in (
            (Stance.SUPPORTS, self.affirming),
            (Stance.DENIES, self.denying),
            (Stance.EXCEPTS, self.excepting),
            (Stance.OPPOSES, self.opposing),
            (Stance.ENDS, [*self.endings, *(each for each in self.denying if each.is_ending)]),
            (Stance.SUPERSEDED, self.superseded),
        ):
            found |= dict.fromkeys(assertions, stance)
        return found


def cases(pair: Pair, placed: Iterable[Placed], known: Background, also: Iterable[Triple] = ()) -> dict[Triple, Case]:
    """The cases of the relations between two concepts. `also` names some that need not exist yet."""
    rulings = known.rulings
    groups: dict[Triple, list[KeyedAssertion]] = {triple: [] for triple in (*rulings.stated_in(pair), *also)}
    superseded: dict[Triple, list[KeyedAssertion]] = {}
    for item in placed:
        if item.live:
            groups.setdefault(item.triple, []).append(item.assertion)
        elif item.assertion.set_aside is SetAside.SUPERSEDED and was_accepted(item, rulings):
            groups.setdefault(item.triple, [])
            superseded.setdefault(item.triple, []).append(item.assertion)
    found = {triple: _case(triple, live, known) for triple, live in groups.items()}
    for triple, earlier in superseded.items():
        found[triple].superseded = earlier
    if len(found) > 1:
        for triple, case in found.items():
            opposites = (found.get(each) for each in rulings.opposites(triple))
            case.opposites = [each for each in opposites if each and _opposes(each, case)]
    return found


def _opposes(opposite: Case, case: Case) -> bool:
    """Whether both cannot hold. Some systems may be high-risk systems, and one text may tell two situations apart."""
    if not opposite.affirming or not is_open(opposite):
        return False
    sides = opposite.affirming, case.affirming
    ours, theirs = ({fold(said.qualifiers.context_hint or "") for said in side} for side in sides)
    apart = bool(case.affirming) and ours.isdisjoint(theirs)
    one_text = len({said.document_id for side in sides for said in side}) == 1
    return not (apart and (one_text or case.triple.type == "SUBTYPE_OF"))


def is_open(case: Case) -> bool:
    """Whether nobody has rejected, denied or ended the relation."""
    return not case.verdicts or case.verdicts[-1].verdict.outcome is Outcome.ACCEPT


def _case(triple: Triple, live: list[KeyedAssertion], known: Background) -> Case:
    rulings = known.rulings
    affirming = [each for each in live if not each.is_negated]
    case = Case(triple, live, affirming, rulings.verdicts.get(triple, ()), triple in rulings.vouched)
    if known.endings:
        case.endings = known.endings.get(triple.id, ())
    if len(affirming) < len(live):
        stances = [(each, _stance_of_denial(each, case, known)) for each in live if each.is_negated]
        case.denying = [each for each, stance in stances if stance is Stance.DENIES]
        case.excepting = [each for each, stance in stances if stance is Stance.EXCEPTS]
    return case


def _stance_of_denial(denial: KeyedAssertion, case: Case, known: Background) -> Stance:
    if not case.affirming:
        return Stance.DENIES
    if denial.is_ending and not denial.is_conditional:
        dismissal = known.rulings.dismissal_of_ending(case.triple)
        dismissed = dismissal and denial.document_id in (dismissal.documents or ())
        return Stance.PREDATES if dismissed else Stance.DENIES
    scope = denial.qualifiers.context_hint
    if scope and all(fold(each.qualifiers.context_hint or "") != fold(scope) for each in case.affirming):
        return Stance.EXCEPTS
    if _NOT_YET.search(denial.evidence) and (date := known.date_of(denial.document_id)):
        later = all((known.date_of(each.document_id) or "") > date for each in case.affirming)
        return Stance.PREDATES if later else Stance.DENIES
    return Stance.DENIES


def was_accepted(item: Placed, rulings: Rulings) -> bool:
    """Whether the relation's acceptance saw this affirmation's document, and has not seen it superseded."""
    if not (standing := rulings.verdicts.get(item.triple)) or not rulings.would_show(item):
        return False
    verdict, assertion = standing[-1].verdict, item.assertion
    return (
        verdict.outcome is Outcome.ACCEPT
        and not assertion.is_negated
        and assertion.document_id in verdict.seen_for
        and assertion.id not in verdict.seen_superseded
    )
