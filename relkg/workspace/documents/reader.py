"""Reviewing inside a document: its outline with what is left to do, and one part with its findings."""

from __future__ import annotations

from bisect import bisect_right
from collections import defaultdict
from dataclasses import dataclass, field
from functools import cached_property

from relkg.domain.config import EngineOptions
from relkg.domain.duties.exceptions import CarriedExceptions
from relkg.domain.duties.identity import order_in_text
from relkg.domain.duties.wording import binding_sentences, enacting_start
from relkg.domain.parts import Part, parts_of
from relkg.domain.relation import Evidence, Relation
from relkg.domain.schema import DUTY_TYPES
from relkg.domain.stored import StoredDocument
from relkg.domain.text import DocumentText, Sentence
from relkg.errors import RelkgError
from relkg.store import assertions, documents, views
from relkg.workspace.graph import relations
from relkg.workspace.graph.remembering import remembered
from relkg.workspace.session import Store, Tx


@dataclass
class Progress:
    """How far the review of one part has come."""

    part: Part
    is_preamble: bool
    found: dict[str, set[str]] = field(default_factory=lambda: defaultdict(set))
    """By relation id, the ids of its assertions in this part."""
    waiting: int = 0
    silent: list[Sentence] = field(default_factory=list)
    """The sentences that say "shall" or "must", and gave nothing."""
    decisions: list[int] = field(default_factory=list)


@dataclass(frozen=True)
class Finding:
    relation: Relation
    quotes: list[Evidence]
    """Those that stand in the part."""


@dataclass(frozen=True)
class Reading:
    text: DocumentText
    outline: list[Progress]
    index: int
    findings: list[Finding]
    """Of the part that is open, in the order of the text."""
    has_duties: bool
    """Whether the document is switched on for duties, or has some."""


@dataclass
class _Layout:
    """What follows from the text alone."""

    text: DocumentText

    @cached_property
    def parts(self) -> list[Part]:
        return parts_of(self.text)

    @cached_property
    def binding(self) -> list[Sentence]:
        return binding_sentences(self.text)

    @cached_property
    def lifting(self) -> list[tuple[int, int]]:
        return CarriedExceptions(self.text).spans

    @cached_property
    def enacted(self) -> int:
        return enacting_start(self.text)

    def part_at(self, offset: int) -> int:
        return max(0, bisect_right(self.parts, offset, key=lambda part: part.start) - 1)

    def sentence_at(self, offset: int) -> int:
        return max(0, bisect_right(self.text.sentences, offset, key=lambda sentence: sentence.start) - 1)


def open_part(store: Store, name: str, reviewer: str, index: int | None = None, offset: int | None = None) -> Reading:
    """The part with this index, or else the one at this place in the text, or else where the reviewer stopped."""
    with store.read() as tx:
        document = documents.named(tx.db, name)
        layout = _layout(tx, document)
        outline, has_duties = remembered(tx, ("outline", document.id), lambda: _outline(tx, document, layout))
        if index is None:
            index = _resumed(tx, outline, reviewer) if offset is None else layout.part_at(offset)
        index = min(max(index, 0), len(outline) - 1)
        found = outline[index].found
        detailed = relations.detailed(tx, list(views.by_id(tx.db, found).values()))
    findings = [Finding(each, [q for q in each.evidence if q.id in found[each.id]]) for each in detailed]
    chosen = EngineOptions.model_validate_json(document.options).duties
    ordered = sorted((each for each in findings if each.quotes), key=lambda each: order_in_text(each.quotes[0]))
    return Reading(layout.text, outline, index, ordered, has_duties if chosen is None else chosen)


def last_reviewed(store: Store, reviewer: str) -> str | None:
    """The name of the document that this reviewer's latest verdict was about."""
    with store.read() as tx:
        for entry in reversed(tx.snapshot.log):
            seen = getattr(entry.act, "seen_for", ()) if entry.reviewer == reviewer else ()
            if found := documents.by_id(tx.db, seen):
                return min(each.name for each in found.values())
    return None


def _layout(tx: Tx, document: StoredDocument) -> _Layout:
    def read() -> _Layout:
        if (text := documents.text(tx.db, document.id)) is None:
            raise RelkgError(f"No text has been read from '{document.name}'; its page under Documents says why.")
        return _Layout(text)

    version = documents.text_version(tx.db, document.id), document.run, document.job
    return remembered(tx, ("layout", document.id), read, version)


def _outline(tx: Tx, document: StoredDocument, layout: _Layout) -> tuple[list[Progress], bool]:
    outline = [Progress(part, part.end <= layout.enacted) for part in layout.parts]
    placed = [item for item in map(tx.rulings.place, assertions.keyed_in(tx.db, [document.id])) if item.live]
    has_duties = any(item.triple.type in DUTY_TYPES for item in placed)
    used = {layout.sentence_at(at) for start, end in layout.lifting for at in range(start, end, 20) if has_duties}
    ends = assertions.quote_ends(tx.db, document.id)
    for said, triple, _, _ in placed:
        if said.start is not None:
            last = ends[said.id] - 1
            outline[layout.part_at(last)].found[triple.id].add(said.id)
            if triple.type in DUTY_TYPES or not has_duties:
                used |= {layout.sentence_at(said.start), layout.sentence_at(last)}
    states = views.queues_of(tx.db, {relation for each in outline for relation in each.found})
    for each in outline:
        standing = [states[relation] for relation in each.found if relation in states]
        each.waiting = sum(queue is not None for queue, _ in standing)
        each.decisions = [decision for _, decision in standing if decision]
    for sentence in layout.binding:
        if layout.sentence_at(sentence.start) not in used:
            outline[layout.part_at(sentence.start)].silent.append(sentence)
    return outline, has_duties


def _resumed(tx: Tx, outline: list[Progress], reviewer: str) -> int:
    """The first part with something to review, from that of the reviewer's latest verdict on. Recitals come last."""
    mine = [
        (number, at)
        for at, each in enumerate(outline)
        for number in each.decisions
        if tx.snapshot.log[number - 1].reviewer == reviewer
    ]
    start = max(mine)[1] if mine else next((at for at, each in enumerate(outline) if not each.is_preamble), 0)
    return next((at for at in (*range(start, len(outline)), *range(start)) if outline[at].waiting), start)
