"""Text as the terms that the search index holds. They are stored, so a change here needs a migration."""

from __future__ import annotations

import re
import unicodedata
from functools import lru_cache

from snowballstemmer.porter_stemmer import PorterStemmer

DURATION, DATE, AMOUNT = "¤duration", "¤date", "¤amount"
"""Terms for what a sentence gives, which no word of a text can equal."""

_COMMON = frozenset(
    """a an the this that these those it its they their them we our us you your i my me he she his her of to in on at
    by for from with as into about and or but if then than so is are was were be been being am do does did has have had
    can could will would shall should may might must there here what which who whom whose when where why how any some
    such s t""".split()  # noqa: SIM905
)
_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
_INDIC = "\u0900-\u0963\u0966-\u0dff"
_WORD = re.compile(rf"([{_UNSPACED}]+)|(?:\bv(?=\d))?(\d+(?:\.\d+)+)|((?:[^\W_{_UNSPACED}]|[{_INDIC}])+)")
_ACCENTS = re.compile("[\u0300-\u036f\u00ad]")
_CAMEL = re.compile(r"[A-Z]?[a-z]{2,}|[A-Z]{2,}(?![a-z])|\d+")
_NUMBER = r"(?:\d+|one|two|three|four|five|six|seven|eight|nine|ten|twelve|fifteen|twenty|thirty|sixty|ninety)"
_GIVES = {
    DURATION: re.compile(
        rf"(?i)\b{_NUMBER}\)?[\s-](?:\w+ )?(?:second|minute|hour|day|week|month|year)s?\b|\b(?:annual|yearly|monthly)"
    ),
    DATE: re.compile(r"\b[A-Z][a-z]{2,8}\s(?:\d\d?,?\s)?(?:19|20)\d\d\b(?!/)|\d{4}-\d\d-\d\d|\bv?\d+\.\d+\b"),
    AMOUNT: re.compile(r"(?i)(?:EUR|USD|GBP|[€$£])\s?\d|\d\s?(?:%|[kmgt]i?b\b|bytes|million|billion)|\d[\s,]000\b"),
}
_LONGEST = 60


def terms_of(text: str) -> list[str]:
    """The stems of a text's words, in order. A script without spaces gives its overlapping pairs of characters."""
    if not text.isascii():
        text = unicodedata.normalize("NFC", _ACCENTS.sub("", unicodedata.normalize("NFKD", text)))
    found: list[str] = []
    for unspaced, version, word in _WORD.findall(text):
        if unspaced:
            found += [unspaced[at : at + 2] for at in range(max(1, len(unspaced) - 1))]
        else:
            found += [version.replace(".", "·")[:_LONGEST]] if version else _stems(word)
    return found


def all_terms_of(text: str) -> list[str]:
    """With the single characters of a script without spaces, and the terms for what the text gives."""
    singles = [] if text.isascii() else dict.fromkeys(re.findall("[\u3400-\u9fff]", text))
    return [*terms_of(text), *singles, *(term for term, pattern in _GIVES.items() if pattern.search(text))]


@lru_cache(maxsize=100_000)
def _stems(word: str) -> tuple[str, ...]:
    """A name such as PodSecurityPolicy is found by its parts too."""
    lowered = word.casefold()[:_LONGEST]
    if lowered in _COMMON and not (word.isupper() and word in ("IT", "US", "WHO")):
        return ()
    parts = _CAMEL.findall(word) if re.search("[a-z][A-Z][a-z]", word) else []
    # British and American spellings meet. The stemmer keeps state, so each call has its own.
    spelt = re.sub(r"(?<=...)is(?=(?:e|ed|es|ing|ation|ations)$)", "iz", re.sub(r"(?<=...)our(?=s?$)", "or", lowered))
    return (
        PorterStemmer().stemWord(spelt) or spelt,
        *(stem for part in parts if part != word for stem in _stems(part)),
    )
