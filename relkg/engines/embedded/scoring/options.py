"""All that a sentence may state: the constructions' candidates, and those of the mined paths."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from relkg.domain.names import fold, name_key
from relkg.domain.schema import Schema
from relkg.domain.text import Passage
from relkg.engines.embedded.candidates import Candidate, Link
from relkg.engines.embedded.cues import Sense, compile_cues
from relkg.engines.embedded.finder import Finder
from relkg.engines.embedded.parsing import written
from relkg.engines.embedded.scoring.model import Paths
from relkg.engines.embedded.scoring.paths import MINED, Path, Tree
from relkg.engines.embedded.stance import Stance, stance_of
from relkg.engines.embedded.units import Unit
from relkg.engines.protocol import Brief

LEAST_PATH_CHANCE = 0.06
UNTAUGHT_CHANCE = 0.4
"""A type that training never saw has only its cues to go by. They get what a core type's cue typically gets."""


@dataclass(slots=True)
class Option:
    candidate: Candidate
    stance: Stance
    tree: Tree
    path: Path
    chance: float
    """That the path states this type, in this direction."""
    rival: float
    """That it states the likeliest other."""
    related: float
    """That it states any."""
    support: list[str] = field(default_factory=list)
    """The other constructions that found the same."""

    @property
    def is_mined(self) -> bool:
        return self.candidate.link.construction == MINED

    @property
    def ends(self) -> tuple[str, str]:
        return name_key(self.candidate.subject.name), name_key(self.candidate.object.name)


@dataclass(frozen=True)
class Reading:
    """A parsed unit, and what the constructions found in it."""

    unit: Unit
    tree: Tree
    found: list[Candidate]
    finder: Finder
    schema: Schema

    def features(self, path: Path) -> list[str]:
        """Those of the path, and what the constructions made of its two ends."""
        ends = {path.nodes[0], path.nodes[-1]}
        links = [c.link for c in self.found if {c.link.left.i, c.link.right.i} == ends]
        found = {f"found by {link.construction}" for link in links} | {f"found as {_class(link)}" for link in links}
        if not links:
            others = [c.link for c in self.found if c.link.predicate[0].i in path.nodes]
            taken = (f"taken {link.left.i in ends} {link.right.i in ends}" for link in others)
            found = {"not found", *taken, *(f"passes {_class(link)}" for link in others)}
        return self.tree.features(path) + sorted(found)

    def along(self, path: Path, meaning: str) -> list[Candidate]:
        """The candidates if the path has this meaning, which is one of `Paths.classes`."""
        kind = self.schema.relations.get(meaning[1:])
        link = kind and self.tree.link(path, Sense(kind.name, meaning[0] == "<", kind.symmetric))
        if not kind or not link:
            return []
        if needed := kind.evidence_cues.get("en"):
            wording = f" {fold(written(sorted(link.predicate, key=lambda token: token.i)))}"
            if not any(f" {fold(cue)}" in wording for cue in needed):
                return []
        return self.finder.candidates_of(link, self.unit)

    def options(self, model: Paths) -> list[Option]:
        merged: dict[tuple[object, ...], Option] = {}
        found = list(self._constructed(model))
        # The mined paths know only the core types, and must not talk over a workspace's own.
        own = {token.i for o in found if not is_taught(o.candidate, model) for token in o.candidate.link.predicate}
        found += (option for option in self._mined(model) if own.isdisjoint(option.path.nodes))
        for option in found:
            candidate = option.candidate
            ends = frozenset(option.ends) if candidate.link.senses[0].symmetric else option.ends
            denied = option.stance.negated and not option.is_mined
            first = merged.setdefault((ends, candidate.type, denied), option)
            if first is not option:
                first.support.append(candidate.link.construction)
        return list(merged.values())

    def _constructed(self, model: Paths) -> Iterator[Option]:
        for candidate in self.found:
            if (stance := stance_of(candidate)) is None:
                continue
            link, tree = candidate.link, self.tree
            if link.left.doc is not tree.doc:
                tree = Tree(link.left.doc, compile_cues(self.schema))
            path = tree.path(*sorted((link.left.i, link.right.i if link.right.doc is tree.doc else link.left.i)))
            chances = model.chances([self.features(path) if tree is self.tree else tree.features(path)])[0]
            related = float(1 - chances[0])
            if is_taught(candidate, model):
                column = model.columns.get(_class(link), 0)
                rival = float(np.delete(chances, [0, column]).max(initial=0))
                yield Option(candidate, stance, tree, path, float(chances[column]) if column else 0, rival, related)
            else:
                yield Option(candidate, stance, tree, path, UNTAUGHT_CHANCE, 0.03, UNTAUGHT_CHANCE + 0.1)

    def _mined(self, model: Paths) -> Iterator[Option]:
        paths = list(self.tree.paths(model.known_shapes))
        chances = model.chances([self.features(path) for path in paths])
        best = chances[:, 1:].max(axis=1)
        for at in sorted(np.flatnonzero(best >= LEAST_PATH_CHANCE), key=lambda at: -best[at]):
            column = int(chances[at, 1:].argmax()) + 1
            rival = float(np.delete(chances[at], [0, column]).max(initial=0))
            for candidate in self.along(paths[at], model.classes[column]):
                if (stance := stance_of(candidate)) is not None:
                    yield Option(candidate, stance, self.tree, paths[at], best[at], rival, 1 - chances[at, 0])


def meaning(sense: Sense, *, later: bool) -> str:
    """The class of a path that states the sense. `later` is for a subject that comes after its object."""
    return f"{'<' if later and not sense.symmetric else '>'}{sense.type}"


def _class(link: Link) -> str:
    return meaning(link.senses[0], later=link.senses[0].reverse != (link.left.i > link.right.i))


def is_taught(candidate: Candidate, model: Paths) -> bool:
    return f">{candidate.type}" in model.columns or f"<{candidate.type}" in model.columns


class Reader:
    def __init__(self, brief: Brief) -> None:
        self._finder, self._schema = Finder(brief), brief.schema

    def read(self, passage: Passage) -> list[Reading]:
        cues = compile_cues(self._schema)
        return [
            Reading(unit, Tree(doc, cues), found, self._finder, self._schema)
            for unit, doc, found in self._finder.read(passage)
        ]
