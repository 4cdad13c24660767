"""Scoring extracted relations against labelled ones."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from relkg.domain.gate import STRUCTURAL_TYPES
from relkg.domain.schema import FALLBACK

Record = Mapping[str, Any]

_SCORED_FLAGS = ("is_negated", "is_hedged", "is_conditional")
_ARTICLES = frozenset(("a", "an", "the", "l", "la", "le", "les", "un", "une", "d", "de", "des", "du"))


@dataclass
class Score:
    right: int = 0
    predicted: int = 0
    labelled: int = 0

    def figures(self) -> dict[str, float]:
        shares = {
            "precision": (self.right, self.predicted),
            "recall": (self.right, self.labelled),
            "f1": (2 * self.right, self.predicted + self.labelled),
        }
        return {name: round(part / whole, 4) if whole else 0.0 for name, (part, whole) in shares.items()} | vars(self)


def stems(name: str) -> Counter[str]:
    words = (word for word in re.findall(r"\w+", name.casefold()) if word not in _ARTICLES)
    return Counter(re.sub(r"(?:ies|es|[sey])$", "", word) or word for word in words)


def dice(one: str, other: str) -> float:
    ours, theirs = stems(one), stems(other)
    return 2 * (ours & theirs).total() / ((ours + theirs).total() or 1)


def fit(guess: Record, label: Record) -> float:
    """The worse of the two names' overlaps, if the type and direction agree and both are at least half. Else 0."""
    kind, ends = guess["relation_type"], (guess["subject"], guess["object"])
    if kind != label["relation_type"] and kind not in label.get("also", ()):
        return 0.0
    readings = (ends, ends[::-1]) if kind == "INTEGRATES_WITH" else (ends,)
    overlap = max(min(dice(a, label["subject"]), dice(b, label["object"])) for a, b in readings)
    return overlap * (overlap >= 0.5)


def pair_up(guesses: Sequence[Record], labels: Sequence[Record]) -> dict[int, int]:
    """From the index of each right guess to that of its label. The best fits are matched first, each label once."""
    options = ((fit(guess, label), i, j) for i, guess in enumerate(guesses) for j, label in enumerate(labels))
    matched: dict[int, int] = {}
    for _, i, j in sorted((option for option in options if option[0]), reverse=True):
        if i not in matched and j not in matched.values():
            matched[i] = j
    return matched


def evaluate(sentences: Iterable[tuple[Sequence[Record], Sequence[Record]]]) -> dict[str, Score]:
    """From each sentence's (guesses, labels), the scores by type, by flag and for "all".

    Only the types that the labels use count, and neither ASSOCIATED_WITH nor a denial that the gate never keeps.
    """
    pairs = list(sentences)
    types = {label["relation_type"] for _, labels in pairs for label in labels} - {FALLBACK}
    scores: dict[str, Score] = defaultdict(Score)

    def counts(item: Record) -> bool:
        kind = item["relation_type"]
        return kind in types and not (kind in STRUCTURAL_TYPES and item.get("is_negated"))

    def add(names: Iterable[str], predicted: bool, labelled: bool) -> None:
        for score in (scores[name] for name in names):
            score.predicted += predicted
            score.labelled += labelled
            score.right += predicted and labelled

    for guesses, labels in ([list(filter(counts, side)) for side in pair] for pair in pairs):
        matched = pair_up(guesses, labels)
        for j, label in enumerate(labels):
            add((label["relation_type"], "all"), j in matched.values(), True)
        for i, guess in enumerate(guesses):
            if i not in matched:
                add((guess["relation_type"], "all"), True, False)
            for flag in _SCORED_FLAGS if i in matched else ():
                if flag in labels[matched[i]]:
                    add([flag], bool(guess.get(flag)), bool(labels[matched[i]][flag]))
    overall = scores.pop("all", Score())
    return dict(sorted(scores.items())) | {"all": overall}
