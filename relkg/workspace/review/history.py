"""The decision log and the documents' history, in words."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from heapq import merge
from itertools import takewhile
from operator import attrgetter

from relkg.domain.decisions import Act, Amendment, ConceptChange, Dismissal, Entry, Undo, Verdict, standing
from relkg.domain.effects import DocumentEvent, effect_in_words
from relkg.domain.names import fold
from relkg.domain.relation import qualification
from relkg.domain.triples import Triple
from relkg.store import concepts, document_log, documents
from relkg.workspace.session import Store, Tx

_GONE = "(in no document now)"


@dataclass(frozen=True)
class Line:
    number: int | None
    """None for what happened to a document, which is no decision."""
    batch: int | None
    """The lines of one batch are undone together."""
    made_at: str
    reviewer: str
    action: str
    what: str
    note: str
    status: str
    """standing, undone, or empty for an undo."""
    relation_id: str | None
    """Of the relation that it concerns, after any retype or reversal that it made."""

    def matches(self, text: str, reviewer: str | None, action: str | None, since: str) -> bool:
        chosen = reviewer in (None, self.reviewer) and action in (None, self.action) and self.made_at >= since
        return chosen and fold(text) in fold(f"{self.what} {self.note}")


def lines(store: Store, relation: str | None = None) -> list[Line]:
    """Newest first. Given a relation's id, only what concerns it."""
    with store.read() as tx:
        log = tx.snapshot.log
        chosen = [entry for entry in log if relation is None or _concerns(tx, entry.act, relation)]
        name = _namer(tx, {key for entry in chosen for key in _keys(entry.act)})
        stands = {entry.id for entry in standing(log)}
        decided = [
            Line(
                entry.id,
                entry.batch,
                entry.made_at,
                entry.reviewer,
                _action(entry, log),
                _in_words(tx, entry, name),
                entry.note,
                "" if isinstance(entry.act, Undo) else "standing" if entry.id in stands else "undone",
                _relation_id(tx, entry.act),
            )
            for entry in reversed(chosen)
        ]
        happened = [] if relation else _document_lines(tx, document_log.events(tx.db)[::-1])
    return list(merge(happened, decided, key=attrgetter("made_at"), reverse=True))


def last_event(store: Store) -> int:
    with store.read() as tx:
        return document_log.last(tx.db)


def events_in_words(store: Store, after: int) -> list[str]:
    """What has happened to documents since that event, where it bears on an accepted edge."""
    with store.read() as tx:
        events = [each for each in document_log.events(tx.db, after) if each.accepted_lost or each.to_review]
        return [line.what for line in _document_lines(tx, events)]


def _document_lines(tx: Tx, events: Sequence[DocumentEvent]) -> list[Line]:
    log, stored = tx.snapshot.log, documents.by_id(tx.db, {each.document_id for each in events})
    verdicts = {number: log[number - 1] for each in events for number in (*each.accepted_lost, *each.to_review)}
    name = _namer(tx, {key for entry in verdicts.values() for key in _keys(entry.act)})

    def edges(numbers: list[int]) -> list[str]:
        return [f"{_in_words(tx, verdicts[number], name)} (decision {number})" for number in numbers]

    def what(event: DocumentEvent) -> str:
        document = stored[event.document_id].name if event.document_id in stored else "An erased document"
        if event.action == "rename":
            return f"{event.earlier_name} → {document}" if event.earlier_name else document
        named = edges(event.accepted_lost), edges(event.to_review)
        return f"{document}: {effect_in_words(event.gained, event.lost, event.changed, *named)}"

    return [Line(None, None, e.made_at, e.made_by, f"{e.action} document", what(e), "", "", None) for e in events]


def _action(entry: Entry, log: Sequence[Entry]) -> str:
    is_redo = isinstance(entry.act, Undo) and isinstance(log[entry.act.batch - 1].act, Undo)
    return "redo" if is_redo else entry.act.action


def _triples(act: Act) -> Iterator[Triple]:
    if isinstance(act, Verdict):
        yield from (*act.triples, *act.sources)
    elif isinstance(act, Amendment):
        yield from filter(None, (act.was, act.triple))


def _relation_id(tx: Tx, act: Act) -> str | None:
    while isinstance(act, Undo):
        act = tx.snapshot.log[act.batch - 1].act
    triple = act.triple if isinstance(act, Amendment) and act.triple else next(_triples(act), None)
    return tx.rulings.canonical(triple).id if triple else None


def _concerns(tx: Tx, act: Act, relation: str) -> bool:
    return any(tx.rulings.canonical(triple).id == relation for triple in _triples(act))


def _keys(act: Act) -> Iterator[str]:
    yield from (key for triple in _triples(act) for key in triple.pair)
    if isinstance(act, ConceptChange | Dismissal):
        yield from act.keys
    if isinstance(act, ConceptChange) and act.into:
        yield act.into


def _namer(tx: Tx, keys: set[str]) -> Callable[[str, bool], str]:
    """Decisions hold keys, so names come from what is in the workspace now."""
    shown = {key: node.name for key, node in concepts.by_key(tx.db, map(tx.rulings.root, keys)).items()}
    written = concepts.spellings(tx.db, (key for key in keys if key not in shown or key in tx.rulings.names))
    typed = {key: concept.name for key, concept in tx.rulings.typed.items()}

    def name(key: str, as_written: bool) -> str:
        root = tx.rulings.root(key)
        first = written.get(key) if as_written else shown.get(key)
        return first or shown.get(key) or written.get(key) or shown.get(root) or typed.get(root) or _GONE

    return name


def _in_words(tx: Tx, entry: Entry, name: Callable[[str, bool], str]) -> str:
    denied = isinstance(entry.act, Verdict) and entry.act.denied

    def sentence(triple: Triple) -> str:
        reading = tx.schema.reading(triple.type, negated=denied)
        return f"{name(triple.subject, False)} {reading} {name(triple.object, False)}"

    match entry.act:
        case Verdict() as act:
            text = " → ".join(map(sentence, (*act.sources[:1], act.triples[0])))
            return text + qualification(act.scope, act.exceptions or ())
        case Amendment() as act:
            moved = f" → {sentence(act.triple)}" if act.triple and act.triple != act.was else ""
            flags = "".join(f"; {flag} is now {str(value).lower()}" for flag, value in act.flags)
            return f"A quote for: {sentence(act.was)}{moved}{flags}"
        case ConceptChange() as act:
            after = act.name or act.type
            return f"{name(act.keys[0], bool(act.name))} → {after}" if after else name(act.keys[0], False)
        case Dismissal() as act:
            what = "Merging" if (entry.proposal or "").startswith("m_") else "A proposal about"
            return f"{what} {' and '.join(name(key, False) for key in act.keys)}"
        case Undo() as act:
            if isinstance((undone := tx.snapshot.log[act.batch - 1]).act, Undo):
                return _in_words(tx, undone, name)
            later = (tx.snapshot.log[at] for at in range(act.batch - 1, entry.id))
            batch = list(takewhile(lambda each: each.batch == act.batch, later))
            return f"Decision {act.batch}, {_batch_in_words(tx, batch, name)}"


def _batch_in_words(tx: Tx, batch: Sequence[Entry], name: Callable[[str, bool], str]) -> str:
    more = f", and {len(batch) - 1:,} more in the same batch" if len(batch) > 1 else ""
    return f"{batch[0].act.action}: {_in_words(tx, batch[0], name)}{more}"


def in_words(store: Store, batch: Sequence[Entry]) -> str:
    """What a batch decided, for a message that says what was undone or brought back."""
    with store.read() as tx:
        return _batch_in_words(tx, batch, _namer(tx, set(_keys(batch[0].act))))


def recent_acceptance(store: Store, last: int = 50) -> tuple[int, int]:
    """Of the last verdicts given one at a time, how many kept the relation, and how many there were."""
    with store.read() as tx:
        entries = standing(tx.snapshot.log)
    bulk = {entry.batch for entry in entries if entry.id != entry.batch}
    verdicts = [e.act for e in entries if isinstance(e.act, Verdict) and e.batch not in bulk and not e.act.stated][
        -last:
    ]
    return sum(verdict.outcome != "reject" for verdict in verdicts), len(verdicts)
