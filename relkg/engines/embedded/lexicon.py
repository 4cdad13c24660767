"""The engine's word lists, which are data in lexicon.toml, and the stem that they are compared by."""

from __future__ import annotations

import re
import tomllib
from functools import cache, lru_cache
from importlib.resources import files
from typing import Any


@cache
def table(name: str) -> dict[str, Any]:
    return tomllib.loads((files(__package__) / f"{name}.toml").read_text(encoding="utf-8"))


@cache
def listed(name: str) -> frozenset[str]:
    """A list of lexicon.toml, as it is written."""
    return frozenset(table("lexicon")["words"][name].split())


@cache
def pattern(name: str) -> re.Pattern[str]:
    """A regular expression of phrases.toml, in which <time> stands for the one called "time". Case is ignored."""
    phrases = table("phrases")
    source = phrases[name]
    while (included := re.search(r"(?<!\?P)<(\w+)>", source)) is not None:
        source = source.replace(included[0], f"(?:{phrases[included[1]]})")
    return re.compile(re.sub(r"\n *", "", source), re.IGNORECASE)


@cache
def stems(name: str) -> frozenset[str]:
    """A list of lexicon.toml, in any inflection."""
    return frozenset(map(stem, listed(name)))


@lru_cache(maxsize=100_000)
def stem(word: str) -> str:
    """What all inflections of a word share. It needs no tagger, so it holds where the tagger errs."""
    word = word.lower()
    word = table("lexicon")["irregular"].get(word, word)
    word = re.sub(r"(?<=..)ie[sd]$", "y", word)
    word = re.sub(r"(?<=.[^su])s$", "", word)
    word = re.sub(r"(?<=ed)e$|(?<=ing)e$", "", word)  # "Superseded" loses both its endings below, so "supersede" must.
    while (ending := re.search(r"(?:ing|(?<!e)ed)$", word)) and re.search("[aeiouy]", word[: ending.start()]):
        word = re.sub(r"([^aeiou])\1$", r"\1", word[: ending.start()])
    word = re.sub(r"(?<=..)e$", "", word)
    return re.sub(r"([^aeiou])\1$", r"\1", word).replace("iz", "is").replace("our", "or")


def is_participle(word: str) -> bool:
    return bool(re.search(r"[^e]ed$", word)) or word in listed("participles")
