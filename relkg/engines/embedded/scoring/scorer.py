"""From a sentence's options to the few that are worth a reviewer's time."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import numpy as np

from relkg.engines.embedded.mentions import Mention
from relkg.engines.embedded.parser import Parsed
from relkg.engines.embedded.scoring.features import table
from relkg.engines.embedded.scoring.model import Array, Model, chance
from relkg.engines.embedded.scoring.options import Option, Reading

LEAST = 0.4
"""An option under this likelihood is dropped."""
LEAST_IF_WEAK = 0.5
"""The bar is higher for a bare noun such as "tools", which explains little even when it is right."""
PLAIN_LENGTH, PLAIN = 12, 0.5
"""Training has few sentences as short as "Zeta requires Alpha.", and few that say what was removed from what.

Between names that can be trusted, these get at least this.
"""
STANDING = 0.2
"""Log odds for how the document treats a name. Single sentences cannot teach it, so it is an estimate."""


def worth_review(readings: Sequence[Reading], model: Model, *, whole: bool) -> Iterator[tuple[Parsed, Option, float]]:
    """The options kept, each with its likelihood. `whole` is for a document long enough to repeat its terms."""
    found = [(reading.parsed, options) for reading in readings if (options := reading.options(model.paths))]
    if not found:
        return
    scores = model.judge.scores(np.vstack([table(options, model.names, model.wording) for _, options in found]))
    at = 0
    for parsed, options in found:
        odds, at = scores[at : at + len(options)], at + len(options)
        if whole:
            odds = odds + [_standing(o.match.subject) + _standing(o.match.object) for o in options]
        yield from ((parsed, *kept) for kept in chosen(options, chance(odds)))


def _standing(name: Mention) -> float:
    standing = name.standing
    if name.term or standing.defined or (standing.in_heading and (name.is_proper or " " in name.name)):
        return STANDING
    bare = " " not in name.name and not name.is_proper and not standing.capitalised
    return -STANDING * ((standing.repeats == 1) + bare * (1 if standing.in_heading and name.shape != "weak" else 3))


def chosen(options: Sequence[Option], chances: Array, least: float = LEAST) -> list[tuple[Option, float]]:
    """Of one sentence's options, those that are likely enough and lose to no other, in their own order."""
    likelihoods = [max(float(p), PLAIN * _is_plain(option)) for option, p in zip(options, chances, strict=True)]
    kept: list[int] = []
    for at in sorted(range(len(options)), key=lambda at: (not _is_plain(options[at]), -likelihoods[at])):
        option = options[at]
        bar = max(least, LEAST_IF_WEAK * _is_weak(option))
        if likelihoods[at] >= bar and not any(_clash(option, options[other]) for other in kept):
            kept.append(at)
    return [(options[at], min(round(likelihoods[at], 2), 0.99)) for at in sorted(kept)]


def _is_weak(option: Option) -> bool:
    return "weak" in (option.match.subject.shape, option.match.object.shape)


def _is_plain(option: Option) -> bool:
    match = option.match
    ending = option.statement.stance.ending and match.subject.is_proper and match.object.is_proper
    return (ending or len(option.tree.doc) <= PLAIN_LENGTH) and not _is_weak(option)


def _clash(option: Option, other: Option) -> bool:
    """Whether the two are readings of the same words, so that only one can be meant."""
    ours, theirs = option.match, other.match
    if ours.link is theirs.link:
        return False
    one_wording = ours.link.predicate[0] == theirs.link.predicate[0]
    return set(option.ends) == set(other.ends) and (one_wording or option.ends != other.ends)
