"""Whether a proper name is a person's or an organisation's, by the words around it and the names that it resembles."""

from __future__ import annotations

import re
from collections import Counter
from functools import cache
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from relkg.engines.embedded.lexicon import table
from relkg.engines.embedded.model import load_model

MENTIONS_READ = 30
RESEMBLANCE = {"Person": 0.33, "Organisation": 0.38}
"""The least cosine between a word's vector and the typical names of a kind."""
UNRELATED = 0.2
_PERSONAL_NAME = re.compile(r"[^\W\d]+(?:-[^\W\d]+)?(?: (?:[A-Z]\.|van|von|de|der|bin|al))*(?: [^\W\d][\w'’-]+){1,2}")


def party_type(name: str, text: str) -> str | None:
    """Person or Organisation, or None for a name that may be a product's. `text` is the document."""
    if not name[0].isupper():
        return None
    is_personal = name.replace(" van ", " ").replace(" von ", " ").replace(" de ", " ").istitle()
    signs = _signs(name, text)
    kinds = [_resembled(word) for word in name.split() if word[0].isupper()]
    if signs["Product"] > signs["Person"] + signs["Organisation"] + signs["party"]:
        return None
    if signs["Organisation"] > signs["Person"]:
        return "Organisation"
    if is_personal and signs["Person"]:
        return "Person"
    if _PERSONAL_NAME.fullmatch(name) and "Person" in kinds and set(kinds) <= {"Person", "unknown"}:
        return "Person"
    if signs["party"]:
        return "Person" if is_personal and kinds[0] == "Person" else "Organisation"
    return "Organisation" if kinds[-1] == "Organisation" and not {"Product", "word"} & set(kinds) else None


def _signs(name: str, text: str) -> Counter[str]:
    """How often the words before and after the name tell of each kind."""
    signs: Counter[str] = Counter()
    for mention in islice(re.finditer(rf"{re.escape(name)}(?![\w-])", text), MENTIONS_READ):
        before, after = text[max(0, mention.start() - 40) : mention.start()], text[mention.end() : mention.end() + 60]
        if not re.match(r" [A-Z][a-z]", after) or re.match(r" (?:Inc|Ltd|Corp)", after):  # Else a longer name.
            signs.update(
                kind for kind, (left, right) in _contexts().items() if left.search(before) or right.match(after)
            )
    return signs


@cache
def _contexts() -> dict[str, tuple[re.Pattern[str], re.Pattern[str]]]:
    return {
        kind: (
            re.compile(rf"(?i)\b(?:{'|'.join(sides['before'])}) $"),
            re.compile(rf"(?:{'|'.join(sides['after'])})\b"),
        )
        for kind, sides in table("concept_types")["contexts"].items()
    }


def _resembled(word: str) -> str:
    """The kind of name that a word is most like; "word" for ordinary English, and "unknown" for a rare name."""
    vector = _direction(word)
    likeness, kind = max((float(vector @ typical), kind) for kind, typical in _typical().items())
    if kind in RESEMBLANCE and likeness < RESEMBLANCE[kind]:
        return "unknown" if likeness > UNRELATED or not likeness else "word"
    return kind if likeness else "unknown"


@cache
def _typical() -> dict[str, NDArray[np.float32]]:
    means = {
        kind: np.mean([_direction(name) for name in names.split()], axis=0)
        for kind, names in table("concept_types")["typical"].items()
    }
    return {kind: mean / np.linalg.norm(mean) for kind, mean in means.items()}


def _direction(word: str) -> NDArray[np.float32]:
    vector = np.asarray(load_model().vocab.get_vector(word))
    return vector / (np.linalg.norm(vector) or 1)
