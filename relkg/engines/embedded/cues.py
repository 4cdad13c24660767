"""A schema's cue phrases, compiled so that they match in any inflection."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass, replace
from functools import lru_cache

from relkg.domain.schema import Schema
from relkg.engines.embedded.lexicon import is_participle, listed, stem


@dataclass(frozen=True, slots=True)
class Sense:
    type: str
    reverse: bool = False
    """The cue reads "B <cue> A"."""
    symmetric: bool = False
    ending: bool = False
    """The cue says that the relation is over."""


@dataclass(frozen=True, slots=True)
class Cue:
    stems: tuple[str, ...]
    passive: bool
    """It begins with a participle ("based on"), so its left end is what the verb is done to."""
    senses: tuple[Sense, ...]
    """In the schema's order. A second one makes the cue two-way."""

    @property
    def ends_in_preposition(self) -> bool:
        return len(self.stems) > 1 and self.stems[-1] in map(stem, listed("prepositions"))


@lru_cache(maxsize=16)
def compile_cues(schema: Schema) -> dict[str, list[Cue]]:
    """The cues under the stem of their first word, longest first."""
    senses: dict[tuple[tuple[str, ...], bool], list[Sense]] = defaultdict(list)
    for kind in schema.relations.values():
        groups = {
            (False, False): (*kind.cues, kind.reading),
            (True, False): kind.reverse_cues,
            (False, True): kind.ending_cues,
            (True, True): kind.reverse_ending_cues,
        }
        for phrase, (reverse, ending) in ((phrase, how) for how, phrases in groups.items() for phrase in phrases):
            words = _content(phrase)
            if not words:
                continue
            if len(words) == 2 and words[1] == "by":  # "A is funded by B" is "B funds A".
                words, reverse = words[:1], not reverse
            known = senses[tuple(map(stem, words)), len(words) > 1 and is_participle(words[0])]
            if all(sense.type != kind.name for sense in known):
                # A workspace's own type takes a shared cue before a core type does.
                sense = Sense(kind.name, reverse, kind.symmetric, ending)
                known.insert(0 if kind.family == "custom" else len(known), sense)
    book: dict[str, list[Cue]] = defaultdict(list)
    for (stems, passive), meanings in sorted(senses.items(), key=lambda item: (-len(item[0][0]), not item[0][1])):
        book[stems[0]].append(Cue(stems, passive, tuple(meanings)))
    return dict(book)


def cues_at(word: str, cues: dict[str, list[Cue]]) -> list[Cue]:
    """The cues that a word may begin. "Ships with" is not "shipped with" where the schema has both."""
    found = cues.get(stem(word), [])
    active = {cue.stems for cue in found if not cue.passive}
    return [cue for cue in found if not cue.passive or cue.stems not in active or is_participle(word.lower())]


def senses_of(phrase: str, cues: dict[str, list[Cue]]) -> tuple[Sense, ...]:
    """What "A <phrase> B" means, if the phrase is a cue."""
    words = _content(phrase)
    passive = len(words) == 2 and words[1] == "by"
    wanted = tuple(map(stem, words[:1] if passive else words))
    senses = next((cue.senses for cue in cues.get(wanted[0], ()) if cue.stems == wanted), ()) if wanted else ()
    return tuple(replace(sense, reverse=sense.reverse != passive) for sense in senses)


def _content(phrase: str) -> list[str]:
    """The words of a cue without its articles and leading auxiliaries."""
    words = [word for word in phrase.lower().split() if word not in listed("articles")]
    while len(words) > 1 and words[0] in listed("auxiliaries"):
        if stem(words[0]) == stem("have") and not (is_participle(words[1]) or words[1] == "been"):
            break
        words = words[1:]
    return words
