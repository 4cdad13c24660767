"""How a document itself treats a term: whether it defines, abbreviates, headlines, capitalises or repeats it."""

from __future__ import annotations

import re
from collections import Counter
from dataclasses import dataclass
from functools import lru_cache

from relkg.domain.acronyms import find_acronyms
from relkg.domain.text import DocumentText
from relkg.engines.embedded.lexicon import listed

_TOKEN = re.compile(r"\w+(?:[-‑./]\w+)*|[^\w\s`*]|\n")
_DEFINED = re.compile(r"[‘“'\"]([^‘’“”\"\n]{2,70})[’”'\"](?: \([^()]*\))? (?:means|shall mean|refers to|is an?)\b")


@dataclass(frozen=True, slots=True)
class Standing:
    """What the document makes of one name. The default is that of a name said once, in passing."""

    repeats: int = 1
    defined: bool = False
    """The document defines it, or gives it an acronym, or it is such an acronym."""
    in_heading: bool = False
    capitalised: bool = False
    """It is mostly written with a capital, even inside a sentence."""


class Usage:
    """A document's words, folded for look-up."""

    def __init__(self, document: DocumentText) -> None:
        text = document.text
        self._running = _folded(text)
        self._headings = _folded("\n".join(heading for _, heading in document.headings))
        terms = [*_DEFINED.findall(text), *(form for forms in find_acronyms(text) for form in forms)]
        self._defined = set(map(_folded, terms))
        self._in_terms = {word for term in self._defined for word in term.split()}
        self._inside: Counter[str] = Counter()
        for sentence in document.sentences:
            if sentence.kind != "heading":
                self._inside.update(re.findall(r"(?<=[a-z,] )[^\W\d][\w-]*", text[sentence.start : sentence.end]))
        self._counts: dict[str, int] = {}

    def repeats(self, name: str) -> int:
        """How often the name occurs, in any case, singular or plural."""
        key = _folded(name)
        if key not in self._counts:
            self._counts[key] = self._running.count(key)
        return self._counts[key]

    def defines(self, name: str) -> bool:
        return _folded(name) in self._defined

    def is_in_term(self, words: str) -> bool:
        """Whether the words all occur in terms that the document defines."""
        return self._in_terms.issuperset(_folded(words).split())

    def is_capitalised(self, word: str) -> bool:
        return not word.islower() and self._inside[word] > self._inside[word.lower()]

    def standing(self, name: str) -> Standing:
        return Standing(
            repeats=max(1, self.repeats(name)),
            defined=self.defines(name),
            in_heading=_folded(name) in self._headings,
            capitalised=self.is_capitalised(name.split()[0]),
        )


def _folded(text: str) -> str:
    """Words with a space of their own on each side, so that a phrase is found by a plain search."""
    return "".join(map(_fold_word, _TOKEN.findall(text)))


@lru_cache(maxsize=50_000)
def _fold_word(word: str) -> str:
    word = word.lower()
    if word in listed("articles"):
        return ""
    return f" {re.sub(r'(?<=..)(?:ies|es|s|e|y)$', '', word)} "
