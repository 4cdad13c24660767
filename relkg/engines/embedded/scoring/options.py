"""What the constructions found in a sentence, each with its stance and with what its path says."""

from __future__ import annotations

from dataclasses import dataclass, field

import numpy as np

from relkg.domain.names import name_key
from relkg.domain.schema import Schema
from relkg.domain.text import Passage
from relkg.engines.embedded.candidates import Link, Match
from relkg.engines.embedded.cues import Sense, compile_cues
from relkg.engines.embedded.finder import Finder
from relkg.engines.embedded.judging import Judge, Statement
from relkg.engines.embedded.parser import Parsed
from relkg.engines.embedded.scoring.model import Paths
from relkg.engines.embedded.scoring.paths import Path, Tree
from relkg.engines.protocol import Brief


@dataclass(frozen=True, slots=True)
class Chances:
    """What the paths that were mined in training make of a link's."""

    own: float
    """That it states this type, in this direction."""
    rival: float
    """That it states the likeliest other."""
    related: float
    """That it states any."""


UNTAUGHT = Chances(0.4, 0.03, 0.5)
"""A type that training never saw has only its cues to go by. They get what a core type's cue typically gets."""


@dataclass(slots=True)
class Option:
    match: Match
    statement: Statement
    tree: Tree
    path: Path
    chances: Chances
    support: list[str] = field(default_factory=list)
    """The other constructions that found the same."""

    @property
    def ends(self) -> tuple[str, str]:
        return name_key(self.statement.subject.name), name_key(self.statement.object.name)


@dataclass(frozen=True)
class Reading:
    """A parsed unit, and what the constructions found in it."""

    parsed: Parsed
    tree: Tree
    found: list[Match]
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

    def options(self, model: Paths) -> list[Option]:
        """One for each thing that the unit may state."""
        merged: dict[tuple[object, ...], Option] = {}
        weighed: dict[int, tuple[Tree, Path, Chances]] = {}
        for match in self.found:
            if (said := Judge(self.finder.parser).judge(self.parsed, match.candidate)) is None:
                continue
            link = match.link
            if id(link) not in weighed:
                weighed[id(link)] = self._weighed(link, model)
            option = Option(match, said, *weighed[id(link)])
            ends = frozenset(option.ends) if link.senses[0].symmetric else option.ends
            first = merged.setdefault((ends, match.type, said.stance.negated), option)
            if first is not option:
                first.support.append(link.construction)
        return list(merged.values())

    def _weighed(self, link: Link, model: Paths) -> tuple[Tree, Path, Chances]:
        tree = self.tree if link.left.doc is self.tree.doc else Tree(link.left.doc, compile_cues(self.schema))
        path = tree.path(*sorted((link.left.i, link.right.i if link.right.doc is tree.doc else link.left.i)))
        if not model.knows(link.senses[0].type):
            return tree, path, UNTAUGHT
        chances = model.chances([self.features(path) if tree is self.tree else tree.features(path)])[0]
        column = model.columns.get(_class(link), 0)
        rival = np.delete(chances, [0, column]).max(initial=0)
        return tree, path, Chances(float(chances[column]) if column else 0, float(rival), float(1 - chances[0]))


def meaning(sense: Sense, *, later: bool) -> str:
    """The class of a path that states the sense. `later` is for a subject that comes after its object."""
    return f"{'<' if later and not sense.symmetric else '>'}{sense.type}"


def _class(link: Link) -> str:
    return meaning(link.senses[0], later=link.senses[0].reverse != (link.left.i > link.right.i))


class Reader:
    def __init__(self, brief: Brief) -> None:
        self._finder, self._schema = Finder(brief), brief.schema
        self.judge = Judge(self._finder.parser)

    def read(self, passage: Passage) -> list[Reading]:
        """The units in which a construction found something."""
        return [self._reading(*read) for read in self._finder.read(passage) if read[1]]

    def read_all(self, passage: Passage) -> list[Reading]:
        """Every unit that was parsed, since training also learns from the paths that state nothing."""
        return [self._reading(*read) for read in self._finder.read(passage)]

    def _reading(self, parsed: Parsed, found: list[Match]) -> Reading:
        return Reading(parsed, Tree(parsed.tree, compile_cues(self._schema)), found, self._finder, self._schema)
