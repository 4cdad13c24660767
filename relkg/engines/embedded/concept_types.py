"""The type of a concept, told from its name."""

from __future__ import annotations

import re
from collections.abc import Mapping
from functools import cache, lru_cache
from typing import TYPE_CHECKING

from relkg.domain.names import name_key
from relkg.domain.records import DEFAULT_CONCEPT_TYPE
from relkg.domain.schema import Schema
from relkg.domain.vague import SELF_REFERENCE
from relkg.engines.embedded.lexicon import table
from relkg.engines.embedded.mentions import Mention
from relkg.engines.embedded.parsing import word_of
from relkg.engines.embedded.parties import party_type
from relkg.engines.embedded.words import is_code

if TYPE_CHECKING:
    from spacy.tokens import Token


def concept_type(mention: Mention, schema: Schema, long_forms: Mapping[str, str], text: str) -> str:
    """The glossary's type, else a schema type that the head noun spells, else the lexicon's. `text` is the document."""
    if mention.term:
        return mention.term.type
    full_name = long_forms.get(name_key(mention.name), mention.name)
    phrase = re.split(r" (?:of|for|to|on|at|in|by) ", full_name)[0]
    words = [word for word in phrase.split() if word[0].isalpha() and word != "No"] or [mention.name]
    head = name_key(words[-1])
    spelled = (name for name in schema.concepts if name_key(name) == head and name != "Person")
    guess = next(spelled, None) or _guess(mention, words, head, text)
    return guess if guess in schema.concepts else DEFAULT_CONCEPT_TYPE


def _guess(mention: Mention, words: list[str], head: str, text: str) -> str:
    if SELF_REFERENCE.fullmatch(mention.name):
        return "Standard"
    if len(words) > 1 and words[0].lower().rstrip(".") in table("concept_types")["titles"]["Person"].split():
        return "Person"
    if mention.name in _known("Organisation"):
        return "Organisation"
    if mention.name in _known("Standard") or re.fullmatch(r"(?:RFC|ISO|IEC|EN|SP|FIPS|NIST)[ /-].*\d.*", mention.name):
        return "Standard"
    if re.fullmatch(r"CVE-\d+-\d+", mention.name):
        return "Risk"
    if re.fullmatch(r"\S+\.(?:ya?ml|json|toml|conf|txt|xml|ini|log|csv)", mention.name):
        return "Data"
    if head == name_key("state") and mention.name.lower().startswith("member"):
        return "Organisation"
    if head in _heads():
        return _heads()[head]
    if party := mention.is_proper and party_type(mention.name, text):
        return party
    if is_code(words[-1]):
        return "Component"
    named = not mention.name.islower() or " " not in mention.name
    if mention.is_proper and named and len(words) <= len(mention.name.split()):
        return "Product"
    return (
        "Process"
        if words[-1].endswith(("ing", "isation", "ization")) or mention.shape == "activity"
        else DEFAULT_CONCEPT_TYPE
    )


@lru_cache(maxsize=50_000)
def head_type(noun: str) -> str | None:
    """The type of the names that end in this noun."""
    return _heads().get(name_key(noun))


def is_party(noun: Token) -> bool:
    """Whether the noun names someone who acts."""
    last = word_of(noun).text.rpartition(" ")[2]
    return head_type(last) in ("Role", "Organisation") or last in ("State", "States")


@cache
def _known(kind: str) -> frozenset[str]:
    return frozenset(table("concept_types")["names"][kind].split())


@cache
def _heads() -> dict[str, str]:
    heads = table("concept_types")["heads"]
    return {name_key(noun): kind for kind, nouns in heads.items() for noun in nouns.split()}
