"""Extraction and reflexion, at one call each for a passage."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import TypeVar

from relkg.domain.config import EngineOptions
from relkg.domain.names import name_key
from relkg.domain.records import Assertion, Concept, Extraction, Provenance, Reflection
from relkg.domain.schema import ACTION
from relkg.domain.text import Passage
from relkg.engines.llm import prompts
from relkg.engines.llm.catalogue import Catalogue
from relkg.engines.llm.client import Client, TooLongError
from relkg.engines.llm.dialect import Question, tokens_in
from relkg.engines.llm.numbering import NumberedText
from relkg.engines.llm.replies import ReplyReader, ends_of
from relkg.engines.llm.shapes import ExtractionReply, ReflexionReply, json_schema
from relkg.engines.protocol import Brief, Ledger, Usage

T = TypeVar("T")

_MOST_SPLITS = 3
_CONTEXT = 300
_WRITTEN_PER_READ = 0.8
"""For estimates: the tokens of a reply for each token of its passage."""


class LlmEngine:
    def __init__(self, brief: Brief, options: EngineOptions, ledger: Ledger) -> None:
        self._schema, self._document, self._options = brief.schema, brief.document, options
        self._client = Client(options, ledger, patient=True)
        self._catalogue = Catalogue(brief)
        self._extracting = prompts.instructions("extract", brief)
        self._reflecting = prompts.instructions("reflect", brief)
        self.provenance = Provenance("llm", options.model, prompts.version(self._extracting, self._reflecting))
        self.concurrency = options.concurrency

    def extract(self, passage: Passage) -> Extraction:
        return _joined(self._in_pieces(passage, self._extract))

    def reflect(self, passage: Passage, kept: Sequence[Assertion]) -> Reflection:
        pieces = self._in_pieces(passage, partial(self._reflect, kept))
        findings = [finding for piece in pieces for finding in piece.findings]
        return Reflection(findings, added=_joined([piece.added for piece in pieces]))

    def estimate(self, passage: Passage) -> Usage:
        """What the passage is likely to cost, given that the cache cannot finish it."""
        text = NumberedText(self._document, passage)
        question = self._extraction_question(text)
        usage, read = Usage(), tokens_in(text.text)
        if self._client.cached(question) is None:
            usage += Usage(1, tokens_in(question.text), round(read * _WRITTEN_PER_READ))
        if self._options.reflexion:
            usage += Usage(1, tokens_in(self._reflection_question(passage, text, {}, {}).text) + read // 3, read // 8)
        return usage

    def _has_nothing_to_relate(self, text: NumberedText) -> bool:
        return self._catalogue.is_closed and len(self._catalogue.occurring_in(text.text)) < 2

    def _extract(self, passage: Passage) -> Extraction:
        text = NumberedText(self._document, passage)
        if self._has_nothing_to_relate(text):
            return Extraction()
        return self._client.ask(self._extraction_question(text), ReplyReader(text, self._catalogue).extraction)

    def _reflect(self, kept: Sequence[Assertion], passage: Passage) -> Reflection:
        text = NumberedText(self._document, passage)
        if self._has_nothing_to_relate(text):
            return Reflection()
        facts = prompts.with_ids("f", (fact for fact in kept if passage.start < (fact.end or 0) <= passage.end))
        # A duty's action is a clause, which the tests of a concept do not fit.
        ends = {name_key(end.name): end for fact in facts.values() for end in ends_of(fact) if end.type != ACTION}
        concepts = prompts.with_ids("c", ends.values())
        read = partial(ReplyReader(text, self._catalogue).reflection, concepts=concepts, facts=facts)
        return self._client.ask(self._reflection_question(passage, text, concepts, facts), read)

    def _extraction_question(self, text: NumberedText) -> Question:
        material = prompts.sections(terms=self._catalogue.lines(text.text), heading=text.heading, text=text.text)
        return Question("extraction", self._extracting, material, json_schema(ExtractionReply, self._schema))

    def _reflection_question(
        self, passage: Passage, text: NumberedText, concepts: dict[str, Concept], facts: dict[str, Assertion]
    ) -> Question:
        earlier = self._document.sentences[max(0, passage.first - 2) : passage.first]
        material = prompts.sections(
            terms=self._catalogue.lines(text.text),
            facts=prompts.fact_lines(facts, concepts, text) or "(none)",
            heading=text.heading,
            before=" ".join(self._document.text[s.start : s.end] for s in earlier)[-_CONTEXT:],
            text=text.text,
        )
        return Question("reflexion", self._reflecting, material, json_schema(ReflexionReply, self._schema))

    def _in_pieces(self, passage: Passage, ask: Callable[[Passage], T], splits: int = _MOST_SPLITS) -> list[T]:
        """Ask about the passage or, where that is too long, about its halves."""
        try:
            return [ask(passage)]
        except TooLongError as error:
            question = error.question
            middle = (passage.first + passage.stop) // 2
            if not splits or middle == passage.first:
                raise
        cut = self._document.sentences[middle].start
        halves = replace(passage, end=cut, stop=middle), replace(passage, start=cut, first=middle)
        answers = [answer for half in halves for answer in self._in_pieces(half, ask, splits - 1)]
        if question:
            self._client.remember_split(question)
        return answers


def _joined(pieces: list[Extraction]) -> Extraction:
    return Extraction(
        [concept for piece in pieces for concept in piece.concepts],
        [assertion for piece in pieces for assertion in piece.assertions],
        [wreck for piece in pieces for wreck in piece.malformed],
    )
