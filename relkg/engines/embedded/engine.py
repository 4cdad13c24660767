"""The engine that needs no API key."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property

from relkg.domain.acronyms import find_acronyms
from relkg.domain.duties.admitting import is_duty
from relkg.domain.names import name_key
from relkg.domain.records import Assertion, Concept, Extraction, Provenance, Reflection
from relkg.domain.schema import Schema
from relkg.domain.text import Passage
from relkg.engines.embedded.concept_types import concept_type
from relkg.engines.embedded.critic import Critic
from relkg.engines.embedded.duties.reader import DutyReader
from relkg.engines.embedded.judging import Statement
from relkg.engines.embedded.learned.choosing import Choice, choose
from relkg.engines.embedded.learned.options import Proposer
from relkg.engines.embedded.learned.weights import current_combiner, current_encoder
from relkg.engines.embedded.mentions import Mention
from relkg.engines.embedded.model import MODEL, SERIES
from relkg.engines.protocol import Brief
from relkg.errors import RelkgError

EVEN_ODDS, GUESS = 0.5, 0.7
"""What is more likely wrong than right gets the least confidence that passes the gate, so two guesses make no edge."""
WHOLE_DOCUMENT = 3000
"""From this many characters on, it tells something that a name is said only once."""


class EmbeddedEngine:
    provenance = Provenance("embedded", f"relkg-encoder 1, {MODEL} {SERIES}", "4")
    concurrency = 0

    def __init__(self, brief: Brief) -> None:
        if brief.document.language != "en":
            raise RelkgError(
                f"The embedded engine reads only English, and this text is in '{brief.document.language}'; "
                "use the LLM engine (--engine llm, or choose it in Settings)."
            )
        self._brief = brief
        self._duties = DutyReader(brief.document) if brief.schema.has_duties else None

    def reflect(self, passage: Passage, kept: Sequence[Assertion]) -> Reflection:
        return self._critic.reflect(passage, [each for each in kept if not is_duty(each)])

    @cached_property
    def _proposer(self) -> Proposer:
        return Proposer(self._brief, current_encoder())

    @cached_property
    def _critic(self) -> Critic:
        return Critic(self._brief)

    @cached_property
    def _long_forms(self) -> dict[str, str]:
        return {name_key(short): long for short, long in find_acronyms(self._brief.document.text)}

    def extract(self, passage: Passage) -> Extraction:
        concepts: dict[str, Concept] = {}
        assertions: dict[tuple[object, ...], Assertion] = {}
        whole = len(self._brief.document.text) >= WHOLE_DOCUMENT
        proposer, combiner = self._proposer, current_combiner()
        for choice in (
            each for options in proposer.propose(passage) for each in choose(options, combiner, whole=whole)
        ):
            option = choice.option
            for said in (option.statement, *proposer.judge.implied(option.parsed, option.candidate)):
                ends = {name_key(end.name): end for end in (said.subject, said.object)}
                concepts |= {key: self._concept(end) for key, end in ends.items() if key not in concepts}
                same = (*ends, said.type, said.stance.negated, said.evidence)
                assertions.setdefault(same, self._assertion(said, choice))
        facts = _without_contradictions(list(assertions.values()), self._brief.schema)
        duties = self._duties.read(passage) if self._duties else Extraction()
        return Extraction([*duties.concepts, *concepts.values()], [*facts, *duties.assertions])

    def _concept(self, name: Mention) -> Concept:
        return Concept(name.name, concept_type(name, self._brief.schema, self._long_forms, self._brief.document.text))

    def _assertion(self, said: Statement, choice: Choice) -> Assertion:
        alt_type = choice.rival if said.type == choice.option.statement.type else None
        start, end = said.evidence
        return Assertion(
            subject=said.subject.name,
            relation_type=said.type,
            object=said.object.name,
            type_confidence=_confidence(choice.share) if alt_type or choice.likelihood >= EVEN_ODDS else GUESS,
            evidence=self._brief.document.quote(start, end),
            predicate_raw=said.wording,
            alt_type=alt_type,
            alt_type_confidence=_confidence(1 - choice.share) if alt_type else None,
            qualifiers=said.qualifiers,
            is_negated=said.stance.negated,
            is_ending=said.stance.ending,
            is_hedged=said.stance.hedged,
            is_conditional=said.stance.conditional,
            cross_sentence=said.cross_sentence,
            likelihood=choice.likelihood,
            start=start,
            end=end,
        )


def _without_contradictions(found: list[Assertion], schema: Schema) -> list[Assertion]:
    """A sentence that seems to state opposites, as "may reduce or increase the fine" does, states neither."""
    affirmed = {(said.start, said.subject, said.relation_type, said.object) for said in found if not said.is_negated}
    return [
        said
        for said in found
        if said.is_negated
        or all(
            (said.start, said.subject, kind, said.object) not in affirmed
            for kind in schema.opposites(said.relation_type)
        )
    ]


def _confidence(share: float) -> float:
    """A type's share of the likelihood on the gate's scale, where a tie between two types is 0.75 for each."""
    return min(round(0.5 + share / 2, 2), 0.95)
