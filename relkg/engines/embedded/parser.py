"""From the units of one document to their mended parses."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING

from relkg.engines.embedded.cues import compile_cues
from relkg.engines.embedded.lexicon import stem
from relkg.engines.embedded.parsing import is_english_word, parse
from relkg.engines.embedded.repair import repaired
from relkg.engines.embedded.tables import row_words
from relkg.engines.embedded.units import MAX_CHARACTERS, Row, Span, Unit, without_label
from relkg.engines.embedded.usage import Usage
from relkg.engines.embedded.words import Word, index_glossary, split
from relkg.engines.protocol import Brief

if TYPE_CHECKING:
    from spacy.tokens import Doc


@dataclass(frozen=True, slots=True)
class Parsed:
    unit: Unit
    tree: Doc
    unmended: Doc


class Parser:
    def __init__(self, brief: Brief) -> None:
        self.document = brief.document
        self.cues = compile_cues(brief.schema)
        self._glossary = index_glossary(tuple(brief.glossary))
        self._sentence = lru_cache(maxsize=64)(self._parse_sentence)

    def parse(self, units: Iterable[Unit], wanted: Callable[[list[Word]], bool] = bool) -> list[Parsed]:
        """The units whose words are `wanted`. They are one batch for the parser, so no other unit sways the result."""
        worded = [(unit, words) for unit in units if wanted(words := self._words(unit.pieces))]
        trees = parse([words for _, words in worded])
        return [Parsed(unit, self._mended(tree), tree) for (unit, _), tree in zip(worded, trees, strict=True)]

    def previous(self, unit: Unit) -> Doc | None:
        """The sentence before the unit, where a pronoun's antecedent may be."""
        return self._sentence(unit.previous) if unit.previous else None

    @cached_property
    def usage(self) -> Usage:
        return Usage(self.document)

    def _parse_sentence(self, span: Span) -> Doc | None:
        words = self._words((span,)) if span[1] - span[0] <= MAX_CHARACTERS else []
        return self._mended(parse([words])[0]) if words else None

    def _mended(self, tree: Doc) -> Doc:
        mended = repaired(tree, self.cues)
        mended.user_data["text"] = self.document.text
        return mended

    def _words(self, pieces: tuple[Span, ...]) -> list[Word]:
        if isinstance(pieces, Row):
            return row_words(self.document.text, pieces, self._glossary, self.cues)
        text = self.document.text
        if len(pieces) == 1:
            pieces = (without_label(text, pieces[0], self.cues),)
        return split(text, pieces, self._glossary, self._is_known)

    def _is_known(self, word: str) -> bool:
        return is_english_word(word) or stem(word) in self.cues or is_english_word(word.replace("isation", "ization"))
