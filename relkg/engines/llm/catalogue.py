"""The concepts that a passage is given: the glossary's, and the terms that its document defines."""

from __future__ import annotations

import re

from relkg.domain.acronyms import find_acronyms
from relkg.domain.names import keys_in, name_key, storable
from relkg.domain.namesakes import Namesakes
from relkg.domain.records import Concept
from relkg.engines.llm.numbering import mentions
from relkg.engines.protocol import Brief

_DEFINITION = re.compile(
    r"[‘'\"“«„]\s?([^‘’'\"“”«»\n]{2,60}?)\s?[’'\"”»“],? "
    r"(?:means|shall mean|refers to|is defined as|désigne|bezeichnet)\b"
)
_MOST_DEFINED = 25


class Catalogue:
    def __init__(self, brief: Brief) -> None:
        self.is_closed = brief.glossary_only
        """Whether the model may relate no other concepts."""
        self._spellings = {name_key(term.name): term.aliases for term in brief.glossary}
        self._listed = {
            name_key(name): Concept(term.name, term.type)
            for term in brief.glossary
            for name in (term.name, *term.aliases)
        }
        self._term_of = Namesakes(brief.glossary).term_of
        self._defined: dict[str, Concept] = {}
        if not brief.glossary_only:
            text = brief.document.text
            self._defined = {name_key(term): Concept(term) for term in _DEFINITION.findall(text)}
            for short, long in find_acronyms(text):
                self._defined |= dict.fromkeys((name_key(short), name_key(long)), Concept(long))
                self._spellings.setdefault(name_key(long), (short,))
        self._keys = sorted({*self._listed, *self._defined})

    def occurring_in(self, text: str) -> list[Concept]:
        keys = keys_in(text, self._keys)
        listed = [self._listed[key] for key in keys if key in self._listed]
        defined = [self._defined[key] for key in keys if key in self._defined and key not in self._listed]
        return list(dict.fromkeys(listed)) + list(dict.fromkeys(defined))[:_MOST_DEFINED]

    def concept(self, name: str, concept_type: str) -> Concept:
        """The glossary's concept of this name or alias, else the one that the model gave."""
        term = self._term_of(storable(name))
        return Concept(term.name, term.type) if term else Concept(storable(name), concept_type)

    def is_named(self, name: str, text: str) -> bool:
        """Whether the text has this name, or one of its aliases."""
        return any(mentions(text, spelling) for spelling in (name, *self._spellings.get(name_key(name), ())))

    def lines(self, text: str) -> str:
        """The concepts that occur in the text, as the model is shown them."""
        spellings = ((each.name, *self._spellings.get(name_key(each.name), ())) for each in self.occurring_in(text))
        return "\n".join(" ".join(" = ".join(names).split()) for names in spellings)
