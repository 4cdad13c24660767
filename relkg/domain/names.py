"""Name keys and the ids made from them. Both are stored, so changing either needs a migration."""

from __future__ import annotations

import hashlib
import re
import unicodedata
from bisect import bisect_left
from collections.abc import Sequence
from functools import lru_cache

from relkg.errors import RelkgError

MAX_NAME = 300
_ARTICLES = {"a", "an", "the"}
_PLURAL_ACRONYM = re.compile(r"[A-Z][A-Z0-9]+s")
_NOT_PLURALS = frozenset({
    "alias", "atlas", "bias", "canvas", "chaos", "cors", "ethos", "fips", "ftps", "gas", "https", "imaps", "ldaps",
    "lens", "news", "rails", "series", "sips", "species", "windows",
})  # fmt: skip
# Most words in -is and -us are singular (Redis, status). These are not, however they are capitalised.
_PLURALS = frozenset({
    "apis", "clis", "cpus", "emojis", "gpus", "guis", "kpis", "menus", "skus", "taxis", "tpus", "uris", "vcpus",
    "wikis",
})  # fmt: skip
_OWN_MEANING = frozenset({
    "analytics", "arms", "arrears", "customs", "damages", "dues", "earnings", "economics", "electronics", "ethics",
    "futures", "glasses", "goods", "graphics", "grounds", "logistics", "mechanics", "particulars", "physics",
    "politics", "premises", "proceedings", "proceeds", "quarters", "remains", "savings", "securities", "spirits",
    "statistics", "utilities", "valuables",
})  # fmt: skip
"""Plurals that do not mean several of their singular."""
_LONGEST_ACRONYM = 6
"""A longer word in capitals is more likely a heading's (CONTROLLERS) than an acronym."""
_TRADE_MARKS = dict.fromkeys(map(ord, "™℠®©"))
_LOOSE_SPACE = re.compile(r"(?<!\d) | (?!\d)")
"""A space between digits stays: "1 2" is not "12"."""
_MOST_TOKENS = 14
_TOKEN = re.compile(r"[\u3040-\u9fff]|[^\W\u3040-\u9fff]+|\S")
_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")


def storable(text: str) -> str:
    """Text without the NULs and lone surrogates that databases refuse."""
    return text if text.isprintable() else _UNSTORABLE.sub("", text)


def concept_name(typed: str) -> str:
    """A name that a reviewer has typed, checked and tidied."""
    name = " ".join(storable(typed).split())
    if not 0 < len(name) < MAX_NAME:
        raise RelkgError(f"A name must have from 1 to {MAX_NAME - 1} characters; type another.")
    return name


def fold(text: str) -> str:
    """Text with case and spacing folded."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())


@lru_cache(maxsize=200_000)
def name_key(name: str, *, finely: bool = True) -> str:
    """The same for names that differ only in case, spacing, a leading article, a trade mark or a regular plural.

    Without `finely`, SARS is SAR and securities are security, as they are in the ids of assertions.
    """
    words = unicodedata.normalize(
        "NFKC", name.translate(_TRADE_MARKS) if finely and not name.isascii() else name
    ).split()
    if len(words) > 1 and words[0].casefold() in _ARTICLES and not _is_letter_label(words):
        words = words[1:]
    lowered = [word.casefold() for word in words]
    for at, word in enumerate(words):
        if lowered[at + 1 : at + 2] in ([], ["of"]) and not (finely and _keeps_its_s(word, words)):
            lowered[at] = _singular(word)
    return _LOOSE_SPACE.sub("", " ".join(lowered))


def _is_letter_label(words: list[str]) -> bool:
    """In "A 1" the letter is no article."""
    return words[0] == "A" and words[1][0].isdigit()


def _keeps_its_s(word: str, name: list[str]) -> bool:
    if word.casefold() in _OWN_MEANING:
        return True
    is_acronym = word.isupper() and len(word) <= _LONGEST_ACRONYM and (len(name) == 1 or not "".join(name).isupper())
    return is_acronym and word.endswith("S") and word.casefold() not in _PLURALS


def _singular(word: str) -> str:
    """A stem that a word shares with its regular plural. It is never shown, so it need not be a word."""
    written, word = word, word.casefold()
    if not word.endswith(("s", "e")) or word in _NOT_PLURALS:
        return word
    if word in _PLURALS or _PLURAL_ACRONYM.fullmatch(written):
        return word[:-1]
    if word.endswith("es") and word[:-2] in _NOT_PLURALS:
        return word[:-2]
    # Short words and those with no vowel (AWS, HTTPS) are acronyms whose S belongs to them.
    if len(word) > 3 and re.search(r"[^\W\dsui]s$", word) and re.search("[aeiouy]", word):
        word = word[:-1]
    if len(word) > 3:
        word = re.sub(r"ie$", "y", word)
        word = re.sub(r"(ss|x|z|ch|sh|o|[^aeiou]us)e$", r"\1", word)
    return word


def digest(prefix: str, *parts: object, length: int = 12) -> str:
    joined = "\x1f".join(map(str, parts))
    return f"{prefix}_{hashlib.sha256(joined.encode()).hexdigest()[:length]}"


def document_id(name: str) -> str:
    """The usual id of a new document. It keeps that under any later name, so look a stored one up by its name."""
    return digest("d", name)


def phrase_spans(text: str) -> list[tuple[int, int]]:
    """The offsets of every short run of the text's words, for finding the names in it."""
    tokens = [match.span() for match in _TOKEN.finditer(text)]
    return [(start, end) for at, (start, _) in enumerate(tokens) for _, end in tokens[at : at + _MOST_TOKENS]]


def keys_in(text: str, keys: Sequence[str]) -> list[str]:
    """Those of these sorted keys that the text names. A run of words grows only while it begins some key."""
    tokens, found = list(_TOKEN.finditer(text)), {}
    for at, first in enumerate(tokens):
        letters = ""
        for token in tokens[at : at + _MOST_TOKENS]:
            if token[0] == "of":  # The word before it is singular in a key.
                letters = name_key(text[first.start() : token.start()])
            letters += unicodedata.normalize("NFKC", token[0]).casefold()
            # Up to three letters may be a plural's, and a key keeps the space between two numbers.
            stem = re.split(r"(?<=\d)", letters[: max(1, len(letters) - 3)])[0]
            following = bisect_left(keys, stem)
            if following == len(keys) or not keys[following].startswith(stem):
                break
            key = name_key(text[first.start() : token.end()])
            if keys[min(bisect_left(keys, key), len(keys) - 1)] == key:
                found[key] = True
    return list(found)
