"""Whether a concept is the kind of thing that a question asks for, as in "Which database does it use?"."""

from __future__ import annotations

from relkg.domain.names import name_key
from relkg.domain.records import DEFAULT_CONCEPT_TYPE
from relkg.domain.statements import Known

_ANYTHING = "thing concept item one"
_SOFTWARE = "service system component application app product tool technology software"
_NOUNS = {
    "Product": _SOFTWARE,
    "Component": _SOFTWARE,
    "Standard": "law regulation standard rule framework policy",
    "Organisation": "organisation organization company firm employer",
    "Person": "person people employee",
    "Place": "place location",
    "Risk": "risk threat problem harm",
    "Process": "process measure control",
}
_USUAL_TYPES = {
    "USES": ("Product", "Product"),
    "INTEGRATES_WITH": ("Product", "Product"),
    "PART_OF": ("Component", "Product"),
    "REPLACES": ("Product", "Product"),
    "REQUIRES": ("Product Standard", "Product Process"),
    "APPLIES_TO": ("Standard", "Product Organisation"),
    "PREVENTS": ("Process", "Risk"),
    "CAUSES": ("Risk", "Risk"),
}
"""What the subject and the object are taken for while they have no type of their own."""
_DEEPEST = 3


def is_kind(noun: str, known: Known) -> bool:
    """Whether the noun is known as a kind of thing."""
    nouns = " ".join([_ANYTHING, *_NOUNS, *_NOUNS.values()])
    return name_key(noun) in map(name_key, nouns.split()) or known.type_of(noun) is not None


def is_a(name: str, noun: str, relation_type: str, known: Known, *, is_subject: bool) -> bool:
    """By its name, its concept type, or the relations that say what it is a kind of."""
    wanted, own = name_key(noun), known.type_of(name) or DEFAULT_CONCEPT_TYPE
    usual = _USUAL_TYPES.get(relation_type, ("", ""))[not is_subject].split()
    types = usual if own == DEFAULT_CONCEPT_TYPE else [own]
    nouns = " ".join([_ANYTHING, *types, *(_NOUNS.get(kind, "") for kind in types)])
    if wanted in map(name_key, nouns.split()):
        return True
    level = [name]
    for _ in range(_DEEPEST):
        if any(wanted == name_key(" ".join(each.split()[-len(noun.split()) :])) for each in level):
            return True
        level = [kind for each in level for kind in known.objects(each, "SUBTYPE_OF")]
    return False
