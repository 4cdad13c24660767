"""Labelled sentences, parsed and put in folds."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import permutations

from relkg.domain.gate import STRUCTURAL_TYPES
from relkg.domain.schema import FALLBACK, Schema
from relkg.domain.scoring import Record, dice, fit
from relkg.engines.embedded.cues import Sense
from relkg.engines.embedded.mentions import Mention
from relkg.engines.embedded.scoring.options import Option, Reader, Reading, meaning
from relkg.engines.embedded.scoring.paths import Path
from relkg.engines.protocol import Brief
from relkg.reading import read_text

FOLDS = 5
NONE = "-"


@dataclass
class Example:
    """One unit of a labelled text."""

    reading: Reading
    labels: Sequence[Record]
    line: int
    fold: int

    @cached_property
    def paths(self) -> list[tuple[str, list[str], str]]:
        """The shape, the features and the class of each path."""
        paths = list(self.reading.tree.paths())
        classes = dict(self._stated(paths)) if self.labels else {}
        return [(path.shape, self.reading.features(path), classes.get(path, NONE)) for path in paths]

    def _stated(self, paths: list[Path]) -> Iterator[tuple[Path, str]]:
        """For each label, the one path that fits it best: a short one, between the likest names."""
        reading = self.reading
        places = {at for path in paths for at in (path.nodes[0], path.nodes[-1])}
        named = {at: reading.finder.named(reading.tree.doc[at], reading.parsed.unit) for at in places}
        for label in self.labels:
            subject, target = (
                {at: max((dice(m.name, label[end]) for m in named[at]), default=0) for at in places}
                for end in ("subject", "object")
            )
            fits = [
                (subject[one] + target[other] - 0.15 * len(path.nodes), at, one > other)
                for at, path in enumerate(paths)
                for one, other in permutations((path.nodes[0], path.nodes[-1]))
                if min(subject[one], target[other]) >= 0.5
            ]
            if fits:
                _, best, later = max(fits)
                kind = reading.schema.relations[label["relation_type"]]
                yield paths[best], meaning(Sense(kind.name, symmetric=kind.symmetric), later=later)

    def is_right(self, option: Option) -> bool:
        return any(fit(as_record(option), label) for label in self.labels)

    def names(self, mention: Mention) -> bool:
        return any(dice(mention.name, label[end]) >= 0.5 for label in self.labels for end in ("subject", "object"))


def as_record(option: Option) -> Record:
    match = option.match
    return {
        "subject": match.subject.name,
        "relation_type": match.type,
        "object": match.object.name,
        "is_negated": option.statement.stance.negated,
    }


def is_judged(relation: Record) -> bool:
    """The labels are not complete for the fallback type, nor for denials that the gate never keeps."""
    kind = relation["relation_type"]
    return kind != FALLBACK and not (kind in STRUCTURAL_TYPES and relation.get("is_negated"))


def examples_of(lines: Sequence[Record], schema: Schema) -> Iterator[Example]:
    """All lines of one work, which is `source` up to its first comma, are in one fold."""
    works = [str(line.get("source") or at).split(",")[0] for at, line in enumerate(lines)]
    if len(set(works)) < FOLDS:
        works = [line["text"] for line in lines]
    folds, sizes = {}, [0] * FOLDS
    for work, size in Counter(works).most_common():
        folds[work] = sizes.index(min(sizes))
        sizes[folds[work]] += size
    for at, line in enumerate(lines):
        if not line["text"].strip():
            continue
        document = read_text(line["text"])
        reader = Reader(Brief(document, schema))
        labels = [r for r in line["relations"] if r["relation_type"] in schema.relations.keys() - {FALLBACK}]
        for passage in document.passages:
            yield from (Example(reading, labels, at, folds[works[at]]) for reading in reader.read_all(passage))
