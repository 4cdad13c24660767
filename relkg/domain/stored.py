"""Documents and assertions as a workspace keeps them."""

from __future__ import annotations

from dataclasses import dataclass, fields
from operator import attrgetter
from typing import Any, NamedTuple

from relkg.domain.duties.admitting import is_duty
from relkg.domain.duties.identity import action_key, place_of
from relkg.domain.gate import Gated
from relkg.domain.names import digest, name_key
from relkg.domain.records import Assertion, Provenance
from relkg.domain.states import DocumentStatus, PassageStatus, SetAside
from relkg.domain.text import DocumentText
from relkg.domain.triples import KeyedAssertion, Pair, pair_of

IMPORTED, ADDED_BY_REVIEWER = Provenance("import"), Provenance("reviewer")
NOT_EXTRACTED = (IMPORTED.engine, ADDED_BY_REVIEWER.engine)
"""The origins of the assertions that no reading of their document replaces."""
ACTIVE = (DocumentStatus.QUEUED, DocumentStatus.RUNNING)
UNFINISHED = (DocumentStatus.PARTIAL, DocumentStatus.FAILED)


@dataclass(frozen=True)
class Document:
    """A document as users see it."""

    name: str
    status: DocumentStatus
    error: str | None
    passages: int
    assertions: int
    """Those that the gate kept."""
    set_aside: int
    passages_done: int
    pages: int
    unread_pages: list[int]
    left_out: list[str]
    """Sentences that say what a person could read in the file but relkg did not, and where."""
    title: str
    date: str | None
    added_at: str
    sha256: str | None
    """Of the newest bytes. None for a source known only from imports."""
    calls: int
    prompt_tokens: int
    completion_tokens: int
    """These three count all that the LLM engine has used for it."""

    @property
    def active(self) -> bool:
        return self.status in ACTIVE

    def to_dict(self) -> dict[str, object]:
        return {field.name: getattr(self, field.name) for field in fields(Document)}


@dataclass(frozen=True)
class StoredDocument(Document):
    id: str
    job: str | None
    """The job whose results are wanted. Those of any other are dropped."""
    options: str
    """The job's engine options, as JSON."""
    run: str
    source: str | None
    """Where its file was found, if that was in a folder."""
    queued_by: str
    rereading: bool
    """A new reading is to take the place of the last, once it is whole."""


class PassageState(NamedTuple):
    number: int
    status: PassageStatus
    error: str | None
    log: str | None
    """What reflexion found, a line each."""


@dataclass(frozen=True, slots=True, kw_only=True)
class StoredAssertion(Assertion):
    id: str
    document_id: str
    subject_key: str
    object_key: str
    passage: int | None
    page: int | None
    heading: str | None
    locator: str | None
    engine: str
    model: str
    prompt_version: str
    set_aside: SetAside | None
    why: str | None
    """Why it is set aside, in a sentence for the reviewer."""
    created_at: str

    @property
    def pair(self) -> Pair:
        return pair_of(self.subject_key, self.object_key)

    def keyed(self) -> KeyedAssertion:
        return KeyedAssertion._make(_keyed_values(self))

    def as_extracted(self) -> Assertion:
        return Assertion(*_assertion_values(self))


_keyed_values = attrgetter(*KeyedAssertion._fields)
_assertion_values = attrgetter(*(field.name for field in fields(Assertion)))


def assertion_id(document: str, fingerprint: str) -> str:
    """The same after a re-reading or a new version, so that decisions about the assertion still hold.

    A document's ids begin alike, which keeps them together in the index.
    """
    return f"a_{document[2:8]}{digest('a', document, fingerprint, length=16)[2:]}"


def to_store(document: str, gated: Gated, text: DocumentText | None, made_by: Provenance, at: str) -> StoredAssertion:
    """What the gate gave, with its id, its keys and its place in the document."""
    said = gated.assertion
    return StoredAssertion(
        *_assertion_values(said),
        id=assertion_id(document, gated.fingerprint),
        document_id=document,
        subject_key=name_key(said.subject),
        object_key=action_key(said, document, text) if is_duty(said) else name_key(said.object),
        **place_in(text, said),
        engine=made_by.engine,
        model=made_by.model,
        prompt_version=made_by.prompt_version,
        set_aside=gated.set_aside,
        why=gated.why,
        created_at=at,
    )


def place_in(text: DocumentText | None, said: Assertion) -> dict[str, Any]:
    """The fields of a stored assertion that say where its quote is."""
    if not text or said.start is None or said.end is None:
        return dict.fromkeys(("passage", "page", "heading", "locator"))
    return {
        "passage": text.passage_at(said.end - 1),  # A quote that runs from a lead-in belongs to its last item.
        "page": text.page_at(said.start),
        "heading": text.heading_at(said.start),
        "locator": place_of(said, text) if is_duty(said) else text.locator_of(said.start, said.end),
    }
