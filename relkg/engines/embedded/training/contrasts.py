"""Hard negatives: myths, plans and questions in the words of a relation, which running text rarely holds."""

from __future__ import annotations

import random
import re
import tomllib
from collections.abc import Iterator
from importlib.resources import files

from relkg.domain.scoring import Record

CLAIMS_PER_FRAME = 8


def contrasts(seed: int) -> Iterator[Record]:
    """Labelled sentences, made by filling each frame of contrasts.toml with a few claims."""
    tables = tomllib.loads((files(__package__) / "contrasts.toml").read_text(encoding="utf-8"))
    chance = random.Random(seed)
    for kind in ("unstated", "denied", "stated"):
        for frame in tables[kind]:
            for a, does, do, doing, b, relation_type in chance.sample(tables["claims"], CLAIMS_PER_FRAME):
                subject, target = (re.sub(r"^(the|a) ", "", name) for name in (a, b))
                label = {"subject": subject, "relation_type": relation_type, "object": target}
                yield {
                    "text": frame.format(a=a, b=b, does=does, do=do, doing=doing),
                    "relations": [] if kind == "unstated" else [{**label, "is_negated": kind == "denied"}],
                }
