"""What sort of thing a name in a statement stands for, and whether two names may stand for the same."""

from __future__ import annotations

import re
import tomllib
from functools import cache
from importlib.resources import files

from rapidfuzz import fuzz

from relkg.domain.acronyms import shortens
from relkg.domain.names import fold
from relkg.domain.records import DEFAULT_CONCEPT_TYPE
from relkg.domain.statements import Known

PERSON, ORGANISATION, PLACE = "Person", "Organisation", "Place"
UNIT, EVENT = "Unit", "Event"
"""These two are no concept types. A unit is a team, department or site."""


@cache
def listed(name: str) -> frozenset[str]:
    lists = tomllib.loads((files(__package__) / "words.toml").read_text(encoding="utf-8"))
    return frozenset(word.replace("_", " ") for word in lists[name].split())


def words_of(name: str) -> list[str]:
    return re.findall(r"[\w&]+", re.sub(r"^the |['’]s\b", "", fold(name)))


def sort_of(name: str, known: Known) -> str | None:
    """A concept type, UNIT or EVENT. None if neither the graph nor the name's words tell."""
    words, stored = words_of(name) or [""], known.type_of(name)
    whole = " ".join(words)
    is_body = len(words) > 1 and (words[-1] in listed("legal_forms") or listed("institutions").intersection(words))
    is_unit = listed("units").intersection((words[0], words[-1])) or words[-1] in listed("functions")
    if words[-1] in listed("units") or whole in listed("functions") or (is_unit and not is_body and not stored):
        return UNIT if stored in (None, DEFAULT_CONCEPT_TYPE, ORGANISATION) else stored
    if stored and stored != DEFAULT_CONCEPT_TYPE:
        return stored
    if words[-1] in listed("events"):
        return EVENT
    if is_body:
        return ORGANISATION
    if whole in listed("cities") or is_region(name):
        return PLACE
    is_person = words[0] in listed("titles") or (len(words) <= 2 and words[0] in listed("given_names"))
    return PERSON if is_person else None


def is_region(name: str) -> bool:
    return " ".join(words_of(name)) in listed("regions")


def without_legal_form(name: str) -> list[str]:
    """The name's words, less a closing "Inc." or "Corp"."""
    words = words_of(name)
    while len(words) > 1 and words[-1] in listed("legal_forms"):
        words = words[:-1]
    return words


def may_be_one(first: str, second: str) -> bool:
    """Whether one name may be a variant, a misspelling or a part of the other."""
    one, other = without_legal_form(first), without_legal_form(second)
    heads = listed("common_heads")
    return (
        set(one) <= set(other)
        or set(other) <= set(one)
        or (one[0] == other[0] and one[0] not in heads)
        or any(a[0].startswith(b[0]) and len(b[0]) > 3 and b[0] not in heads for a, b in ((one, other), (other, one)))
        or fuzz.ratio(" ".join(one), " ".join(other)) >= 85
        or shortens(first, second)
        or shortens(second, first)
    )
