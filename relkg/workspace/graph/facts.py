"""What interpreters and plans may know of the graph."""

from __future__ import annotations

from relkg.domain.concepts import Node
from relkg.domain.filters import Filter
from relkg.domain.names import phrase_spans
from relkg.domain.records import DEFAULT_CONCEPT_TYPE
from relkg.domain.relation import Relation
from relkg.domain.search.terms import terms_of
from relkg.domain.states import Maturity
from relkg.domain.triples import Triple
from relkg.store import views
from relkg.workspace.graph import concepts
from relkg.workspace.session import Tx

CURRENT = tuple(each for each in Maturity if each not in (Maturity.NEGATED, Maturity.REJECTED, Maturity.ENDED))
"""The maturities of a relation that is affirmed, and neither rejected nor ended."""
_MOST_FACTS = 60
_OBJECT_TYPES = {"LOCATED_IN": "Place", "USES": "Product"}


class GraphFacts:
    def __init__(self, tx: Tx) -> None:
        self._tx = tx
        self._types: dict[str, str | None] = {}

    def concept(self, name: str) -> Node | None:
        """A sentence's full stop may or may not be the name's own, as in "Acme Inc."."""
        spellings = (name, name.removesuffix("."), f"{name}.", name.rstrip("!"))
        return next(filter(None, (concepts.lookup(self._tx, each) for each in dict.fromkeys(spellings))), None)

    def key(self, name: str) -> str:
        row = self.concept(name)
        return row.key if row else self._tx.rulings.key_of(name)

    def relation(self, triple: Triple) -> Relation | None:
        id = self._tx.rulings.canonical(triple).id
        return views.by_id(self._tx.db, [id]).get(id)

    def current(self, subject: str, relation_type: str) -> list[Relation]:
        return views.best_first(self._tx.db, Filter(maturities=CURRENT, types=(relation_type,), subject=subject))

    def named_in(self, text: str) -> set[str]:
        return {self._tx.rulings.key_of(text[start:end]) for start, end in phrase_spans(text)}

    def type_of(self, name: str) -> str | None:
        if name not in self._types:
            node = self.concept(name)
            self._types[name] = self._type_by_role(node) if node else None
        return self._types[name]

    def _type_by_role(self, node: Node) -> str:
        """Whoever has a job is a person. A concept with no type of its own is also told by other relations."""
        roles = [(Filter(types=("WORKS_AT",), subject=node.key), "Person")]
        if node.type != "Person":
            roles += [(Filter(types=("WORKS_AT",), object=node.key), "Organisation")]
        if node.type == DEFAULT_CONCEPT_TYPE:
            roles += [(Filter(types=(kind,), object=node.key), role) for kind, role in _OBJECT_TYPES.items()]
        return next((role for where, role in roles if views.after(self._tx.db, where, "", 1)), node.type)

    def objects(self, subject: str, relation_type: str) -> list[str]:
        return [each.object for each in self.current(self.key(subject), relation_type)]

    def is_named(self, name: str, text: str) -> bool:
        return self.key(name) in self.named_in(text)

    def concepts_in(self, text: str) -> list[str]:
        roots = {(start, end): self._tx.rulings.key_of(text[start:end]) for start, end in phrase_spans(text)}
        nodes = concepts.by_key(self._tx, set(roots.values()))
        spans = [(start, end) for (start, end), key in roots.items() if key in nodes and terms_of(text[start:end])]
        whole = (a for a in spans if not any(a != b and b[0] <= a[0] and a[1] <= b[1] for b in spans))
        return list(dict.fromkeys(nodes[roots[span]].name for span in whole))

    def holds(self, subject: str, relation_type: str, target: str) -> bool:
        row = self.relation(Triple(self.key(subject), relation_type, self.key(target)))
        return bool(row and row.maturity in CURRENT)

    def facts_about(self, text: str) -> list[tuple[str, str, str]]:
        keys = concepts.by_key(self._tx, self.named_in(text))
        rows = [
            row
            for key in sorted(keys)
            for row in views.best_first(self._tx.db, Filter(maturities=CURRENT, concept=key), 500)
        ]
        # Those between two named concepts, and exclusive ones, are what a statement can end.
        kinds = self._tx.schema.relations
        rows.sort(key=lambda r: not ({r.subject_key, r.object_key} <= keys.keys() or kinds[r.relation_type].exclusive))
        return list(dict.fromkeys((r.subject, r.relation_type, r.object) for r in rows))[:_MOST_FACTS]
