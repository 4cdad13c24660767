"""The one gate that every engine's output and every import passes. Numbers are those of docs/rules.md."""

from __future__ import annotations

import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Any

from relkg.domain.language import detect_language
from relkg.domain.names import digest, fold, name_key, storable
from relkg.domain.quotes import Span, locate
from relkg.domain.records import UNQUALIFIED, Assertion, Concept, Extraction, Qualifiers, Term
from relkg.domain.schema import FALLBACK, Schema
from relkg.domain.text import DocumentText, gist
from relkg.domain.thresholds import Thresholds, rounded
from relkg.domain.vague import SELF_REFERENCE, why_no_concept

OVER_SHARE = "The document has too many ASSOCIATED_WITH assertions, and this is among the least confident."
DENIED_STRUCTURE = "A denied PART_OF, SUBTYPE_OF or VERSION_OF makes no relation."
MAX_NAME = 300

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
    set_aside: str | None = None
    """The reason, for an assertion that failed."""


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
        return gated + [replace(self._admit(_tidy(wreck), catalogue, within), set_aside=why) for wreck, why in wrecks]

    def admit_given(self, claims: Iterable[Assertion]) -> list[Gated]:
        """The same on imported records, whose own two ends are their catalogue."""
        gated = []
        for claim in map(_tidy, claims):
            ends = Concept(claim.subject, claim.subject_type), Concept(claim.object, claim.object_type)
            gated.append(self._admit(claim, {name_key(end.name): end for end in ends}, None))
        return gated

    def _admit(self, claim: Assertion, catalogue: dict[str, Concept], within: Span | None) -> Gated:
        placed = self._with_own_words(claim, within)
        reason = (
            self._unknown(claim, catalogue)  # 1
            or self._unsure(claim)  # 2
            or _incomplete(claim)  # 3
            or (None if placed else "The quote is not in the document.")  # 4
            or _denied_structure(claim)  # 5
            or self._no_concept(claim)  # 6
            or self._mere_list(placed or claim)  # 7
        )
        claim = self._named(placed or _with(claim, start=None, end=None), catalogue)
        reason = reason or _incomplete(claim)  # A resolved title can make the two ends one.
        claim = self._with_real_alternative(self._demoted_without_cue(claim))  # 8
        return Gated(claim, self._fingerprint(claim), reason)

    @cached_property
    def _terms(self) -> dict[str, Term]:
        return {name_key(name): term for term in self.glossary for name in (term.name, *term.aliases)}

    def _unknown(self, claim: Assertion, catalogue: dict[str, Concept]) -> str | None:
        if claim.relation_type not in self.schema.relations:
            return f"'{claim.relation_type}' is not a type in the schema."
        for name in (claim.subject, claim.object):
            if name_key(name) not in catalogue:
                return f"'{name}' is not in the passage's concept catalogue."
        return None

    def _unsure(self, claim: Assertion) -> str | None:
        least = self.thresholds.min_type_confidence
        if least <= rounded(claim.type_confidence) <= 1:
            return None
        return f"The type confidence, {claim.type_confidence:g}, is not from {least:g} to 1."

    def _with_own_words(self, claim: Assertion, within: Span | None) -> Assertion | None:
        if self.document is None:
            return claim
        text = self.document.text
        span = locate(claim, text, within or (0, len(text))) if claim.evidence.strip() else None
        return span and replace(claim, evidence=text[span[0] : span[1]], start=span[0], end=span[1])

    def _no_concept(self, claim: Assertion) -> str | None:
        for name in (claim.subject, claim.object):
            if len(name) >= MAX_NAME:
                return "A name is too long to be a concept."
            if name_key(name) not in self._terms and (what := _why_no_concept(name)):
                return f"'{name}' is {what}."
        return None

    def _mere_list(self, claim: Assertion) -> str | None:
        predicate = fold(claim.predicate_raw)
        if _INCLUSION.fullmatch(predicate) and claim.relation_type not in ("PART_OF", "SUBTYPE_OF"):
            # "Contains" also means "holds in check", and then the quote is a prevention's.
            if not (claim.relation_type == "PREVENTS" and re.search(r"\bto contain\b", claim.evidence)):
                return f"'{claim.predicate_raw}' supports only PART_OF or SUBTYPE_OF."
        elif _CONJUNCTION.fullmatch(predicate) or _only_listed(claim, self.schema):
            return "The two only share a list."
        return None

    def _named(self, claim: Assertion, catalogue: dict[str, Concept]) -> Assertion:
        subject = self._concept(claim.subject, catalogue)
        target = self._concept(claim.object, catalogue)
        return _with(
            claim,
            subject=subject.name,
            subject_type=subject.type,
            object=target.name,
            object_type=target.type,
        )

    def _concept(self, name: str, catalogue: dict[str, Concept]) -> Concept:
        if self.title and SELF_REFERENCE.fullmatch(name):
            return Concept(" ".join(self.title.split())[: MAX_NAME - 1], "Standard")
        known = self._terms.get(name_key(name)) or catalogue.get(name_key(name))
        if isinstance(known, Concept) and known.name == name and known.type in self.schema.concepts:
            return known
        return Concept(name, known.type) if known and known.type in self.schema.concepts else Concept(name)

    def _demoted_without_cue(self, claim: Assertion) -> Assertion:
        kind = self.schema.relations.get(claim.relation_type)
        if kind is None or not kind.evidence_cues:
            return claim
        evidence = fold(claim.evidence)
        if any(_cue_pattern(cues).search(evidence) for cues in kind.evidence_cues.values()):
            return claim
        language = self.document.language if self.document else detect_language(claim.evidence)
        if language not in kind.evidence_cues:
            return claim
        return replace(claim, relation_type=FALLBACK, suggested_type=claim.relation_type)

    def _with_real_alternative(self, claim: Assertion) -> Assertion:
        real = claim.alt_type != claim.relation_type and claim.alt_type in self.schema.relations
        real = real and 0 <= (claim.alt_type_confidence or 0) <= 1
        if real or (claim.alt_type is None and claim.alt_type_confidence is None):
            return claim
        return replace(claim, alt_type=None, alt_type_confidence=None)

    def _fingerprint(self, claim: Assertion) -> str:
        ends = [name_key(claim.subject), name_key(claim.object)]
        if self.schema.is_symmetric(claim.relation_type):
            ends.sort()
        return fingerprint(ends, claim.relation_type, claim.is_negated, claim.evidence)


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
    return list(unique.values())


def _with(claim: Assertion, **values: Any) -> Assertion:
    """Like `replace`, but free when nothing changes, which is the usual case in a million records."""
    changed = {name: value for name, value in values.items() if getattr(claim, name) != value}
    return replace(claim, **changed) if changed else claim


def _line(text: str | None) -> str:
    return storable(text).strip() if text else ""


def _tidy(claim: Assertion) -> Assertion:
    return _with(
        claim,
        subject=_line(claim.subject)[:MAX_NAME],
        object=_line(claim.object)[:MAX_NAME],
        relation_type=_line(claim.relation_type),
        type_confidence=claim.type_confidence if math.isfinite(claim.type_confidence) else 0.0,
        evidence=storable(claim.evidence),
        predicate_raw=_line(claim.predicate_raw),
        qualifiers=_tidy_qualifiers(claim.qualifiers),
        relation_subtype_raw=_line(claim.relation_subtype_raw) or None,
    )


def _tidy_qualifiers(qualifiers: Qualifiers) -> Qualifiers:
    if qualifiers is UNQUALIFIED:
        return qualifiers
    return Qualifiers(**{name: _line(words) or None for name, words in qualifiers.given().items()})


_why_no_concept = lru_cache(maxsize=200_000)(why_no_concept)


def _incomplete(claim: Assertion) -> str | None:
    if not claim.predicate_raw or not claim.evidence.strip():
        return "The wording or the quote is empty."
    if name_key(claim.subject) == name_key(claim.object):
        return "The subject is the object."
    return None


def _denied_structure(claim: Assertion) -> str | None:
    return DENIED_STRUCTURE if claim.is_negated and claim.relation_type in STRUCTURAL_TYPES else None


def _only_listed(claim: Assertion, schema: Schema) -> bool:
    """Whether the quote has both names once, as members of one list, with no wording that links them."""
    if not _LIST_SIGN.search(claim.evidence):
        return False
    quote, predicate = fold(gist(claim.evidence)), fold(claim.predicate_raw)
    names = fold(claim.subject), fold(claim.object)
    if any(quote.count(name) != 1 for name in names):
        return False
    (_, opens), (closes, end) = sorted((quote.find(name), quote.find(name) + len(name)) for name in names)
    between, after = quote[opens:closes], quote[end:]
    listed = _LIST_GLUE.fullmatch(between) or (_LIST_MIDDLE.fullmatch(between) and _LIST_END.match(after))
    if not listed or predicate in between:
        return False
    if not schema.is_symmetric(claim.relation_type):
        return True
    # "A and B work together" and "the integration between A and B" do link the two.
    kind = schema.relations[claim.relation_type]
    cued = any(_cue_pattern(cues).search(after) for cues in kind.evidence_cues.values())
    return not (cued or predicate in after or "between" in quote[:opens])


@lru_cache(maxsize=64)
def _cue_pattern(cues: tuple[str, ...]) -> re.Pattern[str]:
    return re.compile("|".join(rf"(?<![a-z]){re.escape(fold(cue))}" for cue in cues))
