"""Finding the sentences of the documents that best match a question, or any other text."""

from __future__ import annotations

import re

from relkg.domain.names import name_key, phrase_spans, storable
from relkg.domain.search import ranking
from relkg.domain.search.entries import CONTEXT, Entry
from relkg.domain.search.excerpts import REACH, Excerpt, window
from relkg.domain.search.needs import Need, Wording, asked_for, halves, needs_of
from relkg.domain.search.terms import terms_of
from relkg.errors import RelkgError
from relkg.store import documents, sentences
from relkg.workspace.graph import concepts
from relkg.workspace.graph.facts import GraphFacts
from relkg.workspace.session import Store, Tx

USUAL, MOST = 10, 100
_LONGEST = 500
_RARE = 3


def search(store: Store, text: str, limit: int = USUAL) -> list[Excerpt]:
    """The best places first. Quotes and operators in the text are just text."""
    if not 1 <= limit <= MOST:
        raise RelkgError(f"The limit must be a whole number from 1 to {MOST}; correct it.")
    if not text.strip():
        raise RelkgError("There is nothing to search for; give a question or a few words.")
    with store.read() as tx:
        return excerpts(tx, text, limit)


def excerpts(tx: Tx, text: str, limit: int) -> list[Excerpt]:
    text, total = storable(text)[:_LONGEST], sentences.size(tx.db)
    if not total or not (needs := needs_of(text, _aliases(tx, text))):
        return []
    matches = _matches(tx, needs, text)
    earnings = ranking.worths(needs, matches, total)
    ids = ranking.shortlist(needs, earnings, matches, max(ranking.SHORTLIST, 10 * limit))
    entries = sentences.by_id(tx.db, {id + step for id in ids for step in (-1, 0, 1)})
    found: list[Excerpt] = []
    shown: set[int] = set()
    for hit in ranking.ranked(ids, entries, earnings, asked_for(text)):
        if hit.id not in shown and len(found) < limit:
            first, last = window(hit, sentences.by_id(tx.db, range(hit.id - REACH, hit.id + REACH + 1)))
            shown.update(range(first.id, last.id + 1))
            found.append(_excerpt(tx, hit, first.start, last.end))
    return found


def _aliases(tx: Tx, text: str) -> list[tuple[str, list[str]]]:
    """Each name of the concepts in the text, with all of that concept's names, and each long form with its acronym."""
    named = GraphFacts(tx).named_in(text)
    nodes = concepts.by_key(tx, named).values()
    found = [(name, [node.name, *node.aliases]) for node in nodes for name in (node.name, *node.aliases)]
    acronyms = {long: short for short, long in sorted(tx.snapshot.acronyms) if tx.rulings.root(long) in named}
    phrases = (text[start:end] for start, end in phrase_spans(text))
    return found + [(phrase, [short]) for phrase in phrases if (short := acronyms.get(name_key(phrase)))]


def _matches(tx: Tx, needs: list[Need], text: str) -> dict[Wording, list[int]]:
    """The sentences that have each wording. A word that is hardly found is also looked for as two words."""
    matches: dict[Wording, list[int]] = {}

    def look_for(wording: Wording) -> list[int]:
        if wording not in matches:
            matches[wording] = sentences.having(tx.db, wording, ranking.MOST_MATCHES)
        return matches[wording]

    long_words = {tuple(terms_of(word)): word for word in re.findall(r"\b[a-zA-Z]{6,16}\b", text)}
    for need in needs:
        for wording in (*need.wordings, (CONTEXT + need.term,)):
            look_for(wording)
        if len(matches[need.term,]) < _RARE:
            need.wordings |= dict.fromkeys(filter(look_for, halves(long_words.get((need.term,), ""))), 1.0)
    common = [need.term for need in needs if len(matches[need.term,]) == ranking.MOST_MATCHES]
    if common:  # Only some of their sentences were read, so those that matter most are asked for by name.
        terms = sorted((need.term for need in needs if matches[need.term,]), key=lambda term: len(matches[term,]))
        for term in common:
            for together in (terms, [terms[0], term]):
                matches[term,] = [
                    *dict.fromkeys([*matches[term,], *sentences.having(tx.db, together, ranking.SHORTLIST)])
                ]
    return matches


def _excerpt(tx: Tx, hit: Entry, start: int, end: int) -> Excerpt:
    text = documents.excerpt(tx.db, hit.document_id, start, end)
    name = documents.by_id(tx.db, [hit.document_id])[hit.document_id].name
    return Excerpt(name, hit.locator, hit.page, text, text[hit.start - start : hit.end - start], hit.start, hit.end)
