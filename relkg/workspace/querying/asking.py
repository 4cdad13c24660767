"""Answering questions from the graph."""

from __future__ import annotations

from dataclasses import replace

from relkg.domain.answers import NOT_ABSENCE, Answer, answer_from
from relkg.domain.concepts import Node
from relkg.domain.config import EngineOptions
from relkg.domain.filters import Filter
from relkg.domain.names import storable
from relkg.domain.statements import Query
from relkg.engines import read_question
from relkg.errors import RelkgError
from relkg.store import paths, views
from relkg.workspace.graph import concepts, relations
from relkg.workspace.graph.facts import GraphFacts
from relkg.workspace.session import Store, Tx

MOST = 200
_LONGEST = 500


def ask(store: Store, question: str, options: EngineOptions) -> Answer:
    question = storable(question).strip()
    with store.read() as tx:
        query = read_question(question, tx.schema, GraphFacts(tx), options) if 0 < len(question) <= _LONGEST else None
        if query is None:
            raise RelkgError(
                "That question was not understood; ask one like “Does A require B?”, “What uses A?”,"
                " “What is known about A?” or “How is A connected to B?”."
            )
        return _answer(tx, query)


def look_up(store: Store, subject: str | None, relation_type: str | None, target: str | None) -> Answer:
    """The same from a subject, a type and an object, of which any but both ends may be left out."""
    if not subject and not target:
        raise RelkgError("A question needs a subject or an object; give one.")
    with store.read() as tx:
        types = (tx.schema.known(relation_type),) if relation_type else ()
        return _answer(tx, Query(subject or None, types, target or None))


def _answer(tx: Tx, query: Query) -> Answer:
    known = GraphFacts(tx)
    names = [name for name in (query.subject, query.object) if name]
    rows = {name: row for name in names if (row := known.concept(name))}
    subject, target = (rows[end].name if end in rows else end for end in (query.subject, query.object))
    read_as = _in_words(replace(query, subject=subject, object=target))
    if unknown := [name for name in names if name not in rows]:
        near = [similar for name in unknown for similar in concepts.similar_names(tx, name)]
        hint = f" (did you mean {' or '.join(near)}?)" if near else ""
        sentence = (
            f"The graph has no concept named {' or '.join(f'“{name}”' for name in unknown)}{hint}; {NOT_ABSENCE}."
        )
        return Answer("NO_EVIDENCE", sentence, read_as, did_you_mean=near)
    if query.kind == "path":
        return _path(tx, rows[names[0]], rows[names[1]], read_as)
    ends = [rows[end].key if end else None for end in (query.subject, query.object)]
    if query.kind == "about":
        filters = [Filter(concept=ends[0])]
    else:
        filters = [Filter(types=query.types, subject=ends[0], object=ends[1])]
        if both_ways := tuple(kind for kind in query.types or tx.schema.relations if tx.schema.is_symmetric(kind)):
            filters.append(Filter(types=both_ways, subject=ends[1], object=ends[0]))
    found = [row for where in filters for row in views.most_settled_first(tx.db, where, MOST)]
    more = sum(views.count(tx.db, where) for where in filters) - len(found) if len(found) >= MOST else 0
    return answer_from(relations.detailed(tx, found), read_as, tx.schema, tx.config.thresholds, more)


def _in_words(query: Query) -> str:
    if query.kind == "about":
        return f"all relations of {query.subject}"
    if query.kind == "path":
        return f"a path of validated edges from {query.subject} to {query.object}"
    return f"{query.subject or '?'} → {' or '.join(query.types) or 'any type'} → {query.object or '?'}"


def _path(tx: Tx, start: Node, goal: Node, read_as: str) -> Answer:
    if start.key == goal.key:
        return Answer("NO_EVIDENCE", f"Both names are the concept {start.name}; {NOT_ABSENCE}.", read_as)
    ids = paths.shortest(tx.db, start.key, goal.key, Filter(maturities=("VALIDATED",)))
    if not ids:
        sentence = f"No path of up to {paths.LONGEST} validated edges joins the two; {NOT_ABSENCE}."
        return Answer("NO_EVIDENCE", sentence, read_as)
    rows = views.by_id(tx.db, ids)
    steps = relations.detailed(tx, [rows[id] for id in ids])
    return Answer("CONFIRMED", "; ".join(step.sentence(tx.schema) for step in steps) + ".", read_as, steps)
