"""Which name keys are one concept."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence

from relkg.domain.decisions import ConceptChange
from relkg.domain.names import name_key
from relkg.domain.namesakes import Namesakes
from relkg.domain.records import Term


class Aliases:
    """Joins the glossary's aliases, then acronyms with one long form, then reviewers' merges and renames."""

    def __init__(
        self, glossary: Sequence[Term], acronyms: Iterable[tuple[str, str]], changes: Iterable[ConceptChange]
    ) -> None:
        self.roots: dict[str, str] = {}
        """The concept's key, for every key that is not its own concept's."""
        self._members: dict[str, list[str]] = {}
        self.namesakes = Namesakes(glossary)
        key_of, listed = self.namesakes.key_of, set[str]()
        for term in glossary:
            listed |= set(map(name_key, (term.name, *term.aliases)))
            for alias in term.aliases:
                self._join(key_of(alias), key_of(term.name))
        long_forms: dict[str, set[str]] = defaultdict(set)
        for acronym, long_form in acronyms:
            long_forms[acronym].add(self.root(long_form))
        for acronym, forms in sorted(long_forms.items()):
            if len(forms) == 1 and not {acronym, *forms} <= listed and acronym not in self.namesakes.spellings:
                self._join(acronym, *forms)
        for change in changes:
            if change.action == "merge":
                for key in change.keys:
                    self._join(key, change.into)
            elif change.action == "rename":
                self._join(key_of(change.name), change.keys[0])

    def root(self, key: str) -> str:
        return self.roots.get(key, key)

    def members(self, key: str) -> list[str]:
        """Every key of this key's concept, the concept's own first."""
        root = self.root(key)
        return self._members.get(root, [root])

    def _join(self, key: str, into: str) -> None:
        root = self.root(into)
        if self.root(key) != root:
            moved = self.members(key)
            self._members.pop(moved[0], None)
            self._members[root] = self.members(root) + moved
            self.roots.update(dict.fromkeys(moved, root))
