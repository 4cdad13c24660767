"""Glossary terms that share a name key, such as SWIFT and Swift. Each gets a key of its own."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import product

from relkg.domain.decisions import Act, ConceptChange, Verdict
from relkg.domain.names import name_key
from relkg.domain.records import Term
from relkg.domain.triples import Triple

_MARK = "\x1e"
"""Joins the shared key and a term's own spelling. It counts as a space, so no name key holds it."""


def shared_key(key: str) -> str:
    """The key under which the assertions are stored."""
    return key.partition(_MARK)[0]


class Namesakes:
    def __init__(self, glossary: Sequence[Term]) -> None:
        spellings: dict[str, dict[str, str]] = defaultdict(dict)
        for term in glossary:
            for name in (term.name, *term.aliases):
                spellings[name_key(name)].setdefault(term.name, name)
        self.spellings = {key: sorted(names.values()) for key, names in spellings.items() if len(names) > 1}
        """By shared key, how each of its terms writes it."""
        self._terms = {self.key_of(name): term for term in glossary for name in (*term.aliases, term.name)}

    def term_of(self, name: str) -> Term | None:
        """The glossary's term of this name or alias."""
        return self._terms.get(self.key_of(name)) if self._terms else None

    def key_of(self, name: str, key: str | None = None) -> str:
        """The key of the term that is written most like this name. `key` is the name's own, if that is known."""
        key = key or name_key(name)
        if key not in self.spellings:
            return key

        def likeness(spelling: str) -> tuple[bool, ...]:
            return (
                spelling == name,
                spelling in name,
                spelling.isupper() == name.isupper(),
                spelling.casefold() == name.casefold(),
            )

        return f"{key}{_MARK}{max(self.spellings[key], key=likeness)}"

    def meanings(self, key: str) -> list[str]:
        """What a key from the past stands for now, as the glossary may have gained or lost a namesake since."""
        shared = shared_key(key)
        own = [f"{shared}{_MARK}{spelling}" for spelling in self.spellings.get(shared, ())]
        return [key] if key in own else own or [shared]

    def carried_over(self, act: Act) -> Act:
        """A decision on a name that has since been parted is on each of its meanings."""
        if isinstance(act, ConceptChange):
            keys = tuple(each for key in act.keys for each in self.meanings(key))
            into = (
                self.key_of(act.name, shared_key(act.into))
                if act.into and act.into not in self.meanings(act.into)
                else act.into
            )
            return replace(act, keys=keys, into=into)
        if not isinstance(act, Verdict):
            return act
        named = sorted({key for triple in (*act.triples, *act.sources) for key in triple.pair})
        if not self.spellings and not any(_MARK in key for key in named):
            return act
        readings = [dict(zip(named, keys, strict=True)) for keys in product(*map(self.meanings, named))]

        def read(triples: tuple[Triple, ...]) -> tuple[Triple, ...]:
            return tuple(Triple(now[each.subject], each.type, now[each.object]) for now in readings for each in triples)

        return replace(act, triples=read(act.triples), sources=read(act.sources))
