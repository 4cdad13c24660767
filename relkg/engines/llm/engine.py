"""Extraction and reflexion, at one call each for a passage."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import TypeVar

from relkg.domain.config import EngineOptions
from relkg.domain.records import Assertion, Concept, Extraction, Finding, Provenance, Reflection
from relkg.domain.text import Passage
from relkg.engines.llm import prompts, replies
from relkg.engines.llm.catalogue import Catalogue
from relkg.engines.llm.client import Client, Question, TooLongError, tokens_in
from relkg.engines.protocol import Brief, Ledger, Usage

T = TypeVar("T")

_MOST_SPLITS = 3
_CONTEXT = 300
_WRITTEN_PER_READ = 1.0
"""For estimates: the tokens of a reply for each token of its passage."""


class LlmEngine:
    def __init__(self, brief: Brief, options: EngineOptions, ledger: Ledger) -> None:
        self._brief, self._document, self._options = brief, brief.document, options
        self._client = Client(options, ledger)
        self._catalogue = Catalogue(brief)
        rule = prompts.fill("glossary_only" if brief.glossary_only else "declare", brief.schema)
        self._extracting = prompts.fill("extract", brief.schema, catalogue_rule=rule)
        self._following_up = f"{self._extracting}\n\n{prompts.fill('follow_up', brief.schema)}"
        self._reflecting = prompts.fill("reflect", brief.schema)
        self.provenance = Provenance("llm", options.model, prompts.version(self._following_up, self._reflecting))
        self.concurrency = options.concurrency

    def extract(self, passage: Passage) -> Extraction:
        return _joined(self._in_pieces(passage, self._extract))

    def reflect(self, passage: Passage, kept: Sequence[Assertion]) -> Reflection:
        if self._brief.glossary_only and len(self._catalogue.occurring_in(self._text(passage))) < 2:
            return Reflection()
        pieces = self._in_pieces(passage, partial(self._reflect, kept))
        findings = [finding for found, _ in pieces for finding in found]
        missed = [hint for _, hints in pieces for hint in hints]
        if not missed:
            return Reflection(findings)
        return Reflection(findings, missed, _joined(self._in_pieces(passage, partial(self._follow_up, kept, missed))))

    def estimate(self, passage: Passage) -> Usage:
        """What the passage is likely to cost if nothing is missed, given that the cache cannot finish it."""
        question = self._extraction_question(passage, self._given(passage))
        usage, read = Usage(), tokens_in(self._text(passage))
        if self._client.cached(question) is None:
            usage += Usage(1, tokens_in(question.text), round(read * _WRITTEN_PER_READ))
        if self._options.reflexion:
            usage += Usage(1, tokens_in(self._reflection_question(passage, {}, {}).text) + read // 3, read // 8)
        return usage

    def _given(self, passage: Passage, also: Sequence[Concept] = ()) -> dict[str, Concept]:
        occurring = {concept.name: concept for concept in (*self._catalogue.occurring_in(self._text(passage)), *also)}
        return prompts.numbered("c", list(occurring.values()))

    def _has_nothing_to_relate(self, given: dict[str, Concept]) -> bool:
        return self._brief.glossary_only and len(given) < 2

    def _extract(self, passage: Passage) -> Extraction:
        given = self._given(passage)
        if self._has_nothing_to_relate(given):
            return Extraction()
        return self._ask_for_relations(self._extraction_question(passage, given), given)

    def _follow_up(self, kept: Sequence[Assertion], missed: list[str], passage: Passage) -> Extraction:
        facts = _within(passage, kept)
        given = self._given(passage, _ends(facts))
        known = prompts.fact_lines(prompts.numbered("f", facts), given)
        question = self._extraction_question(passage, given, facts=known, missed="\n".join(missed))
        return self._ask_for_relations(replace(question, instructions=self._following_up), given)

    def _ask_for_relations(self, question: Question, given: dict[str, Concept]) -> Extraction:
        may_declare = not self._brief.glossary_only
        return self._client.ask(question, partial(replies.read_extraction, given=given, may_declare=may_declare))

    def _reflect(self, kept: Sequence[Assertion], passage: Passage) -> tuple[list[Finding], list[str]]:
        mine = _within(passage, kept)
        concepts, facts = prompts.numbered("c", _ends(mine)), prompts.numbered("f", mine)
        question = self._reflection_question(passage, concepts, facts)
        return self._client.ask(question, partial(replies.read_reflection, concepts=concepts, facts=facts))

    def _extraction_question(self, passage: Passage, given: dict[str, Concept], **more: str) -> Question:
        material = prompts.sections(
            catalogue=prompts.concept_lines(given) or "(empty)",
            **more,
            heading=self._document.heading_at(passage.start) or "",
            text=self._text(passage),
        )
        shape = replies.extraction_shape(self._brief.schema, may_declare=not self._brief.glossary_only)
        return Question("extraction", self._extracting, material, shape)

    def _reflection_question(
        self, passage: Passage, concepts: dict[str, Concept], facts: dict[str, Assertion]
    ) -> Question:
        earlier = self._document.sentences[max(0, passage.first - 2) : passage.first]
        material = prompts.sections(
            concepts=prompts.concept_lines(concepts) or "(none)",
            facts=prompts.fact_lines(facts, concepts) or "(none)",
            heading=self._document.heading_at(passage.start) or "",
            before=" ".join(self._document.text[s.start : s.end] for s in earlier)[-_CONTEXT:],
            text=self._text(passage),
        )
        return Question("reflexion", self._reflecting, material, replies.reflection_shape())

    def _text(self, passage: Passage) -> str:
        """The passage. If it begins inside a list or a table, the lead-in or the header comes first."""
        text, lead_in = self._document.text, self._document.lead_in_of(passage)
        body = text[passage.start : passage.end]
        return f"{text[lead_in.start : lead_in.end]} …\n{body}" if lead_in else body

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


def _within(passage: Passage, facts: Sequence[Assertion]) -> list[Assertion]:
    return [fact for fact in facts if passage.start < (fact.end or 0) <= passage.end]


def _ends(facts: Sequence[Assertion]) -> list[Concept]:
    ends = (end for f in facts for end in (Concept(f.subject, f.subject_type), Concept(f.object, f.object_type)))
    return list({end.name: end for end in ends}.values())


def _joined(pieces: list[Extraction]) -> Extraction:
    return Extraction(
        [concept for piece in pieces for concept in piece.concepts],
        [assertion for piece in pieces for assertion in piece.assertions],
        [wreck for piece in pieces for wreck in piece.malformed],
    )
