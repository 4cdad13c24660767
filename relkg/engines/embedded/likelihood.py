"""A rough chance that a candidate is right, from the figures in odds.toml."""

from __future__ import annotations

from relkg.engines.embedded.candidates import Candidate
from relkg.engines.embedded.lexicon import table


def likelihood(candidate: Candidate) -> float:
    odds = table("odds")
    chance = odds["constructions"].get(candidate.link.construction, 0.5)
    for mention in (candidate.subject, candidate.object):
        chance *= odds["names"].get(mention.shape, 1)
    return round(min(chance, 0.95), 2)


def is_worth_review(candidate: Candidate) -> bool:
    return likelihood(candidate) >= table("odds")["least"]
