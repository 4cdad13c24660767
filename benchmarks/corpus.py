"""A seeded, skewed corpus of assertion records: hub concepts, a long tail, and one very large relation."""

from __future__ import annotations

import json
import random
from collections.abc import Iterator
from pathlib import Path
from typing import Any

PER_DOCUMENT = 100
_WORDINGS = {
    "REQUIRES": "requires",
    "USES": "uses",
    "ENABLES": "enables",
    "PART_OF": "is part of",
    "CAUSES": "causes",
    "PREVENTS": "prevents",
    "APPLIES_TO": "applies to",
}
_SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprtvz" for vowel in "aeiou"]


def word(number: int) -> str:
    return "".join(_SYLLABLES[number // len(_SYLLABLES) ** place % len(_SYLLABLES)] for place in range(4))


def records(count: int, seed: int = 1) -> Iterator[dict[str, Any]]:
    """One in a hundred states the one large relation, and three in ten repeat an earlier one."""
    rng = random.Random(seed)
    triples: list[tuple[str, str, str]] = []

    def concept() -> str:
        return word(int(count // 10 * rng.random() ** 3)).capitalize()

    for number in range(count):
        if number % 100 == 0:
            subject, kind, target = "Hub One", "REQUIRES", "Hub Two"
        elif triples and rng.random() < 0.3:
            subject, kind, target = triples[int(len(triples) * rng.random() ** 2)]
        else:
            subject, kind, target = concept(), rng.choice(list(_WORDINGS)), f"{concept()} unit"
            triples.append((subject, kind, target))
        filler = " ".join(word(rng.randrange(10**6)) for _ in range(8))
        yield {
            "document": f"source {seed}-{number // PER_DOCUMENT}",
            "subject": subject,
            "relation_type": kind,
            "object": target,
            "type_confidence": round(rng.uniform(0.68, 1), 2),
            "evidence": f"{subject} {_WORDINGS[kind]} {target} in {filler}.",
            "predicate_raw": _WORDINGS[kind],
            "is_negated": rng.random() < 0.04,
            "is_hedged": rng.random() < 0.15,
            "is_conditional": rng.random() < 0.05,
        }


def write(path: Path, count: int) -> Path:
    with path.open("w", encoding="utf-8") as lines:
        lines.writelines(json.dumps(record) + "\n" for record in records(count))
    return path
