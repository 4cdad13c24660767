"""Names that may mean one thing. Only names that share a block are compared, never all pairs."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Mapping
from functools import lru_cache
from itertools import combinations
from typing import NamedTuple

from rapidfuzz.distance import OSA

from relkg.domain.acronyms import abbreviates
from relkg.domain.names import fold, name_key
from relkg.domain.triples import Pair, pair_of

_LARGEST_BLOCK = 40
_SHORTEST_TYPO = 7
_FILLERS = {"a", "an", "and", "for", "of", "on", "s", "the", "to", "v", "version"}
_LABELS = {
    "component", "corp", "corporation", "feature", "framework", "gmbh", "inc", "library", "llc", "ltd",
    "platform", "plc", "project", "protocol", "software", "tool",
}  # fmt: skip
_SPELLINGS = (
    (r"([iy])s(e|ed|er|ing|ation)$", r"\1z\2"),
    (r"(?<=\w{3})our$", "or"),
    (r"tre$", "ter"),
    (r"ence$", "ense"),
)


class _Name(NamedTuple):
    text: str
    letters: str
    words: str
    """Sorted, without fillers, in one spelling."""
    core: str
    """The same without a last word that only says what it is."""
    marks: tuple[str, ...]
    """Numbers, + and #. Names that differ in these are different things."""
    blocks: frozenset[str]


def lookalikes(names: Mapping[str, str]) -> dict[Pair, str]:
    """Of these names, by key, the pairs that look alike, each with the reason."""
    blocks: dict[str, list[str]] = defaultdict(list)
    for key, name in names.items():
        for block in _analysed(name).blocks:
            blocks[block].append(key)
    pairs = {
        pair_of(*pair) for keys in blocks.values() if len(keys) <= _LARGEST_BLOCK for pair in combinations(keys, 2)
    }
    reasons = {pair: _likeness(_analysed(names[pair[0]]), _analysed(names[pair[1]])) for pair in pairs}
    return {pair: reason for pair, reason in reasons.items() if reason}


@lru_cache(maxsize=50_000)
def _analysed(name: str) -> _Name:
    tokens = re.findall(r"\d+(?:\.\d+)*(?:[a-z]\b)?|[^\W\d_]+|[+#]+", fold(name))
    words = [_one_spelling(name_key(token)) for token in tokens if token not in _FILLERS] or tokens
    letters, whole = "".join(tokens), " ".join(sorted(words))
    core = " ".join(sorted(words[:-1])) if len(words) > 1 and tokens[-1] in _LABELS and not name.islower() else whole
    blocks = {f"={letters}", f"~{whole}", f"~{core}"}
    if len(letters) >= _SHORTEST_TYPO:
        # One typo leaves the first or the last half as it was.
        for half in {(len(letters) - 1) // 2, (len(letters) - 2) // 2}:
            blocks |= {f"<{letters[:half]}", f">{letters[-half:]}"}
        blocks |= {f"<{letters[:_SHORTEST_TYPO]}"} if len(tokens) == 1 else set()
    parts = re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).casefold())
    if re.fullmatch(r"[A-Z]{2,8}s?", name):
        blocks.add(f"^{name.removesuffix('s').casefold()}")
    elif len(parts) > 2 or (len(parts) == 2 and name.istitle()):
        blocks |= {"^" + "".join(part[0] for part in parts if part not in skipped) for skipped in (_FILLERS, ())}
    marks = tuple(token for token in tokens if not token.isalpha())
    return _Name(name, letters, whole, core, marks, frozenset(blocks))


def _one_spelling(word: str) -> str:
    for british, american in _SPELLINGS:
        word = re.sub(british, american, word)
    return word


def _likeness(one: _Name, other: _Name) -> str | None:
    if one.marks != other.marks:
        return None
    if one.letters != other.letters and name_key(one.text.lower()) == name_key(other.text.lower()):
        return None  # SARS and SAR were parted on purpose.
    if one.text.casefold() == other.text.casefold():
        return "They differ only in capitals."
    if one.letters == other.letters:
        return "They differ only in punctuation."
    if one.words == other.words:
        return "They have the same words, in another order or spelling."
    if one.core == other.words or one.words == other.core:
        return "One only adds a word for what the other is."
    if any(
        short.text[:2].isupper() and abbreviates(short.text, long.text) for short, long in ((one, other), (other, one))
    ):
        return "One may be the acronym of the other."
    shorter, longer = sorted((one, other), key=lambda name: len(name.letters))
    if len(shorter.letters) >= _SHORTEST_TYPO and _is_one_slip(shorter, longer):
        return "They differ by a letter or two."
    return None


def _is_one_slip(shorter: _Name, longer: _Name) -> bool:
    """A slip inside a long word. A letter changed in a short one (Annex A, CA) makes another thing."""
    ours, theirs = set(shorter.words.split()), set(longer.words.split())
    if any(len(word) < 5 for word in ours ^ theirs):
        return False
    named = not shorter.text.islower() and not longer.text.islower() and len(theirs) == 1
    clipped = named and longer.letters.startswith(shorter.letters) and len(longer.letters) - len(shorter.letters) <= 2
    return clipped or (OSA.distance(shorter.letters, longer.letters) == 1 and shorter.letters[-1] == longer.letters[-1])
