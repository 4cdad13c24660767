"""From a unit's options to the few that are worth a reviewer's time."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from math import exp

from relkg.domain.schema import FALLBACK
from relkg.engines.embedded.learned.combiner import Combiner
from relkg.engines.embedded.learned.options import Option, overlap
from relkg.engines.embedded.mentions import Mention

LEAST = 0.4
"""An option under this likelihood is dropped."""
PLAIN_LENGTH, PLAIN = 12, 0.5
"""The labels have few sentences as short as "Zeta requires Alpha.", and few that say what was removed from what.

What a pattern finds in these gets at least this, unless a name is vague.
"""
STANDING = 0.2
"""Log odds for how the document treats a name. Single sentences cannot teach it, so it is an estimate."""
DOUBT = 0.65
"""A type is in doubt when it has less than this share of its own likelihood and its rival's together."""


@dataclass(frozen=True, slots=True)
class Choice:
    option: Option
    likelihood: float
    rival: str | None
    """The other type, where two are close."""
    share: float
    """Of the likelihood of the two best types, the share of this one."""


def choose(options: Sequence[Option], combiner: Combiner, *, whole: bool) -> list[Choice]:
    """Those that are likely enough and lose to no other, in their own order.

    `whole` is for a document long enough to repeat its terms.
    """
    chances = []
    for option in options:
        standing = _standing(option.statement.subject) + _standing(option.statement.object) if whole else 0
        chances.append(1 / (1 + exp(-combiner.log_odds(option, options) - standing)))
    likelihoods = [max(chance, PLAIN * _is_plain(option)) for option, chance in zip(options, chances, strict=True)]
    kept: dict[int, Choice] = {}
    for at in sorted(range(len(options)), key=lambda at: (*_precedence(options[at]), likelihoods[at]), reverse=True):
        option = options[at]
        if likelihoods[at] < LEAST or any(_clash(option, choice.option) for choice in kept.values()):
            continue
        rivals = [(chances[to], other.statement.type) for to, other in enumerate(options) if _retypes(other, option)]
        chance, rival = max(rivals, default=(0, None))
        if second := _undecided_sense(option):
            chance, rival = likelihoods[at], second
        share = max(0.5, likelihoods[at] / (likelihoods[at] + chance))
        kept[at] = Choice(option, min(round(likelihoods[at], 2), 0.99), rival if share < DOUBT else None, share)
    return [kept[at] for at in sorted(kept)]


def _standing(name: Mention) -> float:
    standing = name.standing
    if name.term or standing.defined or (standing.in_heading and (name.is_proper or " " in name.name)):
        return STANDING
    bare = " " not in name.name and not name.is_proper and not standing.capitalised
    return -STANDING * ((standing.repeats == 1) + bare * (1 if standing.in_heading and name.shape != "weak" else 3))


def _precedence(option: Option) -> tuple[bool, bool]:
    """Of two readings of the same words, a workspace's own type wins, and then the pattern of a plain sentence."""
    return _is_own(option), _is_plain(option)


def _is_own(option: Option) -> bool:
    return (
        option.pairs is None and option.statement.type != FALLBACK and option.matches[0].type == option.statement.type
    )


def _is_plain(option: Option) -> bool:
    said = option.statement
    if not any(match.type == said.type for match in option.matches) or "weak" in (
        said.subject.shape,
        said.object.shape,
    ):
        return False
    return len(option.parsed.tree) <= PLAIN_LENGTH or (
        said.stance.ending and said.subject.is_proper and said.object.is_proper
    )


def _undecided_sense(option: Option) -> str | None:
    """The other type of a shared cue, where two bare names leave nothing to decide by: "Zeta supports Alpha"."""
    said = option.statement
    bare = _is_plain(option) and said.subject.is_proper and said.object.is_proper and not said.stance.negated
    return option.matches[0].alt_type if bare and option.matches[0].type == said.type else None


def _retypes(other: Option, option: Option) -> bool:
    if option.pairs is None and not other.matches:
        return False  # The encoder knows no such type, so its own guess casts no doubt.
    return other.ends == option.ends and other.statement.type != option.statement.type


def _clash(option: Option, other: Option) -> bool:
    """Whether the two are readings of the same words, so that only one can be meant."""
    ours, theirs = option.statement, other.statement
    if option.matches and other.matches and option.ends == other.ends:
        return option.candidate.cue[:1] == other.candidate.cue[:1]  # "Zeta uses and extends Alpha" says two things.
    if option.matches and other.matches and option.matches[0].link is other.matches[0].link:
        return False
    spans = theirs.subject.span, theirs.object.span
    same_words = any(overlap(ours.subject.span, a) and overlap(ours.object.span, b) for a, b in (spans, spans[::-1]))
    return same_words or set(option.ends) == set(other.ends)
