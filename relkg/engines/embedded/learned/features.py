"""What the combiner sees of an option, as named numbers."""

from __future__ import annotations

from collections.abc import Sequence
from math import log

from relkg.engines.embedded.learned.encoder import FAINT
from relkg.engines.embedded.learned.options import Option

Features = dict[str, float]


def log_odds(chance: float) -> float:
    chance = min(max(chance, FAINT / 2), 1 - FAINT / 2)
    return log(chance / (1 - chance))


def of_wording(option: Option, options: Sequence[Option]) -> Features:
    """What the parse and the patterns tell. `options` are all those of the unit."""
    said, matches = option.statement, option.matches
    ends = said.subject, said.object
    features: Features = {
        "bias": 1,
        f"type {said.type}": 1,
        "sentence length": log(len(option.parsed.tree) / 20),
        "distance": log(1 + abs(ends[0].start - ends[1].start) / 30),
        "across sentences": said.cross_sentence,
        "negated": said.stance.negated,
        "hedged": said.stance.hedged,
        "conditional": said.stance.conditional,
        "matched": bool(matches),
        "matched twice": len(matches) > 1,
        "second sense of its cue": bool(matches) and matches[0].type != said.type,
        "another reading is matched": any(
            o.matches and set(o.ends) == set(option.ends) for o in options if o is not option
        ),
        "names share a word": not set(ends[0].name.lower().split()).isdisjoint(ends[1].name.lower().split()),
    }
    for end in ends:
        shape = f"name is {'proper' if end.term else end.shape}"
        features[shape] = features.get(shape, 0) + 1
    return features


def of_patterns(option: Option) -> Features:
    """Which constructions found it. Beside the encoder's opinion, this tells nothing more."""
    return {f"matched by {match.link.construction}": 1 for match in option.matches}


def of_encoder(option: Option) -> Features:
    """What the encoder makes of the option, and of the pairs that compete with it."""
    pair, said, pairs = option.pair, option.statement, option.pairs or ()
    own = pair.types[said.type] if pair else 0
    features = {"own": log_odds(own), "own chance": own, "own if matched": log_odds(own) * bool(option.matches)}
    if pair is None:
        return features | {"unseen": 1}
    others = [(other, max(other.types.values())) for other in pairs if other is not pair]
    names = pair.subject, pair.object
    return features | {
        "related": log_odds(sum(pair.types.values())),
        "other subject": max((p for other, p in others if other.object == pair.object), default=0),
        "other object": max((p for other, p in others if other.subject == pair.subject), default=0),
        "reversed": max((p for other, p in others if (other.object, other.subject) == names), default=0),
        "crowd": log(1 + sum(p for _, p in others)),
        "weaker concept": log_odds(min(name.concept for name in names)),
        "stronger concept": log_odds(max(name.concept for name in names)),
        "extents": sum(log(name.extent) for name in names),
        "same extents": sum(
            name.span == end.span for name, end in zip(names, (said.subject, said.object), strict=True)
        ),
        "doubts the polarity": abs(pair.flags["is_negated"] - said.stance.negated),
    }
