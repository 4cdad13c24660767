"""Constructions of legal duty, which state a requirement."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from relkg.engines.embedded.candidates import Link
from relkg.engines.embedded.concept_types import is_party
from relkg.engines.embedded.cues import Cue, Sense
from relkg.engines.embedded.syntax import (
    child,
    children,
    complement,
    is_among,
    is_passive,
    objects_of,
    subject_of,
)

if TYPE_CHECKING:
    from spacy.tokens import Token

REQUIRES = (Sense("REQUIRES"),)


def obligation(verb: Token, cues: dict[str, list[Cue]]) -> Iterator[Link]:
    """Operators shall keep an incident log. Operators are required to keep an incident log."""
    usual = is_among(verb, "owed_verbs")
    if not (usual or is_among(verb, "duty_verbs")) or is_passive(verb) or child(verb, "neg") is not None:
        return
    bidding, subject = bidding_of(verb), subject_of(verb)
    if bidding is not None and subject is not None and (usual or bidding.lower_ in ("shall", "must")):
        given = complement(verb, "with") if verb.lemma_ == "provide" else None
        gerunds = [word for word in children(verb, "xcomp") if word.tag_ == "VBG"]  # "adopt implementing acts"
        for owed in (objects_of(verb) or gerunds) if given is None else [given]:
            if is_among(owed, "entitlement_nouns") or (is_party(owed) and not is_among(verb, "appointing_verbs")):
                continue
            yield Link(
                "recommendation" if bidding.lower_ == "should" else "obligation" if usual else "duty",
                subject,
                REQUIRES,
                owed,
                (verb, bidding, *children(verb, "prt")),
            )


def equipment(verb: Token, cues: dict[str, list[Cue]]) -> Iterator[Link]:
    """Each device shall be accompanied by a safety sheet. An audit shall be performed for each device."""
    bidding = bidding_of(verb) if is_passive(verb) else None
    subject = subject_of(verb) if bidding is not None else None
    if bidding is None or subject is None:
        return
    if is_among(verb, "equipping_verbs") and (owed := complement(verb, "with", "by")) is not None:
        yield Link("equipment", subject, REQUIRES, owed, (verb, bidding, owed.head))
    elif is_among(verb, "owed_verbs") and (bearer := complement(verb, "by", "for")) is not None:
        yield Link("passive_obligation", bearer, REQUIRES, subject, (verb, bidding))


def imposed_duty(verb: Token, cues: dict[str, list[Cue]]) -> Iterator[Link]:
    """The Zeta Act requires operators to keep an incident log."""
    if not is_among(verb, "owed_verbs") or verb.dep_ not in ("xcomp", "ccomp") or is_passive(verb):
        return
    demand = verb.head
    if demand.lemma_ in ("require", "oblige") and not is_passive(demand):
        subject = subject_of(demand)
        bearer = child(demand, "dobj") or child(verb, "nsubj")
        for owed in objects_of(verb):
            if subject is not None:
                yield Link("imposed_duty", subject, REQUIRES, owed, (demand,))
            if bearer is not None:
                yield Link("borne_duty", bearer, REQUIRES, owed, (demand, verb))


def bidding_of(verb: Token) -> Token | None:
    """The word that makes a verb a duty."""
    for aux in children(verb, "aux"):
        if aux.lower_ in ("shall", "must", "should"):
            return aux
    head = verb.head
    if verb.dep_ == "conj" and child(verb, "nsubj", "aux") is None:
        return bidding_of(head)
    if verb.dep_ == "ccomp" and head.lemma_ == "ensure":  # "shall ensure that each device has"
        return bidding_of(head)
    if verb.dep_ == "xcomp" and child(head, "dobj") is None:
        bound = head.lemma_ in ("require", "oblige") and is_passive(head)
        return head if bound or head.lemma_ in ("need", "have") else None
    return None
