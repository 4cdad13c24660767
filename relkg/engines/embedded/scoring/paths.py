"""The path through the parse between two noun phrases, as features."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations, groupby, pairwise
from typing import TYPE_CHECKING

from relkg.engines.embedded.cues import Cue
from relkg.engines.embedded.lexicon import stem
from relkg.engines.embedded.parsing import word_of

if TYPE_CHECKING:
    from spacy.tokens import Doc

MAX_STEPS = 6
MAX_DISTANCE = 40
_JOINING_TAGS = ("IN", "TO", ",", ":", "CC", "WDT", "MD")
_INNER_DEPS = ("compound", "amod", "nmod", "poss", "npadvmod", "nummod", "punct", "det")


@dataclass(frozen=True, slots=True)
class Path:
    nodes: tuple[int, ...]
    """Places in the sentence, from the earlier phrase to the later."""
    top: int
    shape: str
    """The dependencies along it, without the words."""


class Tree:
    """A parse as plain lists, which are many times faster to walk than spaCy's tokens."""

    def __init__(self, doc: Doc, cues: dict[str, list[Cue]]) -> None:
        self.doc, self._cues = doc, cues
        self.heads = [token.head.i for token in doc]
        self.deps = [token.dep_ for token in doc]
        self.tags = [token.tag_ for token in doc]
        self.words = ["NAME" if word_of(token).is_name else stem(token.text) for token in doc]
        self._marks = [
            word if tag in _JOINING_TAGS else tag[0] * (tag[:2] in ("NN", "VB"))
            for word, tag in zip(self.words, self.tags, strict=True)
        ]
        self.children: list[list[int]] = [[] for _ in self.heads]
        self._lines: dict[int, list[int]] = {}
        self._ends: dict[int, tuple[str, str]] = {}
        for at, head in enumerate(self.heads):
            if at != head:
                self.children[head].append(at)

    def paths(self) -> Iterator[Path]:
        """Those between the noun phrases that are a few steps apart."""
        for first, second in combinations(filter(self._heads_phrase, range(len(self.heads))), 2):
            if second - first <= MAX_DISTANCE:
                path = self.path(first, second)
                if 2 < len(path.nodes) <= MAX_STEPS + 1:
                    yield path

    def _heads_phrase(self, at: int) -> bool:
        tag, dep = self.tags[at], self.deps[at]
        if tag == "VBG":
            return dep in ("csubj", "nsubj", "pcomp", "pobj", "dobj")
        if tag == "PRP":
            return dep.startswith("nsubj") and self.words[at] in ("it", "they")
        listed = dep == "conj" and self.tags[self.heads[at]].startswith("NN")
        return (tag.startswith("NN") or self.words[at] == "NAME") and dep not in _INNER_DEPS and not listed

    def _line(self, at: int) -> list[int]:
        """A word and all above it."""
        if at not in self._lines:
            self._lines[at] = [at] if self.heads[at] == at else [at, *self._line(self.heads[at])]
        return self._lines[at]

    def path(self, first: int, second: int) -> Path:
        up, down = self._line(first), self._line(second)
        top = next((at for at in up if at in down), up[-1])
        up, down = up[: up.index(top)], down[: down.index(top) if top in down else None][::-1]
        rising, falling = ([self.deps[at] for at in side if self.deps[at] != "conj"] for side in (up, down))
        return Path((*up, top, *down), top, f"{' '.join(rising)}^{' '.join(falling)}")

    def below(self, at: int, *deps: str) -> str:
        """The first such dependent's word."""
        return next((self.words[child] for child in self.children[at] if self.deps[child] in deps), "")

    def _end(self, at: int) -> tuple[str, str]:
        """A phrase's kind, and the word before it."""
        if at not in self._ends:
            edge = self.doc[at].left_edge.i
            kind = f"{'NAME' if self.words[at] == 'NAME' else self.tags[at]} {self.below(at, 'det')}"
            self._ends[at] = kind, self.words[edge - 1] if edge else ""
        return self._ends[at]

    def inner(self, path: Path) -> list[int]:
        """The words on the path, but for list members and verbs that it only passes on its way to a partner."""
        nodes = path.nodes
        return [
            at
            for before, at, after in zip(nodes, nodes[1:], nodes[2:], strict=False)
            if not any(self.deps[other] == "conj" and self.heads[other] == at for other in (before, after))
        ]

    def _senses(self, inner: list[int]) -> Iterator[tuple[int, str]]:
        """What the schema's cues on the path mean, so that a rare cue shares in what the common ones taught."""
        words = {self.words[at] for at in inner}
        for at in inner:
            for cue in self._cues.get(self.words[at], ()):
                if words.issuperset(cue.stems):
                    yield at, f"{cue.senses[0].type}{'<' if cue.senses[0].reverse else '>'}"
                    break

    def features(self, path: Path) -> list[str]:
        words, deps = self.words, self.deps
        first, last, shape, inner = path.nodes[0], path.nodes[-1], path.shape, self.inner(path)
        said = [words[at] for at in inner]
        outline = " ".join(words[at] if self.tags[at] in ("IN", "TO") else self.tags[at][:2] for at in inner)
        start = "top" if path.top == first else deps[first]
        (kind, before), (other_kind, other_before) = self._end(first), self._end(last)
        modal = self.below(path.top, "aux")
        found = [
            f"shape {shape}",
            f"path {shape} {' '.join(said)}",
            f"said {' '.join(said)}",
            f"outline {start} {outline}",
            f"steps {len(inner)}",
            f"apart {(last - first).bit_length()}",
            f"ends {start} {deps[last]}",
            f"top {words[path.top]} {start}",
            f"modal {modal} {start}",
            f"modal shape {modal} {shape}",
            f"first {words[first]}",
            f"last {words[last]}",
            f"first kind {kind}",
            f"last kind {other_kind}",
            f"kinds {kind} {other_kind} {said[-1:]}",
            f"before first {before}",
            f"after first {words[first + 1 : first + 2]}",
            f"before last {other_before}",
            f"after last {words[last + 1 : last + 2]}",
            f"first with {words[first]} {said[:1]}",
            f"opens {start} {said[:1]}",
            f"closes {said[-2:]} {deps[last]}",
        ]
        found += [f"pair {one} {other}" for one, other in pairwise(said)]
        found += [f"edge {one} {other}" for one, other in pairwise(shape.replace("^", " ^ ").split())]
        for at in inner:
            found += [f"word {words[at]}", f"word from {words[at]} {self.tags[at] == 'VBN'} {start}"]
            if self.tags[at].startswith("NN"):
                found.append(f"past noun {deps[at]}")
            for child in self.children[at]:
                if child not in path.nodes and deps[child] not in ("punct", "det", "compound", "cc"):
                    found.append(f"off {deps[child]} {at == path.top}")
                    if deps[child] in ("dobj", "acomp", "advmod", "prt", "amod", "attr", "mark"):
                        found.append(f"off word {words[child]}")
        for at, sense in self._senses(inner):
            after = " ".join(deps[node] for node in path.nodes[path.nodes.index(at) + 1 :] if deps[node] != "conj")
            found += [f"cue {sense}", f"cue shape {sense} {shape}", f"cue then {sense} {after}"]
            found.append(f"cue from {sense} {start} {deps[at]}")
        return list(dict.fromkeys(found + self._surface(first, last)))

    def _surface(self, first: int, last: int) -> list[str]:
        """What stands between the two phrases, which holds where the parse is wrong."""
        marks = [mark for mark, _ in groupby(filter(None, self._marks[first + 1 : last]))]
        marks = marks[:-1] if marks[-1:] == ["N"] else marks
        return [
            f"between {' '.join(marks)}",
            f"between opens {marks[:2]}",
            f"between closes {marks[-2:]}",
            *(f"between {mark} {min(marks.count(mark), 3)}" for mark in "NV,"),
        ]
