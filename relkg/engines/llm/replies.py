"""From a model's reply to assertions and findings. What the text does not bear out is set aside."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from functools import partial
from typing import Any, NamedTuple

from pydantic import ValidationError

from relkg.domain.names import storable
from relkg.domain.proposals import CONCEPT_TESTS
from relkg.domain.records import Assertion, Concept, Extraction, Finding, Qualifiers, Reflection
from relkg.domain.vague import SELF_REFERENCE
from relkg.engines.llm.catalogue import Catalogue
from relkg.engines.llm.final_json import final_json
from relkg.engines.llm.numbering import NumberedText, mentions
from relkg.engines.llm.shapes import Mistake, Relation
from relkg.errors import PassageError


class _Grade(NamedTuple):
    type_confidence: float
    likelihood: float
    """The share of such relations that were right in benchmarks/llm_accuracy.py."""


_GRADES = {3: _Grade(0.95, 0.9), 2: _Grade(0.85, 0.65), 1: _Grade(0.6, 0.25)}
"""A stretch is under the gate's default threshold, so it is set aside, where a reviewer can restore it."""
_ALTERNATIVE_GAP = 0.1
_NO_VALUE = ("", "null", "none", "n/a")
_LONGEST_REASON = 600
_LONGEST_QUOTE = 2000


@dataclass(frozen=True)
class ReplyReader:
    """Reads the replies about one passage."""

    numbered: NumberedText
    catalogue: Catalogue

    def extraction(self, content: str) -> Extraction:
        items = final_json(content, ["relations"])["relations"]
        if items and all(isinstance(_parsed(item), str) for item in items):
            raise PassageError(f"{str(_parsed(items[0]))[:-1]}, as have all the others; retry, or use another model.")
        return self._relations(items)

    def reflection(self, content: str, concepts: Mapping[str, Concept], facts: Mapping[str, Assertion]) -> Reflection:
        """A finding that names no id that was sent has no target."""
        reply = final_json(content, ["findings", "missed"])
        findings = []
        for item in reply.get("findings", ()):
            with suppress(ValidationError):
                mistake = Mistake.model_validate(item)
                about = concepts if mistake.finding in (*CONCEPT_TESTS, "wrong_concept_type") else facts
                reason = storable(mistake.reason or "The model gave no reason.")[:_LONGEST_REASON]
                findings.append(Finding(mistake.finding, about.get(mistake.id), reason, mistake.new_type or ""))
        if reply.get("findings") and not findings:
            raise PassageError("The model's findings are not in the shape asked for; retry, or use another model.")
        # What the first reading passed over is less often right, and nothing checks it again.
        return Reflection(findings, added=self._relations(reply.get("missed", ()), grades_lower=1))

    def _relations(self, items: Sequence[Any], grades_lower: int = 0) -> Extraction:
        found = Extraction(self.catalogue.occurring_in(self.numbered.text))
        for item in items:
            relation = _parsed(item)
            if isinstance(relation, str):
                found.malformed.append((_remains_of(item), relation))
            elif not self.numbered.has(relation.sentences):
                found.malformed.append((_remains_of(item), "The model cites a sentence that it was not given."))
            elif not self.numbered.repeats_earlier_passage(relation.sentences):
                grade = _GRADES[max(1, relation.grade - grades_lower)]
                assertion, fault = self._quoted(self._assertion(relation, grade), relation.sentences)
                if not self.catalogue.is_closed:
                    found.concepts += ends_of(assertion)
                if fault:
                    found.malformed.append((assertion, fault))
                else:
                    found.assertions.append(assertion)
        return found

    def _assertion(self, relation: Relation, grade: _Grade) -> Assertion:
        details: dict[str, str] = {}
        for detail in relation.details:
            if (value := storable(detail.value or "")).lower() not in _NO_VALUE:
                details[detail.field] = f"{details[detail.field]}; {value}" if detail.field in details else value
        alt_type = details.pop("alt_type", "").upper()
        subject = self.catalogue.concept(relation.subject, relation.subject_type)
        target = self.catalogue.concept(relation.object, relation.object_type)
        return Assertion(
            subject=subject.name,
            subject_type=subject.type,
            relation_type=relation.type.upper(),
            object=target.name,
            object_type=target.type,
            type_confidence=grade.type_confidence,
            likelihood=grade.likelihood,
            evidence="",
            predicate_raw=relation.wording,
            alt_type=alt_type or None,
            alt_type_confidence=round(grade.type_confidence - _ALTERNATIVE_GAP, 2) if alt_type else None,
            qualifiers=Qualifiers(**details),
            is_negated="negated" in relation.flags or "ending" in relation.flags,
            is_ending="ending" in relation.flags,
            is_hedged="hedged" in relation.flags,
            is_conditional="conditional" in relation.flags,
        )

    def _quoted(self, assertion: Assertion, numbers: Sequence[int]) -> tuple[Assertion, str | None]:
        """The assertion with its quote, and the reason to set it aside if the text does not bear it out."""
        cited = quoted = self.numbered.cited(numbers)
        is_ban = assertion.relation_type == "PROHIBITS" and SELF_REFERENCE.fullmatch(assertion.subject)
        names = [assertion.object] if is_ban else [assertion.subject, assertion.object]  # A ban need not name its law.
        distant = []
        for name in names:
            widened = self.numbered.naming(quoted, partial(self.catalogue.is_named, name))
            quoted = widened or quoted
            distant += [] if widened else [name]
        is_whole = not distant and self.numbered.is_one_sentence(quoted)
        while len(quoted) > 1 and len(self.numbered.quote(quoted)) > _LONGEST_QUOTE:
            quoted, is_whole = quoted[1:], False  # An item far down a list is quoted without its lead-in.
        start, end = self.numbered.span(quoted)
        assertion = replace(
            assertion,
            evidence=self.numbered.quote(quoted),
            start=start,
            end=end,
            cross_sentence=not is_whole,
        )
        shown = f"{self.numbered.heading}\n{self.numbered.text}"
        if not any(self.catalogue.is_named(name, self.numbered.quote(cited)) for name in names):
            return assertion, "The sentence that the model cites names neither end."
        if invented := [name for name in distant if not self.catalogue.is_named(name, shown)]:
            return assertion, f"'{invented[0]}' is not in the passage."
        if invented := [words for words in qualifiers_of(assertion).values() if not mentions(shown, words)]:
            return assertion, f"The words '{invented[0]}' are not in the passage."
        return assertion, None


def ends_of(fact: Assertion) -> tuple[Concept, Concept]:
    return Concept(fact.subject, fact.subject_type), Concept(fact.object, fact.object_type)


def qualifiers_of(fact: Assertion) -> dict[str, str]:
    return {name: words for name, words in asdict(fact.qualifiers).items() if words}


def _parsed(item: Any) -> Relation | str:
    """The item, or what is wrong with it."""
    try:
        return Relation.model_validate(item)
    except ValidationError as error:
        return f"The model's item has a missing or wrong '{next(iter(error.errors()[0]['loc']), 'shape')}'."


def _remains_of(item: Any) -> Assertion:
    """What can be shown of a broken item."""
    parts = item if isinstance(item, dict) else {"subject": item}
    subject, relation_type, target = (str(parts.get(name, "?")) for name in ("subject", "type", "object"))
    return Assertion(subject, relation_type, target, 0, "", "")
