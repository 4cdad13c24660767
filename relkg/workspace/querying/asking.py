"""Answering questions from the graph, with the passages of the documents beside each answer."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations
from pathlib import PurePosixPath

from relkg.domain.answers import NO_EVIDENCE, NOT_ABSENCE, Answer, concluding, kinds
from relkg.domain.config import EngineOptions
from relkg.domain.duties.register import ACCEPTED, Entry, Selection
from relkg.domain.filters import Filter
from relkg.domain.names import name_key, storable
from relkg.domain.relation import Relation
from relkg.domain.statements import Pattern, Query
from relkg.engines import read_question
from relkg.errors import RelkgError
from relkg.store import views
from relkg.workspace.graph import concepts, relations
from relkg.workspace.graph.facts import GraphFacts
from relkg.workspace.querying import chains, register, searching
from relkg.workspace.session import Store, Tx

MOST = 200
_MOST_RELATED, _MOST_NAMES, _PASSAGES = 20, 4, 5
_LONGEST = 500


def ask(store: Store, question: str, options: EngineOptions) -> Answer:
    """Answer a question in words. One that is not wholly understood gets no verdict, but facts and passages."""
    question = storable(question).strip()
    if not question:
        raise RelkgError("The question is empty; ask one like “Does A require B?” or “What uses A?”.")
    with store.read() as tx:
        known = GraphFacts(tx)
        query = read_question(question, tx.schema, known, options) if len(question) <= _LONGEST else None
        found = _answer(tx, known, query) if query else None
        found = found or _not_understood(tx, known, question[:_LONGEST])
        return replace(found, passages=searching.excerpts(tx, question, _PASSAGES))


def look_up(store: Store, subject: str | None, relation_type: str | None, target: str | None) -> Answer:
    """The same from a subject, a type and an object, of which any but both ends may be left out."""
    if not subject and not target:
        raise RelkgError("A question needs a subject or an object; give one.")
    kind = store.config().types.known(relation_type) if relation_type else None
    query = Query.single(Pattern(subject or None, kind, target or None))
    return _asked_directly(store, replace(query, yes_or_no=bool(subject and kind and target)))


def path(store: Store, start: str, goal: str) -> Answer:
    """A shortest chain of validated edges between two concepts."""
    return _asked_directly(store, Query.single(Pattern(start, None, goal), "path"))


def _asked_directly(store: Store, query: Query) -> Answer:
    query = replace(query, parts=((Pattern(*(end and storable(end)[:_LONGEST] for end in query.first)),),))
    if not query.names or (query.kind == "path" and query.is_open):
        raise RelkgError("A name is empty; give the name of a concept.")
    with store.read() as tx:
        found = _answer(tx, GraphFacts(tx), query)
        assert found, "only a scope or a noun can leave a query unanswered"
        words = [*query.names, tx.schema.reading(query.first.type) if query.first.type else ""]
        return replace(found, passages=searching.excerpts(tx, " ".join(words), _PASSAGES))


def _answer(tx: Tx, known: GraphFacts, query: Query) -> Answer | None:
    """None if the graph cannot account for the query's scope, or for the kind of thing that it asks for."""
    shown = {name: row.name for name in query.names if (row := known.concept(name))}
    found: Answer | None
    if query.kind == "duties" and (duties := _duties(tx, query)):
        found = _from_duties(tx, query, duties)
    elif query.kind == "duties" and query.scope:
        found = None
    elif not any({part[0].subject, part[0].object} <= {None, *shown} for part in query.parts):
        found = _unknown(tx, [name for name in query.names if name not in shown])
    elif query.kind == "path":
        found = chains.connection(tx, *(known.key(end or "") for end in query.first[::2]), yes_or_no=query.yes_or_no)
    elif query.kind == "impact":
        found = chains.impact(tx, known.key(query.names[0]), shown[query.names[0]])
    else:
        found = _from_relations(tx, known, query)
    if found and (found.answer == NO_EVIDENCE or query.noun):
        given = {each.id for each in (*found.relations, *found.history)}
        found = replace(found, related=[r for r in _held_on(tx, known, list(shown))[0] if r.id not in given])
    return found and replace(found, read_as=_in_words(query, shown))


def _unknown(tx: Tx, names: Sequence[str]) -> Answer:
    near = [similar for name in names for similar in concepts.similar_names(tx, name)]
    hint = f" (did you mean {' or '.join(near)}?)" if near else ""
    sentence = f"The graph has no concept named {' or '.join(f'“{name}”' for name in names)}{hint}; {NOT_ABSENCE}."
    return Answer(NO_EVIDENCE, sentence, "", NO_EVIDENCE, did_you_mean=near)


def _duties(tx: Tx, query: Query) -> list[Entry]:
    """The accepted first, then those of the party alone, and otherwise in the order of their documents."""
    party, source = query.names[0], name_key(query.scope or "")
    wanted = Selection(parties=(party,), types=tuple(tx.schema.reading(each.type or "") for each in query.parts[0]))

    def is_in_source(entry: Entry) -> bool:
        title = entry.citation.partition(",")[0]
        names = (title, PurePosixPath(entry.document).stem.replace("-", " ").replace("_", " "), entry.document)
        is_same_concept = tx.rulings.key_of(title) == tx.rulings.key_of(query.scope or "")
        return not source or is_same_concept or source in map(name_key, names)

    found = filter(is_in_source, register.covered_by(tx, wanted))
    return sorted(found, key=lambda entry: (entry.verdict != ACCEPTED, name_key(entry.party) != name_key(party)))


def _from_duties(tx: Tx, query: Query, duties: Sequence[Entry]) -> Answer:
    ids = list(dict.fromkeys(entry.id for entry in duties))
    found = list(chains.detailed_by_id(tx, ids[:MOST]).values())
    return concluding.answer_from(query, [found], tx.schema, tx.config.thresholds, more=len(ids) - len(found))


def _from_relations(tx: Tx, known: GraphFacts, query: Query) -> Answer | None:
    parts, more = [], 0
    for patterns in query.parts:
        filters = dict.fromkeys(where for pattern in patterns for where in _filters(tx, known, pattern, query))
        rows = [row for where in filters for row in views.most_settled_first(tx.db, where, MOST)]
        more += sum(views.count(tx.db, where) for where in filters) - len(rows) if len(rows) >= MOST else 0
        found = relations.detailed(tx, rows)
        parts.append([each for each in found if _fits(each, query, known)])
        if (query.scope or (query.noun and found)) and not parts[-1]:
            return None
    if query.noun and not any(parts) and not kinds.is_kind(query.noun, known):
        return None
    return concluding.answer_from(query, parts, tx.schema, tx.config.thresholds, more)


def _filters(tx: Tx, known: GraphFacts, pattern: Pattern, query: Query) -> list[Filter]:
    subject, target = (known.key(end) if end else None for end in (pattern.subject, pattern.object))
    if query.kind == "about":
        return [Filter(concept=subject)]
    types = tuple(filter(None, (pattern.type, concluding.IMPLIED_BY.get(pattern.type or ""))))
    both_ways = tuple(kind for kind in types or tx.schema.relations if tx.schema.is_symmetric(kind))
    turned = [Filter(types=both_ways, subject=target, object=subject)] if both_ways else []
    return [Filter(types=types, subject=subject, object=target), *turned]


def _fits(relation: Relation, query: Query, known: GraphFacts) -> bool:
    if query.scope:
        return relation.scope is not None and name_key(query.scope) == name_key(relation.scope)
    if not query.noun:
        return True
    is_subject = known.key(relation.subject) != known.key(query.names[0])
    name = relation.subject if is_subject else relation.object
    return kinds.is_a(name, query.noun, relation.relation_type, known, is_subject=is_subject)


def _held_on(tx: Tx, known: GraphFacts, names: Sequence[str]) -> tuple[list[Relation], int]:
    """The relations of these concepts, and how many of them, at the head of the list, lie between two of them."""
    keys = [known.key(name) for name in names[:_MOST_NAMES]]
    pairs = [Filter(subject=a, object=b) for pair in combinations(keys, 2) for a, b in (pair, pair[::-1])]
    between = [row for where in pairs for row in views.most_settled_first(tx.db, where, _MOST_RELATED)]
    share = _MOST_RELATED // max(1, len(keys))
    around = [row for key in keys for row in views.most_settled_first(tx.db, Filter(concept=key), share)]
    rows = {row.id: row for row in (*between, *around)}
    return relations.detailed(tx, list(rows.values())[:_MOST_RELATED]), len(between)


def _not_understood(tx: Tx, known: GraphFacts, question: str) -> Answer:
    names = known.concepts_in(question)
    found, between = _held_on(tx, known, names)
    is_name = not names and len(question.split()) <= _MOST_NAMES
    near = concepts.similar_names(tx, question.rstrip("?")) if is_name else []
    return replace(concluding.not_understood(found, between, tx.schema, tx.config.thresholds), did_you_mean=near)


def _in_words(query: Query, shown: dict[str, str]) -> str:
    denial = "not " if query.negated and query.tense != "ended" else ""

    def end(name: str | None) -> str:
        return shown.get(name, name) if name else f"which {query.noun}?" if query.noun else "?"

    def part(patterns: Sequence[Pattern]) -> str:
        types: dict[tuple[str, str], list[str]] = {}
        for each in patterns:
            types.setdefault((end(each.subject), end(each.object)), []).append(each.type or "any type")
        return ", or ".join(f"{a} → {denial}{' or '.join(t)} → {b}" for (a, b), t in types.items())

    subject, target = end(query.first.subject), end(query.first.object)
    special = {
        "about": f"all relations of {subject}",
        "path": f"a path of validated edges from {subject} to {target}",
        "impact": f"all that requires or uses {target}, in any number of steps",
    }
    said = (", or " if query.either else ", and ").join(map(part, query.parts))
    ending = f", and whether it has {'not ' * query.negated}ended"
    tense = {"held": ", now or in the past", "ended": ending}.get(query.tense, "")
    return special.get(query.kind) or said + tense
