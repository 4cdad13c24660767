"""The one gate that every engine's output and every import passes. Numbers are those of docs/rules.md."""

from __future__ import annotations

import math
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Any

from relkg.domain.duties.admitting import is_duty, why_no_party
from relkg.domain.language import detect_language
from relkg.domain.names import MAX_NAME, digest, fold, name_key, storable
from relkg.domain.namesakes import Namesakes
from relkg.domain.quotes import Span, locate
from relkg.domain.records import UNQUALIFIED, Assertion, Concept, Extraction, Qualifiers, Term
from relkg.domain.schema import ACTION, FALLBACK, Schema
from relkg.domain.states import SetAside
from relkg.domain.text import DocumentText, gist
from relkg.domain.thresholds import Thresholds, rounded
from relkg.domain.vague import SELF_REFERENCE, why_no_concept

OVER_SHARE = "The document has too many ASSOCIATED_WITH assertions, and this is among the least confident."
_DENIED_STRUCTURE = "A denied PART_OF, SUBTYPE_OF or VERSION_OF makes no relation."

STRUCTURAL_TYPES = ("PART_OF", "SUBTYPE_OF", "VERSION_OF")
_CONJUNCTION = re.compile(
    r"[\W_]*(?:and|or|and/or|as well as|alongside|(?:listed|along|together) with|et|ou|和|、|,)\W*"
)
_INCLUSION = re.compile(r"(?:\w+ ){0,2}(?:includ|contain)(?:e|es|ed|s|ing)?")
_MEMBER = r"(?!\w+ing\b|\w+ed\b|such\b|like\b|which\b|that\b|e\.g|i\.e|an? )[\w.+#/-]+(?: [\w.+#/-]+)?"
_LIST_SIGN = re.compile(r"(?i)\s(?:and|or)\b")
_LIST_GLUE = re.compile(rf"(?:, {_MEMBER})*,? (?:and|or|and/or) (?:the )?")
_LIST_MIDDLE = re.compile(rf"(?:, {_MEMBER})*, ")
_LIST_END = re.compile(rf"(?:, {_MEMBER})*,? (?:and|or) ")


@dataclass(frozen=True, slots=True)
class Gated:
    assertion: Assertion
    fingerprint: str
    """The same for the same triple, polarity and evidence."""
    set_aside: SetAside | None = None
    why: str | None = None
    """Why it is set aside, in a sentence for the reviewer."""


@dataclass(frozen=True)
class Gate:
    schema: Schema
    thresholds: Thresholds
    glossary: Sequence[Term] = ()
    document: DocumentText | None = None
    """None for an import with no text, whose quotes stay unverified."""
    title: str = ""
    """What "this Regulation" resolves to. Empty leaves it as written."""

    def admit(self, extraction: Extraction, within: Span | None = None) -> list[Gated]:
        """Rules 1 to 8, on one passage."""
        catalogue = {name_key(storable(concept.name)): concept for concept in extraction.concepts}
        gated = [self._admit(_tidy(assertion), catalogue, within) for assertion in extraction.assertions]
        wrecks = extraction.malformed
        return gated + [
            replace(self._admit(_tidy(wreck), catalogue, within), set_aside=SetAside.FAILED_GATE, why=why)
            for wreck, why in wrecks
        ]

    def admit_given(self, assertions: Iterable[Assertion]) -> list[Gated]:
        """The same on imported records, whose own two ends are their catalogue."""
        gated = []
        for said in map(_tidy, assertions):
            ends = Concept(said.subject, said.subject_type), Concept(said.object, said.object_type)
            gated.append(self._admit(said, {name_key(end.name): end for end in ends}, None))
        return gated

    def _admit(self, said: Assertion, catalogue: dict[str, Concept], within: Span | None) -> Gated:
        placed = self._with_own_words(said, within)
        reason = (
            self._unknown(said, catalogue)  # 1
            or self._unsure(said)  # 2
            or _incomplete(said)  # 3
            or (None if placed else "The quote is not in the document.")  # 4
            or self._no_concept(said)  # 6
            or self._mere_list(placed or said)  # 7
        )
        said = self._named(placed or _with(said, start=None, end=None), catalogue)
        reason = reason or _incomplete(said)  # A resolved title can make the two ends one.
        said = self._with_real_alternative(self._demoted_without_cue(said))  # 8
        if not reason and said.is_negated and said.relation_type in STRUCTURAL_TYPES:  # 5
            return Gated(said, self._fingerprint(said), SetAside.DENIED_STRUCTURE, _DENIED_STRUCTURE)
        return Gated(said, self._fingerprint(said), SetAside.FAILED_GATE if reason else None, reason)

    @cached_property
    def _term_of(self) -> Callable[[str], Term | None]:
        return Namesakes(self.glossary).term_of

    def _unknown(self, said: Assertion, catalogue: dict[str, Concept]) -> str | None:
        if said.relation_type not in self.schema.relations:
            return f"'{said.relation_type}' is not a type in the schema."
        for name in (said.subject, said.object):
            if name_key(name) not in catalogue:
                return f"'{name}' is not in the passage's concept catalogue."
        return None

    def _unsure(self, said: Assertion) -> str | None:
        least = self.thresholds.min_type_confidence
        if least <= rounded(said.type_confidence) <= 1:
            return None
        return f"The type confidence, {said.type_confidence:g}, is not from {least:g} to 1."

    def _with_own_words(self, said: Assertion, within: Span | None) -> Assertion | None:
        if self.document is None:
            return said
        text = self.document.text
        start, end = said.start or 0, said.end or 0
        if (
            said.start is not None
            and 0 <= start < end <= len(text)
            and said.evidence == self.document.quote(start, end)
        ):
            return said
        span = locate(said, text, within or (0, len(text))) if said.evidence.strip() else None
        return span and replace(said, evidence=self.document.quote(*span), start=span[0], end=span[1])

    def _no_concept(self, said: Assertion) -> str | None:
        why_not = why_no_party if is_duty(said) else _why_no_concept
        for name in (said.subject, said.object):
            if len(name) >= MAX_NAME:
                return "A name is too long to be a concept."
            if not self._term_of(name) and (what := why_not(name)):
                return f"'{name}' is {what}."
        return None

    def _mere_list(self, said: Assertion) -> str | None:
        predicate = fold(said.predicate_raw)
        if _INCLUSION.fullmatch(predicate) and said.relation_type not in ("PART_OF", "SUBTYPE_OF"):
            # "Contains" also means "holds in check", and then the quote is a prevention's.
            if not (said.relation_type == "PREVENTS" and re.search(r"\bto contain\b", said.evidence)):
                return f"'{said.predicate_raw}' supports only PART_OF or SUBTYPE_OF."
        elif _CONJUNCTION.fullmatch(predicate) or _only_listed(said, self.schema):
            return "The two only share a list."
        return None

    def _named(self, said: Assertion, catalogue: dict[str, Concept]) -> Assertion:
        subject = self._concept(said.subject, catalogue)
        target = Concept(said.object, ACTION) if is_duty(said) else self._concept(said.object, catalogue)
        return _with(
            said,
            subject=subject.name,
            subject_type=subject.type,
            object=target.name,
            object_type=target.type,
        )

    def _concept(self, name: str, catalogue: dict[str, Concept]) -> Concept:
        title = " ".join(self.title.split())
        if title and SELF_REFERENCE.fullmatch(name):
            return Concept(title[: MAX_NAME - 1], "Standard")
        known = self._term_of(name) or catalogue.get(name_key(name))
        if title and isinstance(known, Concept) and known.type != ACTION:  # "infringements of this Regulation"
            name = SELF_REFERENCE.sub(lambda _: f"the {title}", name)[: MAX_NAME - 1]
        if isinstance(known, Concept) and known.name == name and known.type in self.schema.concepts:
            return known
        return Concept(name, known.type) if known and known.type in self.schema.concepts else Concept(name)

    def _demoted_without_cue(self, said: Assertion) -> Assertion:
        kind = self.schema.relations.get(said.relation_type)
        if kind is None or not kind.evidence_cues:
            return said
        evidence = fold(said.evidence)
        if any(_cue_pattern(cues).search(evidence) for cues in kind.evidence_cues.values()):
            return said
        language = self.document.language if self.document else detect_language(said.evidence)
        if language not in kind.evidence_cues:
            return said
        return replace(said, relation_type=FALLBACK, suggested_type=said.relation_type)

    def _with_real_alternative(self, said: Assertion) -> Assertion:
        real = said.alt_type != said.relation_type and said.alt_type in self.schema.relations
        real = real and 0 <= (said.alt_type_confidence or 0) <= 1
        if real or (said.alt_type is None and said.alt_type_confidence is None):
            return said
        return replace(said, alt_type=None, alt_type_confidence=None)

    def _fingerprint(self, said: Assertion) -> str:
        ends = [name_key(said.subject, finely=False), name_key(said.object, finely=False)]
        if self.schema.is_symmetric(said.relation_type):
            ends.sort()
        if is_duty(said) and self.document and (repeats := self.document.text.count(said.evidence, 0, said.start or 0)):
            ends.append(str(repeats))  # The same sentence in another provision is another duty.
        return fingerprint(ends, said.relation_type, said.is_negated, said.evidence)


def fingerprint(keys: Sequence[str], relation_type: str, is_negated: bool, evidence: str) -> str:
    """What makes two assertions equal. A symmetric type's keys come in alphabetical order."""
    return digest("f", *keys, relation_type, is_negated, fold(evidence), length=20)


def over_share(associated: Iterable[tuple[str, float]], typed: int, thresholds: Thresholds) -> set[str]:
    """Rule 9. Of a document's ASSOCIATED_WITH assertions, as (fingerprint, confidence), those to set aside."""
    share = thresholds.max_associated_share
    if share >= 1:
        return set()
    allowed = max(1, int(rounded(typed * share / (1 - share))))
    ranked = sorted(associated, key=lambda item: (-rounded(item[1]), item[0]))
    return {name for name, _ in ranked[allowed:]}


def once_each(gated: Iterable[Gated]) -> list[Gated]:
    """Rule 10. Of equal assertions the first stays, unless only a later one passed."""
    unique: dict[str, Gated] = {}
    for item in gated:
        first = unique.setdefault(item.fingerprint, item)
        if first.set_aside and not item.set_aside:
            unique[item.fingerprint] = item
        elif not item.set_aside and first.assertion.qualifiers != item.assertion.qualifiers:
            variant = told_apart(item)
            unique.setdefault(variant.fingerprint, variant)
    return list(unique.values())


def told_apart(item: Gated) -> Gated:
    """An assertion that differs from an earlier one only in its qualifiers, with a fingerprint of its own.

    The first keeps the plain fingerprint, so that its id outlives a re-reading that words a qualifier anew.
    """
    qualifiers = sorted(item.assertion.qualifiers.given().items())
    return replace(item, fingerprint=digest("f", item.fingerprint, qualifiers, length=20))


def _with(said: Assertion, **values: Any) -> Assertion:
    """Like `replace`, but makes no copy when nothing changes, which is the usual case in a large import."""
    changed = {name: value for name, value in values.items() if getattr(said, name) != value}
    return replace(said, **changed) if changed else said


def _line(text: str | None) -> str:
    return storable(text).strip() if text else ""


def _tidy(said: Assertion) -> Assertion:
    return _with(
        said,
        subject=_line(said.subject)[:MAX_NAME],
        object=_line(said.object)[:MAX_NAME],
        relation_type=_line(said.relation_type),
        type_confidence=said.type_confidence if math.isfinite(said.type_confidence) else 0.0,
        evidence=storable(said.evidence),
        predicate_raw=_line(said.predicate_raw),
        is_negated=said.is_negated or said.is_ending,
        qualifiers=_tidy_qualifiers(said.qualifiers),
        relation_subtype_raw=_line(said.relation_subtype_raw) or None,
    )


def _tidy_qualifiers(qualifiers: Qualifiers) -> Qualifiers:
    if qualifiers is UNQUALIFIED:
        return qualifiers
    given = {name: tidy for name, words in qualifiers.given().items() if (tidy := _line(words))}
    return Qualifiers(**given) if given else UNQUALIFIED


_why_no_concept = lru_cache(maxsize=200_000)(why_no_concept)


def _incomplete(said: Assertion) -> str | None:
    if not said.predicate_raw or not said.evidence.strip():
        return "The wording or the quote is empty."
    if name_key(said.subject) == name_key(said.object):
        return "The subject is the object."
    return None


def _only_listed(said: Assertion, schema: Schema) -> bool:
    """Whether the quote has both names once, as members of one list, with no wording that links them."""
    if not _LIST_SIGN.search(said.evidence):
        return False
    quote, predicate = fold(gist(said.evidence)), fold(said.predicate_raw)
    names = fold(said.subject), fold(said.object)
    if any(quote.count(name) != 1 for name in names):
        return False
    (_, opens), (closes, end) = sorted((quote.find(name), quote.find(name) + len(name)) for name in names)
    between, after = quote[opens:closes], quote[end:]
    listed = _LIST_GLUE.fullmatch(between) or (_LIST_MIDDLE.fullmatch(between) and _LIST_END.match(after))
    if not listed or predicate in between:
        return False
    if not schema.is_symmetric(said.relation_type):
        return True
    # "A and B work together" and "the integration between A and B" do link the two.
    kind = schema.relations[said.relation_type]
    cued = any(_cue_pattern(cues).search(after) for cues in kind.evidence_cues.values())
    return not (cued or predicate in after or "between" in quote[:opens])


@lru_cache(maxsize=64)
def _cue_pattern(cues: tuple[str, ...]) -> re.Pattern[str]:
    return re.compile("|".join(rf"(?<![a-z]){re.escape(fold(cue))}" for cue in cues))
