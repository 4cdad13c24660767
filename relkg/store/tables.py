"""The tables. Times are ISO 8601 strings in UTC. A change here needs a migration."""

from __future__ import annotations

from typing import Any

from sqlalchemy import JSON, BigInteger, Column, ForeignKey, Index, MetaData, String, Table
from sqlalchemy.orm import registry
from sqlmodel import Field, SQLModel

from relkg.domain.states import DocumentStatus, Maturity, PassageStatus, Queue, SetAside
from relkg.store.columns import IDS, QUALIFIERS, one_of

metadata = MetaData()


class Row(SQLModel, registry=registry(metadata=metadata)):
    """Keeps our tables out of the metadata of a program that uses SQLModel too."""


def _owner(*, primary_key: bool = False, index: bool = False) -> Any:
    return Field(foreign_key="documents.id", ondelete="CASCADE", primary_key=primary_key, index=index)


def _json() -> Any:
    return _typed(JSON)


def _typed(kind: Any, *, index: bool = False) -> Any:
    return Field(sa_type=kind, index=index)


# Truth


class StateRow(Row, table=True):
    """One row. Every write transaction updates it first, which makes writers take turns."""

    __tablename__ = "relkg_state"
    id: int = Field(primary_key=True)
    revision: int = Field(sa_type=BigInteger)
    rulings_token: str
    """Changes with the decisions, the acronyms and the settings."""
    config: str
    unweighed: bool
    """A large import or a migration has left relations that are not up to date yet."""
    calls: int = Field(sa_type=BigInteger)
    prompt_tokens: int = Field(sa_type=BigInteger)
    completion_tokens: int = Field(sa_type=BigInteger)
    """These three count what all documents have used, the removed ones too."""


class DocumentRow(Row, table=True):
    __tablename__ = "documents"
    id: str = Field(primary_key=True)
    """It stays when the document is renamed, since decisions hold it."""
    name: str = Field(unique=True)
    source: str | None
    sha256: str | None = Field(index=True)
    status: str = _typed(one_of(DocumentStatus), index=True)
    error: str | None
    job: str | None
    queued_by: str
    rereading: bool
    options: str
    run: str = Field(index=True)
    run_tokens: int = Field(sa_type=BigInteger)
    """What it has spent of its run's token cap."""
    calls: int
    prompt_tokens: int = Field(sa_type=BigInteger)
    completion_tokens: int = Field(sa_type=BigInteger)
    added_at: str
    title: str
    date: str | None
    own_date: str | None
    """What the document itself gives. `date` differs once a user has corrected it."""
    language: str | None
    pages: int
    unread_pages: list[int] = _json()
    left_out: list[str] = _json()
    passages: int
    """This and the counts below are derived."""
    passages_done: int
    assertions: int
    associated: int
    set_aside: int


class DocumentLogRow(Row, table=True):
    """A `DocumentEvent`. It outlives its document."""

    __tablename__ = "document_log"
    id: int = Field(primary_key=True, sa_column_kwargs={"autoincrement": False})
    document_id: str = Field(index=True)
    name_digest: str = Field(index=True)
    action: str
    earlier_name: str
    made_at: str
    made_by: str
    gained: int
    lost: int
    changed: int
    accepted_lost: list[int] = _json()
    to_review: list[int] = _json()


class FileRow(Row, table=True):
    """The bytes that were read, and those of a newer version until it has been."""

    __tablename__ = "files"
    document_id: str = _owner(primary_key=True)
    sha256: str = Field(primary_key=True)
    data: bytes


class TextRow(Row, table=True):
    __tablename__ = "texts"
    document_id: str = _owner(primary_key=True)
    sha256: str
    runs: bytes
    """Hashes of the five-word runs, for telling copies."""
    layout: dict[str, Any] = _json()
    text: str


class PassageRow(Row, table=True):
    __tablename__ = "passages"
    document_id: str = _owner(primary_key=True)
    number: int = Field(primary_key=True)
    status: str = _typed(one_of(PassageStatus))
    error: str | None
    log: str | None


class ReplyRow(Row, table=True):
    __tablename__ = "replies"
    document_id: str = _owner(primary_key=True)
    key: str = Field(primary_key=True)
    content: str


class AssertionRow(Row, table=True):
    __tablename__ = "assertions"
    id: str = Field(primary_key=True)
    document_id: str = _owner(index=True)
    passage: int | None
    pair: str = Field(index=True)
    subject_key: str = Field(index=True)
    object_key: str = Field(index=True)
    subject: str
    relation_type: str
    object: str
    subject_type: str
    object_type: str
    type_confidence: float
    alt_type: str | None
    alt_type_confidence: float | None
    suggested_type: str | None
    likelihood: float | None
    predicate_raw: str
    relation_subtype_raw: str | None
    qualifiers: str | None = _typed(QUALIFIERS)
    is_negated: bool
    is_ending: bool
    is_hedged: bool
    is_conditional: bool
    cross_sentence: bool
    page: int | None
    heading: str | None
    locator: str | None
    start: int | None
    end: int | None
    engine: str
    model: str
    prompt_version: str
    set_aside: str | None = _typed(one_of(SetAside))
    why: str | None
    created_at: str
    evidence: str


class AcronymRow(Row, table=True):
    __tablename__ = "acronyms"
    document_id: str = _owner(primary_key=True)
    acronym_key: str = Field(primary_key=True)
    long_key: str = Field(primary_key=True)


class ProposalRow(Row, table=True):
    __tablename__ = "proposals"
    id: str = Field(primary_key=True)
    assertion_id: str = Field(foreign_key="assertions.id", ondelete="CASCADE", primary_key=True, index=True)
    kind: str
    finding: str
    reason: str
    change: dict[str, str] = _json()
    relation_id: str | None = Field(index=True)


class DecisionRow(Row, table=True):
    __tablename__ = "decisions"
    id: int = Field(primary_key=True, sa_column_kwargs={"autoincrement": False})
    batch: int
    act: str
    reviewer: str
    made_at: str
    note: str
    proposal: str | None


class AuditRow(Row, table=True):
    __tablename__ = "audits"
    id: int = Field(primary_key=True, sa_column_kwargs={"autoincrement": False})
    drawn_at: str
    drawn_by: str
    edges: int
    last_change: int


class AuditItemRow(Row, table=True):
    __tablename__ = "audit_items"
    audit_id: int = Field(foreign_key="audits.id", primary_key=True)
    edge_id: str = Field(primary_key=True)
    place: int
    is_right: bool | None
    judged_by: str | None


class EdgeChangeRow(Row, table=True):
    __tablename__ = "edge_changes"
    id: int = Field(primary_key=True, sa_column_kwargs={"autoincrement": False})
    edge_id: str
    change: str
    """An `EdgeChange`."""
    at: str = Field(index=True)


removed_edges = Table(
    "removed_edges",
    metadata,
    Column("edge_id", String, nullable=False, index=True),
    Column("document_id", String, ForeignKey("documents.id", ondelete="CASCADE"), index=True),
    *(Column(name, String, nullable=False) for name in ("subject", "relation_type", "object")),
)
"""A removed edge's triple, once for each of its documents, and with none if only a reviewer stated it."""


# Derived


class SentenceRow(Row, table=True):
    """An entry of the search index. The migration puts the full-text index `sentence_index` over `terms`."""

    __tablename__ = "sentences"
    id: int = Field(primary_key=True, sa_column_kwargs={"autoincrement": False})
    document_id: str = _owner(index=True)
    start: int
    end: int
    is_heading: bool
    page: int | None
    locator: str | None
    terms: str


class ConceptRow(Row, table=True):
    __tablename__ = "concepts"
    key: str = Field(primary_key=True)
    id: str = Field(index=True)
    name: str
    type: str
    mentions: int
    relations: int = Field(index=True)
    centrality: int
    search: str
    spellings: dict[str, int] = _json()
    types: dict[str, int] = _json()


class _Said(Row):
    """The columns that an edge copies from its relation."""

    scope: str | None
    exceptions: list[str] = _json()
    since: str | None
    until: str | None
    deadline: str | None
    recipient: str | None
    flags: list[str] = _json()
    locators: list[str] = _json()
    confidence_p50: float
    distinct_docs: int
    decided_by: str | None
    decided_at: str | None
    note: str | None
    last_seen: str
    quotes_digest: str | None
    documents: str = _typed(IDS)


class RelationRow(_Said, table=True):
    __tablename__ = "relations"
    __table_args__ = (
        Index("ix_relations_queue", "queue", "priority", "id"),
        Index("ix_relations_maturity", "maturity", "id"),
    )
    id: str = Field(primary_key=True)
    pair: str = Field(index=True)
    subject_key: str = Field(index=True)
    relation_type: str
    object_key: str = Field(index=True)
    maturity: str = _typed(one_of(Maturity))
    queue: str | None = _typed(one_of(Queue))
    answer: str
    negated_ratio: float
    hedged_ratio: float
    conditional_ratio: float
    opposed_ratio: float
    distinct_chunks: int
    independent_sources: int
    decision: int | None
    stated_at: str | None
    worth: float
    priority: float
    """Worth times the centrality of both concepts."""
    reasons: list[str] = _json()
    sources: list[list[str]] = _json()
    mentions: list[list[Any]] = _json()


class CountRow(Row, table=True):
    """How many relations there are of each sort, so that no page has to count them."""

    __tablename__ = "relation_counts"
    queue: str = Field(primary_key=True)
    """Empty for none."""
    maturity: str = Field(primary_key=True)
    relation_type: str = Field(primary_key=True)
    decided: bool = Field(primary_key=True)
    number: int


class EndingRow(Row, table=True):
    __tablename__ = "endings"
    origin: str = Field(primary_key=True)
    """The pair of concepts, or the subject and exclusive type, that it was derived from."""
    id: str = Field(primary_key=True, index=True)
    assertion_id: str = Field(primary_key=True)
    pair: str = Field(index=True)
    relation_id: str
    rank: int
    reason: str


class EdgeRow(_Said, table=True):
    __tablename__ = "edges"
    id: str = Field(primary_key=True)
    subject: str
    relation_type: str
    object: str
    subject_id: str = Field(index=True)
    object_id: str = Field(index=True)
    subject_type: str
    object_type: str


def _table(name: str) -> Table:
    return metadata.tables[name]


state = _table("relkg_state")
documents = _table("documents")
document_log = _table("document_log")
files = _table("files")
texts = _table("texts")
passages = _table("passages")
replies = _table("replies")
assertions = _table("assertions")
acronyms = _table("acronyms")
proposals = _table("proposals")
decisions = _table("decisions")
audits = _table("audits")
audit_items = _table("audit_items")
edge_changes = _table("edge_changes")
sentences = _table("sentences")
concepts = _table("concepts")
relations = _table("relations")
relation_counts = _table("relation_counts")
endings = _table("endings")
edges = _table("edges")
