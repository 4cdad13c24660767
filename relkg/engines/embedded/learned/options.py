"""All that a unit may state, as the patterns and the encoder propose it and the judge lets it pass."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from relkg.domain.names import name_key
from relkg.domain.text import Passage
from relkg.engines.embedded.candidates import Candidate, Match
from relkg.engines.embedded.finder import Finder
from relkg.engines.embedded.judging import Judge, Statement
from relkg.engines.embedded.learned.encoder import Encoder, Pair
from relkg.engines.embedded.parser import Parsed
from relkg.engines.embedded.units import Row, Span
from relkg.engines.protocol import Brief

LEAST_PROPOSED = 0.03
"""The encoder proposes a type from this chance on."""
LONGEST_READ = 800
LONGEST_LIST_READ = 160
"""In characters. A lead-in is read again with each item, so a longer one is read only to check a pattern's match."""


@dataclass(slots=True)
class Option:
    parsed: Parsed
    candidate: Candidate
    statement: Statement
    pairs: Sequence[Pair] | None
    """All that the encoder found in the unit. None if it did not read the unit, or does not know the type."""
    pair: Pair | None = None
    """The one of them with these two names."""
    matches: list[Match] = field(default_factory=list)
    """The patterns that found it."""

    @property
    def ends(self) -> tuple[str, str]:
        return name_key(self.statement.subject.name), name_key(self.statement.object.name)


class Proposer:
    def __init__(self, brief: Brief, encoder: Encoder) -> None:
        self._brief, self._encoder, self._finder = brief, encoder, Finder(brief)
        self.judge = Judge(self._finder.parser)

    def propose(self, passage: Passage) -> Iterator[list[Option]]:
        """The options of each unit that has any."""
        for parsed, matches in self._finder.read(passage):
            pieces = self._worth_reading(parsed, matches)
            pairs = self._encoder.read(self._brief.document.text, pieces) if pieces else None
            if options := self._options(parsed, matches, pairs):
                yield options

    def _worth_reading(self, parsed: Parsed, matches: list[Match]) -> tuple[Span, ...]:
        """The text to give the encoder, which costs four times as much as all the rest."""
        unit = parsed.unit
        pieces: tuple[Span, ...] = unit.pieces
        if unit.previous and any(match.cross_sentence for match in matches):
            pieces = (unit.previous, *pieces)
        length = sum(end - start for start, end in pieces)
        if isinstance(unit.pieces, Row) or length > LONGEST_READ:
            return ()
        has_verb = any(token.pos_ in ("VERB", "AUX") for token in parsed.tree)
        return pieces if matches or (has_verb and (len(pieces) == 1 or length <= LONGEST_LIST_READ)) else ()

    def _options(self, parsed: Parsed, matches: list[Match], pairs: list[Pair] | None) -> list[Option]:
        """Where both found the same, the pattern's names and wording stand."""
        options: dict[tuple[object, ...], Option] = {}
        matched: list[Candidate] = []

        def add(candidate: Candidate, pair: Pair | None) -> Option | None:
            said = self.judge.judge(parsed, candidate)
            if said is None or (self._brief.glossary_only and not (said.subject.term and said.object.term)):
                return None
            if pair and pair.flags["is_hedged"] > 0.5 and not said.stance.ending:  # It never takes a hedge away.
                said = replace(said, stance=replace(said.stance, hedged=True))
            option = Option(parsed, candidate, said, pairs if candidate.type in self._encoder.types else None, pair)
            ends = frozenset(option.ends) if self._brief.schema.is_symmetric(said.type) else option.ends
            first = options.setdefault((ends, said.type, said.stance.negated), option)
            if _chance(pair, said.type) > _chance(first.pair, said.type):
                first.pair = pair
            return first

        for match in matches:
            for kind in filter(None, (match.type, match.alt_type)):
                candidate = replace(match.candidate, type=kind)
                matched.append(candidate)
                alike = (pair for pair in pairs or () if _is_about(pair, candidate))
                if option := add(candidate, max(alike, key=lambda pair: _chance(pair, kind), default=None)):
                    option.matches.append(match)
        for pair in sorted(pairs or (), key=lambda pair: (pair.subject.span, pair.object.span)):
            for kind in (kind for kind, chance in pair.types.items() if chance >= LEAST_PROPOSED):
                twins = [candidate for candidate in matched if _is_about(pair, candidate)]
                if kind not in self._brief.schema.relations or any(twin.type == kind for twin in twins):
                    continue
                if twins:
                    add(replace(twins[0], type=kind), pair)
                elif _is_new(pair, parsed):
                    add(Candidate(pair.subject.span, kind, pair.object.span), pair)
        return list(options.values())


def _chance(pair: Pair | None, kind: str) -> float:
    return pair.types.get(kind, 0) if pair else 0


def overlap(one: Span, other: Span) -> bool:
    return one[0] < other[1] and other[0] < one[1]


def _is_about(pair: Pair, candidate: Candidate) -> bool:
    return overlap(pair.subject.span, candidate.subject) and overlap(pair.object.span, candidate.object)


def _is_new(pair: Pair, parsed: Parsed) -> bool:
    """Whether the pair belongs to this unit. The sentence before, a lead-in and an item are each read alone too."""
    first, last = sorted((pair.subject.span, pair.object.span))
    pieces = parsed.unit.pieces
    if overlap(first, last) or any(
        start < end <= stop for start, stop in (first, last) for _, end in pieces if end < stop
    ):
        return False
    return first[1] <= pieces[-1][0] <= last[0] if len(pieces) > 1 else first[0] >= pieces[0][0]
