"""A rough chance that a candidate is right, from the figures in odds.toml."""

from __future__ import annotations

from math import prod

from relkg.engines.embedded.candidates import Candidate
from relkg.engines.embedded.lexicon import table
from relkg.engines.embedded.syntax import is_among


def likelihood(candidate: Candidate) -> float:
    figures = table("odds")
    base = figures["constructions"][candidate.link.construction]
    factors = [figures["names"][end.shape] for end in (candidate.subject, candidate.object)]
    factors += [figures["signs"][sign] for sign, holds in _signs(candidate).items() if holds]
    odds = base / (1 - base) * prod(factors)
    return round(odds / (1 + odds), 2)


def is_worth_review(candidate: Candidate) -> bool:
    weak = "weak" in (candidate.subject.shape, candidate.object.shape)
    return likelihood(candidate) >= table("odds")["least_if_weak" if weak else "least"]


def _signs(candidate: Candidate) -> dict[str, bool]:
    link = candidate.link
    word = link.predicate[0]
    ends = [end.head for end in (candidate.subject, candidate.object) if end.head.doc is word.doc]
    reach = max((abs(end.i - word.i) for end in ends), default=0)
    return {
        "short_sentence": len(word.doc) <= 10,
        "long_sentence": len(word.doc) > 35,
        "far": reach > 7,
        "very_far": reach > 16,
        "loose_cue": is_among(word, "loose_cues") and link.construction != "obligation",
        "cross_sentence": candidate.cross_sentence,
    }
