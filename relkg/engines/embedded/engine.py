"""The engine that needs no API key."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property

from relkg.domain.acronyms import find_acronyms
from relkg.domain.duties.admitting import is_duty
from relkg.domain.names import name_key
from relkg.domain.records import Assertion, Concept, Extraction, Provenance, Reflection
from relkg.domain.text import Passage
from relkg.engines.embedded.concept_types import concept_type
from relkg.engines.embedded.critic import Critic
from relkg.engines.embedded.duties.reader import DutyReader
from relkg.engines.embedded.judging import Statement
from relkg.engines.embedded.model import MODEL, SERIES
from relkg.engines.embedded.scoring.model import current
from relkg.engines.embedded.scoring.options import Reader
from relkg.engines.embedded.scoring.scorer import worth_review
from relkg.engines.protocol import Brief
from relkg.errors import RelkgError

PLAIN, TWO_WAY, ALTERNATIVE = 0.9, 0.8, 0.7
WHOLE_DOCUMENT = 3000
"""From this many characters on, it tells something that a name is said only once."""


class EmbeddedEngine:
    provenance = Provenance("embedded", f"{MODEL} {SERIES}", "3")
    concurrency = 0

    def __init__(self, brief: Brief) -> None:
        if brief.document.language != "en":
            raise RelkgError(
                f"The embedded engine reads only English, and this text is in '{brief.document.language}'; "
                "use the LLM engine (--engine llm, or choose it in Settings)."
            )
        self._brief = brief
        self._reader = Reader(brief)
        self._model = current()
        self._duties = DutyReader(brief.document) if brief.schema.has_duties else None

    def reflect(self, passage: Passage, kept: Sequence[Assertion]) -> Reflection:
        return self._critic.reflect(passage, [each for each in kept if not is_duty(each)])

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
        for parsed, option, likelihood in worth_review(self._reader.read(passage), self._model, whole=whole):
            for said in (option.statement, *self._reader.judge.implied(parsed, option.match.candidate)):
                ends = {name_key(end.name): end for end in (said.subject, said.object)}
                for key, end in ends.items():
                    concepts.setdefault(key, Concept(end.name, concept_type(end, self._brief.schema, self._long_forms)))
                alt_type = option.match.alt_type if said.type == option.match.type else None
                same = (*ends, said.type, said.stance.negated, said.evidence)
                assertions.setdefault(same, self._assertion(said, alt_type, likelihood))
        duties = self._duties.read(passage) if self._duties else Extraction()
        return Extraction([*duties.concepts, *concepts.values()], [*assertions.values(), *duties.assertions])

    def _assertion(self, said: Statement, alt_type: str | None, likelihood: float) -> Assertion:
        start, end = said.evidence
        return Assertion(
            subject=said.subject.name,
            relation_type=said.type,
            object=said.object.name,
            type_confidence=TWO_WAY if alt_type else PLAIN,
            evidence=self._brief.document.quote(start, end),
            predicate_raw=said.wording,
            alt_type=alt_type,
            alt_type_confidence=ALTERNATIVE if alt_type else None,
            qualifiers=said.qualifiers,
            is_negated=said.stance.negated,
            is_ending=said.stance.ending,
            is_hedged=said.stance.hedged,
            is_conditional=said.stance.conditional,
            cross_sentence=said.cross_sentence,
            likelihood=likelihood,
            start=start,
            end=end,
        )
