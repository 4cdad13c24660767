"""The tables. Times are ISO 8601 strings in UTC. A change here needs a migration."""

from __future__ import annotations

from typing import Any

from sqlalchemy import JSON, BigInteger, Index, MetaData, Table
from sqlalchemy.orm import registry
from sqlmodel import Field, SQLModel

metadata = MetaData()


class Row(SQLModel, registry=registry(metadata=metadata)):
    """Keeps our tables out of the metadata of a program that uses SQLModel too."""


def _owner(*, primary_key: bool = False, index: bool = False) -> Any:
    return Field(foreign_key="documents.id", ondelete="CASCADE", primary_key=primary_key, index=index)


def _json() -> Any:
    return Field(sa_type=JSON)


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
    """A large import has stored assertions whose relations are not up to date yet."""


class DocumentRow(Row, table=True):
    __tablename__ = "documents"
    id: str = Field(primary_key=True)
    name: str = Field(unique=True)
    sha256: str | None = Field(index=True)
    """Of the newest bytes. None for a source known only from imports."""
    status: str = Field(index=True)
    error: str | None
    job: str | None
    """The job whose results are wanted. Those of any other are dropped."""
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
    passages: int
    """This and the counts below are derived."""
    passages_done: int
    assertions: int
    associated: int
    set_aside: int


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
    status: str
    """pending, done or failed."""
    error: str | None
    log: str | None
    """What reflexion found, a line each."""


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
    context_hint: str | None
    is_negated: bool
    is_hedged: bool
    is_conditional: bool
    cross_sentence: bool
    page: int | None
    heading: str | None
    start: int | None
    end: int | None
    engine: str
    model: str
    prompt_version: str
    set_aside: str | None
    created_at: str
    evidence: str


class AcronymRow(Row, table=True):
    __tablename__ = "acronyms"
    document_id: str = _owner(primary_key=True)
    acronym_key: str = Field(primary_key=True)
    long_key: str = Field(primary_key=True)


class ProposalRow(Row, table=True):
    """A proposal about a concept has a row for each assertion that it questions."""

    __tablename__ = "proposals"
    id: str = Field(primary_key=True)
    assertion_id: str = Field(foreign_key="assertions.id", ondelete="CASCADE", primary_key=True, index=True)
    kind: str
    finding: str
    reason: str
    change: dict[str, str] = _json()
    relation_id: str | None = Field(index=True)
    """Derived: the relation that it bears on while it is open, else None."""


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
    """added or removed."""
    at: str = Field(index=True)


# Derived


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


class RelationRow(Row, table=True):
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
    maturity: str
    queue: str | None
    answer: str
    confidence_p50: float
    negated_ratio: float
    hedged_ratio: float
    conditional_ratio: float
    opposed_ratio: float
    distinct_docs: int
    distinct_chunks: int
    independent_sources: int
    scope: str | None
    decision: int | None
    decided_by: str | None
    decided_at: str | None
    stated_at: str | None
    last_seen: str
    worth: float
    priority: float
    """Worth times the centrality of both concepts."""
    flags: list[str] = _json()
    reasons: list[str] = _json()
    sources: list[list[str]] = _json()
    mentions: list[list[Any]] = _json()
    documents: str


class CountRow(Row, table=True):
    """How many relations there are of each sort, so that no page has to count them."""

    __tablename__ = "relation_counts"
    queue: str = Field(primary_key=True)
    """Empty for none."""
    maturity: str = Field(primary_key=True)
    relation_type: str = Field(primary_key=True)
    decided: bool = Field(primary_key=True)
    number: int


class RetractionRow(Row, table=True):
    """An open proposal to end a relation."""

    __tablename__ = "retractions"
    origin: str = Field(primary_key=True)
    """The pair of concepts, or the subject and exclusive type, that it was derived from."""
    id: str = Field(primary_key=True, index=True)
    relation_id: str
    assertion_id: str
    reason: str


class EdgeRow(Row, table=True):
    __tablename__ = "edges"
    id: str = Field(primary_key=True)
    subject: str
    relation_type: str
    object: str
    subject_id: str = Field(index=True)
    object_id: str = Field(index=True)
    scope: str | None
    confidence_p50: float
    distinct_docs: int
    last_seen: str


def _table(name: str) -> Table:
    return metadata.tables[name]


state = _table("relkg_state")
documents = _table("documents")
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
concepts = _table("concepts")
relations = _table("relations")
relation_counts = _table("relation_counts")
retractions = _table("retractions")
edges = _table("edges")
