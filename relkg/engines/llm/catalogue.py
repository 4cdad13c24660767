"""The concepts that a passage is given: the glossary's, and the terms that its document defines."""

from __future__ import annotations

import re

from relkg.domain.acronyms import find_acronyms
from relkg.domain.names import keys_in, name_key
from relkg.domain.records import Concept
from relkg.engines.protocol import Brief

_DEFINITION = re.compile(
    r"[‘'\"“«„]\s?([^‘’'\"“”«»\n]{2,60}?)\s?[’'\"”»“],? "
    r"(?:means|shall mean|refers to|is defined as|désigne|bezeichnet)\b"
)
_MOST_DEFINED = 25


class Catalogue:
    def __init__(self, brief: Brief) -> None:
        self._listed = {
            name_key(name): Concept(term.name, term.type)
            for term in brief.glossary
            for name in (term.name, *term.aliases)
        }
        self._defined: dict[str, Concept] = {}
        if not brief.glossary_only:
            text = brief.document.text
            self._defined = {name_key(term): Concept(term) for term in _DEFINITION.findall(text)}
            self._defined |= {name_key(n): Concept(long) for short, long in find_acronyms(text) for n in (short, long)}
        self._keys = sorted({*self._listed, *self._defined})

    def occurring_in(self, text: str) -> list[Concept]:
        keys = keys_in(text, self._keys)
        listed = [self._listed[key] for key in keys if key in self._listed]
        defined = [self._defined[key] for key in keys if key in self._defined and key not in self._listed]
        return list(dict.fromkeys(listed)) + list(dict.fromkeys(defined))[:_MOST_DEFINED]
