"""Reflexion with no model. Each check gives a reason that a person can verify from the name or the quote."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cache, cached_property

from relkg.domain.names import fold, name_key
from relkg.domain.records import DEFAULT_CONCEPT_TYPE, Assertion, Concept, Finding, Reflection
from relkg.domain.text import Passage
from relkg.engines.embedded.lexicon import table
from relkg.engines.protocol import Brief

_VERSION = re.compile(r"(.*?)[ -]?(?:\bversion |\bv)?(\d+(?:\.\d+)+|(?<=v)\d+|(?<= )\d{1,3})(?:\.x)?")
_VALUE = re.compile(
    r"(?i)true|false|null|[\d.,]+ ?(?:%|percent|seconds?|minutes?|hours?|days?|weeks?|months?|years?|[kmgt]i?b)?"
)
_DEFINED = re.compile(r"[‘'\"“]([^‘’'\"“”\n]{2,60})[’'\"”] (?:means|shall mean|refers to)\b")
_BODIES = ("Organisation", "Role", "Person")
_TELLING_TYPES = ("Standard", "Organisation")
_OFTEN = 3
_UNLIKELY = 0.5


def _listed(name: str) -> list[str]:
    return table("critic")[name].split()


@cache
def _nouns(name: str) -> frozenset[str]:
    return frozenset(map(name_key, _listed(name)))


def _words(name: str) -> list[str]:
    """The keys of a name's words before any preposition, so that the last is its head."""
    return [name_key(word) for word in re.split(r" (?:of|for|to|on|at|in|by|with) ", name)[0].split()] or [""]


def _release(name: str) -> tuple[str, tuple[int, ...]]:
    """A name's key without its version, and the version."""
    match = _VERSION.fullmatch(name)
    return (name_key(match[1]), tuple(map(int, match[2].split(".")))) if match else (name_key(name), ())


class Critic:
    def __init__(self, brief: Brief) -> None:
        self._brief = brief

    def reflect(self, passage: Passage, kept: Sequence[Assertion]) -> Reflection:
        concepts = {name_key(end.name): end for fact in kept for end in _ends(fact)}
        findings = [self._concept(concept) or _retyped(concept, kept) for concept in concepts.values()]
        for fact in kept:
            findings.append(next((found for check in _FACT_CHECKS for found in check(fact, kept)), None))
        return Reflection([finding for finding in findings if finding])

    @cached_property
    def _own_terms(self) -> set[str]:
        """What the document defines is a concept there however plain the word."""
        document = self._brief.document
        return {*map(name_key, _DEFINED.findall(document.text)), name_key(self._brief.title)}

    def _concept(self, concept: Concept) -> Finding | None:
        doubt = None if name_key(concept.name) in self._own_terms else next(_failed_tests(concept.name), None)
        return Finding(doubt[0], concept, doubt[1]) if doubt and not self._is_title(concept.name) else None

    def _is_title(self, name: str) -> bool:
        """Whether the document makes a term of a plain word by its capital, as in "each Function"."""
        inside = rf"[a-z,] {re.escape(name)}\b"
        return name.istitle() and len(re.findall(inside, self._brief.document.text)) >= _OFTEN


def _failed_tests(name: str) -> Iterator[tuple[str, str]]:
    """The tests that a name fails, each with the reason."""
    if _VALUE.fullmatch(name) or (name.islower() and name in _listed("units")):
        yield "connectable", "It is a value or a unit, not a thing."
    if re.fullmatch(r"v\d[\w.]*", name):
        yield "self_explanatory", "It is a version that does not say of what."
    if not name[1:].islower():
        return  # A proper name explains itself.
    first, *rest = fold(name).split()
    if _words(name)[-1] in _nouns("artefacts"):
        yield "domain_knowledge", "It names a part of a publication."
    if re.match(rf"(?:{'|'.join(_listed('placeholders'))})(?:$|[._-])", first):
        yield "lasting_value", "It is a made-up example."
    if rest and first in _listed("moments"):
        yield "lasting_value", f"“{first}” holds only at the time of writing."
    if rest and first in _listed("pointers"):
        yield "self_explanatory", f"“{first}” points at something outside the name."
    if name_key(name) in _nouns("vague"):
        yield "self_explanatory", f"“{name}” does not say which, or of what."


def _ends(fact: Assertion) -> tuple[Concept, Concept]:
    return Concept(fact.subject, fact.subject_type), Concept(fact.object, fact.object_type)


def _retyped(concept: Concept, kept: Sequence[Assertion]) -> Finding | None:
    """Kerberos is an authentication protocol: so it is a Standard, whatever its name suggested."""
    if concept.type not in ("Product", DEFAULT_CONCEPT_TYPE) or not all(
        word[0].isupper() or word[0].isdigit() for word in concept.name.split()
    ):
        return None
    for fact in kept:
        said = fact.relation_type == "SUBTYPE_OF" and fact.subject == concept.name and not _is_unlikely(fact)
        if (
            said
            and fact.object_type in _TELLING_TYPES
            and _words(fact.object)[-1] not in map(name_key, ("rule", "policy", "framework", "group"))
        ):
            return Finding(
                "wrong_concept_type", concept, f"The text calls it a kind of “{fact.object}”.", fact.object_type
            )
    return None


def _is_unlikely(fact: Assertion) -> bool:
    return fact.likelihood is not None and fact.likelihood < _UNLIKELY


def redundant(fact: Assertion, kept: Sequence[Assertion]) -> Iterator[Finding]:
    """One wording gave both "Zeta requires audits" and "Zeta requires annual audits"."""
    for other in kept:
        if other is fact or (other.evidence, other.relation_type) != (fact.evidence, fact.relation_type):
            continue
        for same, mine, theirs in (
            (other.subject == fact.subject, fact.object, other.object),
            (other.object == fact.object, fact.subject, other.subject),
        ):
            within = mine != theirs and re.search(rf"\b{re.escape(mine)}\b", theirs)
            if same and within and fact.evidence.count(mine) == 1:
                yield Finding(
                    "nonexistent_relationship", fact, f"The same words are extracted already, with “{theirs}”."
                )


def backwards(fact: Assertion, _: Sequence[Assertion]) -> Iterator[Finding]:
    """A runtime is not a kind of container runtime, and TLS 1.2 does not replace TLS 1.3."""
    (base, version), (other_base, other_version) = _release(fact.subject), _release(fact.object)
    kind, reason = fact.relation_type, None
    if kind == "SUBTYPE_OF" and _narrows(fact.object, fact.subject) and len(_words(fact.subject)) > 1:
        reason = f"“{fact.object}” is the narrower name."
    elif kind == "VERSION_OF" and base == other_base and other_version and not version:
        reason = f"“{fact.object}” is the one with a version."
    elif kind == "REPLACES" and base == other_base and version and version < other_version:
        reason = f"“{fact.object}” has the higher version."
    elif (
        kind == "APPLIES_TO" and fact.subject_type in _BODIES and _is_law(fact.object) and "appl" in fact.predicate_raw
    ):
        reason = f"A law such as “{fact.object}” applies to a body, not the body to the law."
    if reason and not fact.is_negated:
        yield Finding("wrong_direction", fact, reason)


def mistyped(fact: Assertion, _: Sequence[Assertion]) -> Iterator[Finding]:
    """Fraud risks include card fraud risks: that lists a kind, not a part."""
    (base, version), whole = _release(fact.subject), fact.object
    kind, change = fact.relation_type, None
    if kind in ("SUBTYPE_OF", "PART_OF") and version and base == name_key(whole):
        change = "VERSION_OF", f"“{fact.subject}” is “{whole}” with a version number."
    elif kind == "PART_OF" and not _nouns("parts").isdisjoint(map(name_key, fact.predicate_raw.split())):
        return  # The text itself says "part of".
    elif kind == "PART_OF" and _narrows(fact.subject, whole):
        change = "SUBTYPE_OF", f"“{fact.subject}” only narrows “{whole}”, so it is a kind and not a part."
    elif kind == "PART_OF" and fact.subject_type == fact.object_type == "Risk":
        change = "SUBTYPE_OF", "A list of harms names kinds, not parts."
    elif kind == "PART_OF" and _follows(fact, "kinds"):
        change = "SUBTYPE_OF", f"The quote speaks of kinds of “{whole}”."
    elif kind == "SUBTYPE_OF" and _follows(fact, "parts"):
        change = "PART_OF", f"The quote speaks of parts of “{whole}”."
    if change:
        yield Finding("wrong_relation_type", fact, change[1], change[0])


def _narrows(narrow: str, broad: str) -> bool:
    ours, theirs = _words(narrow), _words(broad)
    return len(ours) > len(theirs) and ours[-len(theirs) :] == theirs and len(broad.split()) == len(theirs)


def _is_law(name: str) -> bool:
    return bool(re.search(r"\b(?:Regulation|Directive|Act|Law)\b", name))


def _follows(fact: Assertion, nouns: str) -> bool:
    """Whether the quote has "<one of these nouns> of <the object>"."""
    before = re.findall(rf"(\w+) of (?:the |an? )?{re.escape(fold(fact.object))}", fold(fact.evidence))
    return fold(fact.evidence).count(fold(fact.object)) == 1 and any(name_key(word) in _nouns(nouns) for word in before)


_FACT_CHECKS: tuple[Callable[[Assertion, Sequence[Assertion]], Iterator[Finding]], ...] = (
    redundant,
    backwards,
    mistyped,
)
