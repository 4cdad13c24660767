"""Reviewers' decisions as examples for a model."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from relkg.domain.decisions import Outcome
from relkg.domain.names import fold
from relkg.domain.rulings import Rulings
from relkg.domain.states import SetAside
from relkg.domain.text import gist
from relkg.domain.triples import KeyedAssertion, Placed

_OF_EACH_KIND = 3
_LONGEST_QUOTE = 300
"""Every lesson is paid for in every call."""


@dataclass(frozen=True)
class Reading:
    """One relation that a sentence was taken to state."""

    subject: str
    type: str
    object: str
    flags: tuple[str, ...] = ()

    def __str__(self) -> str:
        return f"{self.subject} {self.type} {self.object}" + (f" ({', '.join(self.flags)})" if self.flags else "")


@dataclass(frozen=True)
class Lesson:
    """A quote with a wrong reading of it, a right one, or both."""

    document_id: str
    quote: str
    wrong: Reading | None = None
    right: Reading | None = None

    @property
    def kind(self) -> Literal["accepted", "corrected", "rejected"]:
        return "rejected" if not self.right else "corrected" if self.wrong else "accepted"

    @property
    def sentence(self) -> str:
        return " ".join(gist(self.quote).split())

    @property
    def types(self) -> frozenset[str]:
        return frozenset(reading.type for reading in (self.wrong, self.right) if reading)

    def in_words(self) -> str:
        return f"{self.kind.capitalize()}: {' → '.join(str(each) for each in (self.wrong, self.right) if each)}"


def lesson_from(assertion: KeyedAssertion, rulings: Rulings) -> Lesson | None:
    """What the standing decisions say of how the assertion's quote was read, if they say anything clear."""
    placed = rulings.place(assertion)
    edit = rulings.edits.get(assertion.id)
    outcomes = {ruling.verdict.outcome for ruling in rulings.verdicts.get(placed.triple, ())}
    is_denial = placed.assertion.is_negated
    extracted = Reading(assertion.subject, assertion.relation_type, assertion.object, _flags(assertion))
    if len(assertion.evidence) > _LONGEST_QUOTE or assertion.set_aside is SetAside.SUPERSEDED:
        return None
    if (edit and edit.live is False) or (placed.live and outcomes == {Outcome.REJECT} and not is_denial):
        return Lesson(assertion.document_id, assertion.evidence, wrong=extracted)
    # A quote that a verdict has overruled, or whose relation has ended, may well have been read rightly.
    agreeing = {Outcome.DENY if is_denial else Outcome.ACCEPT}
    is_upheld = outcomes == agreeing or (edit is not None and not outcomes)
    if not placed.live or not is_upheld or not (decided := _as_decided(placed, rulings)):
        return None
    return Lesson(assertion.document_id, assertion.evidence, None if decided == extracted else extracted, decided)


def _flags(assertion: KeyedAssertion) -> tuple[str, ...]:
    return tuple(flag for flag in ("negated", "ending", "hedged", "conditional") if getattr(assertion, f"is_{flag}"))


def _as_decided(placed: Placed, rulings: Rulings) -> Reading | None:
    """In the quote's own names. A name that the quote lacks would teach the model to invent."""
    assertion, triple = placed.assertion, placed.as_said
    typed = (rulings.typed[key].name for key in triple.pair if key in rulings.typed)
    quoted = (name for name in typed if fold(name) in fold(assertion.evidence))
    names = {rulings.key_of(name): name for name in (*quoted, assertion.subject, assertion.object)}
    if not names.keys() >= set(triple.pair):
        return None
    return Reading(names[triple.subject], triple.type, names[triple.object], _flags(assertion))


def few_of(lessons: Iterable[Lesson]) -> tuple[Lesson, ...]:
    """The first few of each kind, with as many relation types among them as there are."""
    alike: Counter[object] = Counter()
    ranked = []
    for lesson in dict.fromkeys(lessons):
        ranked.append((alike[lesson.kind, lesson.types], lesson))
        alike[lesson.kind, lesson.types] += 1
    ranked.sort(key=lambda each: each[0])
    kinds = ([lesson for _, lesson in ranked if lesson.kind == kind] for kind in ("accepted", "corrected", "rejected"))
    return tuple(lesson for of_kind in kinds for lesson in of_kind[:_OF_EACH_KIND])
