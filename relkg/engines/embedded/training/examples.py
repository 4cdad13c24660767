"""Labelled sentences as the network's targets, and the order in which it meets them."""

from __future__ import annotations

import random
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product
from typing import NamedTuple

from tokenizers import Tokenizer

from relkg.domain.schema import Schema
from relkg.domain.scoring import Record
from relkg.engines.embedded.learned.layout import FLAGS, LONGEST_REACH, PREPOSITIONS, Layout, lay_out

BATCH_PIECES = 720
UNKNOWN = -100
"""The class of a pair that teaches nothing."""


class Name(NamedTuple):
    """Where a name stands: its first and last word, and its place among the layout's heads."""

    first: int
    last: int
    head: int


@dataclass(frozen=True)
class Example:
    layout: Layout
    classes: dict[tuple[int, int], int]
    """By pair of heads. A pair that is missing is unrelated."""
    flags: dict[tuple[int, int], list[bool]]
    names: list[Name]


def example_of(line: Record, tokenizer: Tokenizer, types: Sequence[str], schema: Schema) -> Example:
    """Where a name occurs twice, the closest two mentions state the relation, and the others teach nothing."""
    example = Example(lay_out(line["text"], tokenizer), {}, {}, [])
    for label in line["relations"]:
        mentions = (_mentions(label[end], example.layout) for end in ("subject", "object"))
        pairs = [(a, b) for a, b in product(*mentions) if a.last < b.first or b.last < a.first]
        for subject, target in pairs:
            example.classes.setdefault((subject.head, target.head), UNKNOWN)
        if not pairs or label["relation_type"] not in types:
            continue
        subject, target = min(pairs, key=lambda pair: abs(pair[0].head - pair[1].head))
        example.names.extend({subject, target} - set(example.names))
        cell = (subject.head, target.head)
        for each in (cell, cell[::-1]) if schema.is_symmetric(label["relation_type"]) else (cell,):
            example.classes[each] = types.index(label["relation_type"]) + 1
            example.flags[each] = [bool(label.get(flag)) for flag in FLAGS]
    return example


def _mentions(name: str, layout: Layout) -> Iterator[Name]:
    """The head of a name is its last content word before any preposition."""
    for match in re.finditer(rf"(?<!\w){re.escape(name)}(?!\w)", layout.text):
        words = [at for at, (start, end) in enumerate(layout.words) if start < match.end() and end > match.start()]
        heads: list[int] = []
        for at in words:
            if heads and layout.word(at) in PREPOSITIONS:
                break
            if at in layout.heads:
                heads.append(at)
        if heads:
            head = heads[-1]
            first, last = max(words[0], head - LONGEST_REACH), min(words[-1], head + LONGEST_REACH)
            yield Name(first, last, layout.heads.index(head))


def one_pass(examples: Sequence[Example], seed: int, number: int, *, thinning: int = 1) -> list[list[Example]]:
    """Shuffled batches of like length. Of the sentences that state nothing, each pass takes one in `thinning`."""
    chance = random.Random(f"{seed} {number}")
    chosen = [example for at, example in enumerate(examples) if example.names or (at + number) % thinning == 0]
    chosen.sort(key=lambda example: len(example.layout.pieces) + chance.random())
    batches: list[list[Example]] = []
    for example in chosen:
        if not batches or (len(batches[-1]) + 1) * len(example.layout.pieces) > BATCH_PIECES:
            batches.append([])
        batches[-1].append(example)
    chance.shuffle(batches)
    return batches
