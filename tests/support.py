"""What tests of several folders share."""

import hashlib
import io
import json
import sys
import time
from contextlib import redirect_stderr, redirect_stdout
from typing import NamedTuple
from unittest import mock

from sqlalchemy import select

from relkg import cli
from relkg.domain.config import EngineOptions
from relkg.domain.filters import Filter
from relkg.domain.names import document_id
from relkg.domain.verdicts import Choice
from relkg.errors import RelkgError
from relkg.exchange.formats import FORMATS
from relkg.exchange.lines import AssertionRecord
from relkg.reading import read_document
from relkg.settings import now
from relkg.store import documents, tables
from relkg.workspace.documents import extraction, imports, library
from relkg.workspace.graph import consolidate, relations
from relkg.workspace.querying import export
from relkg.workspace.review import decisions, verdicts
from relkg.workspace.session import Tx

ANA, BEN = decisions.Author("Ana"), decisions.Author("Ben")
RELKG = [sys.executable, "-m", "relkg"]


def record(document, subject="Zeta", relation_type="REQUIRES", object="Alpha", **more):
    """An assertion record. Its quote is unlike any other document's, unless one is given."""
    triple = {"subject": subject, "relation_type": relation_type, "object": object}
    filler = hashlib.sha256(repr((document, triple, more)).encode()).hexdigest()
    evidence = f"{subject}, says {filler}, {relation_type.lower().replace('_', ' ')} {object}."
    return {"document": document, **triple, "type_confidence": 0.9, "evidence": evidence, **more}


def load(store, *records):
    return imports.import_records(store, [AssertionRecord(**each) for each in records])


def write_lines(path, records):
    path.write_text("".join(json.dumps(each) + "\n" for each in records), encoding="utf-8")
    return path


def enqueue(store, name, content):
    return library.add(store, name, content.encode() if isinstance(content, str) else content, EngineOptions())


def job_of(store, name):
    """The arguments that the steps of the document's job take."""
    with store.read() as tx:
        found = documents.named(tx.db, name)
    return store, found.id, found.job


def work(store):
    """Run the steps of every queued job in this process, which spares the start of a worker."""
    for waiting in library.listed(store, active=True):
        job = job_of(store, waiting.name)
        if job[2] is None:  # It was stopped with the rest of its run.
            continue
        try:
            extraction.read(*job)
            extraction.extract(*job)
        except RelkgError as error:
            extraction.fail(*job, str(error))


def ingest(store, name, content):
    added = enqueue(store, name, content)
    work(store)
    return document(store, added.name)


def store_text(store, name, text):
    """Store a text as ingesting does, which spares the extraction."""
    with store.write() as tx:
        if not documents.get(tx.db, document_id(name)):
            documents.create(tx.db, {document_id(name): name}, now())
        documents.save_text(tx.db, document_id(name), "", read_document(name, text.encode()))


def document(store, name):
    (found,) = library.named(store, [name])
    return found


def graph(store):
    """Every relation, by "subject TYPE object"."""
    return {f"{r.subject} {r.relation_type} {r.object}": r for r in relations.stream(store, Filter())}


def maturities(store):
    return {name: relation.maturity for name, relation in graph(store).items()}


def only(store):
    (relation,) = graph(store).values()
    return relation


def decide(store, name, action, relation_type=None, by=ANA, **more):
    return verdicts.decide(store, [Choice(graph(store)[name].id, action, relation_type, **more)], by)


def act(store, *acts, by=ANA):
    with store.write() as tx:
        return decisions.record(tx, acts, by)


def _derived(db):
    chosen = (tables.relations, tables.concepts, tables.edges)
    endings = {row[:3]: dict(row._mapping) for row in db.execute(select(tables.endings))}
    return {"endings": endings} | {
        t.name: {row["id"]: dict(row) for row in db.execute(select(t)).mappings()} for t in chosen
    }


def derived_rows(store):
    with store.read() as tx:
        return _derived(tx.db)


def rebuilt_rows(store):
    """The derived rows as a rebuild would leave them. Nothing is changed."""
    with store.rehearse() as tx:
        tx = Tx(tx.db, None)  # The store's rulings were brought up to date step by step; these are folded afresh.
        consolidate.rebuild(tx)
        return _derived(tx.db)


class Result(NamedTuple):
    code: int
    out: str
    err: str

    @property
    def records(self):
        return [json.loads(line) for line in self.out.splitlines()]


def run(*arguments):
    """Call the command line in this process."""
    out, err, code = io.TextIOWrapper(io.BytesIO(), "utf-8"), io.StringIO(), 0
    with mock.patch.object(sys, "argv", ["relkg", *map(str, arguments)]), redirect_stdout(out), redirect_stderr(err):
        try:
            cli.main()
        except SystemExit as stop:
            code = stop.code
    out.flush()
    return Result(code, out.buffer.getvalue().decode(), err.getvalue())


class Follower:
    """A program downstream, which keeps a copy of the edges and is only ever told the changes."""

    def __init__(self, store, **filters):
        self._store, self._filters, self._since, self.edges = store, filters, "1970-01-01", {}

    def _exported(self, **more):
        out = io.BytesIO()
        export.write(self._store, FORMATS["jsonl"], out, export.Selection(**self._filters, **more))
        return [json.loads(line) for line in out.getvalue().splitlines()]

    def catch_up(self):
        """Apply the changes, check the copy against a full export, and give the changes by "subject TYPE object"."""
        told, since, self._since = {}, self._since, export.next_since(self._store)
        for edge in self._exported(since=since):
            change, _ = edge.pop("change"), edge.pop("changed_at")
            told[" ".join(edge.get(name, "?") for name in ("subject", "relation_type", "object"))] = change
            self.edges.pop(edge["id"], None)
            if change != "removed":
                self.edges[edge["id"]] = edge
        assert self.edges == {edge["id"]: edge for edge in self._exported()}
        return told


def wait_for(condition, seconds=120):
    """The condition's first true value. The limit only keeps a broken test from hanging."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "the condition never held"
        time.sleep(0.02)
    return value
