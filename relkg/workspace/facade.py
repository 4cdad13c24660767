"""The public API."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from relkg.domain.answers import Answer
from relkg.domain.config import EngineOptions
from relkg.domain.filters import Filter
from relkg.domain.records import Assertion
from relkg.domain.relation import Relation
from relkg.domain.search.excerpts import Excerpt
from relkg.domain.stored import Document
from relkg.domain.verdicts import Choice
from relkg.exchange import cells
from relkg.exchange.lines import opened
from relkg.settings import default_database, default_reviewer
from relkg.store import copying
from relkg.workspace import configuring
from relkg.workspace.documents import arrivals, imports, ingest, library, pipeline, planning, syncing
from relkg.workspace.graph import consolidate, relations
from relkg.workspace.opening import open_store
from relkg.workspace.querying import asking, export, searching
from relkg.workspace.review import curation, decisions, queues, telling

if TYPE_CHECKING:
    import pandas as pd


class Workspace:
    """One knowledge graph. Every failure is a `RelkgError`.

    `db` is a SQLite file or a PostgreSQL URL, `engine` is "embedded" or "llm", and `reviewer` is the name on
    decisions. They default to RELKG_DB, RELKG_ENGINE and RELKG_REVIEWER.
    """

    def __init__(self, db: str | Path | None = None, *, engine: str | None = None, reviewer: str | None = None) -> None:
        self._store = open_store(str(db or default_database()))
        self._engine = engine
        self._reviewer = reviewer or default_reviewer()

    def close(self) -> None:
        self._store.database.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def ingest(self, *paths: str | Path, replace: bool = False) -> ingest.IngestReport:
        """Read files and folders, and wait until that is done. A bad file fails alone.

        A file from another place that shares only its name with a document is kept beside it, unless `replace` is set.
        """
        plan = planning.plan(self._store, arrivals.at(paths), replace=replace or None)
        return ingest.carry_out(self._store, plan, self._options(), self._reviewer)

    def sync(
        self, folder: str | Path, *, dry_run: bool = False, yes: bool = False, replace: bool = False
    ) -> syncing.SyncReport:
        """Make the documents from a folder match it, and wait. Deleting more than a fifth of them needs `yes`."""
        plan = planning.plan(self._store, arrivals.in_folder(folder), replace=replace or None)
        if dry_run:
            return syncing.preview(plan, planning.risk(self._store, plan))
        return syncing.sync(self._store, plan, self._options(), self._reviewer, confirmed=yes)

    def documents(self) -> list[Document]:
        return library.listed(self._store)

    def remove(self, name: str) -> bool:
        """Erase a document and all that was read from it. Gives False while a reader keeps its text in the file."""
        return library.remove(self._store, name, by=self._reviewer).is_erased

    def extract(self, text: str, concepts: Sequence[str] | None = None) -> list[Assertion]:
        """What ingesting this text would keep. Nothing is stored."""
        return pipeline.extract(text, self._store.config(), self._options(), concepts)

    def import_file(self, path: str | Path) -> imports.ImportReport:
        """Add assertion records, a JSON Lines export, or a CSV or XLSX file of triples, through the gate."""
        with opened(path) as stream:
            return imports.import_stream(self._store, Path(path).name, stream)

    def relations(self, maturity: str | None = None) -> Iterator[Relation]:
        maturities = (relations.known_maturity(maturity),) if maturity else ()
        return relations.stream(self._store, Filter(maturities=maturities))

    def dataframe(self, maturity: str | None = None) -> pd.DataFrame:
        """The relations, a row each, with their quotes in one column."""
        import pandas as pd

        return pd.DataFrame(map(cells.flat, self.relations(maturity)), columns=list(cells.COLUMNS))

    def queue(self, name: str, limit: int | None = None) -> Sequence[queues.Item]:
        """A review queue, with the items most worth deciding first."""
        return queues.items(self._store, name, Filter(), limit)

    def decide(
        self,
        id: str,
        action: str,
        relation_type: str | None = None,
        *,
        scope: str | None = None,
        exceptions: Sequence[str] | None = None,
        note: str = "",
        overrule: bool = False,
    ) -> None:
        """Accept, reject, deny, end, reverse or retype a relation; accept or dismiss a proposal or a merge.

        Accepting keeps the relation's scope and exceptions unless others are given, and on a denial it overrules the
        denial. Replacing another person's verdict needs `overrule`.
        """
        edited = None if exceptions is None else (exceptions,) if isinstance(exceptions, str) else tuple(exceptions)
        choice = Choice(id, action, relation_type, scope=scope, exceptions=edited, overrule=overrule)
        queues.decide(self._store, [choice], decisions.Author(self._reviewer, note))

    def merge(self, name: str, into: str, *, note: str = "") -> None:
        """Make one concept of two. It keeps the name of the second."""
        curation.merge(self._store, name, into, decisions.Author(self._reviewer, note))

    def plan(self, statement: str, *, delete: bool = False) -> telling.Plan:
        """What a typed statement would add and end. Nothing changes until the plan is applied."""
        return telling.plan(self._store, statement, self._options(), delete=delete)

    def apply(self, plan: telling.Plan, *, note: str = "") -> None:
        """Apply a plan as one decision."""
        telling.apply(self._store, plan, decisions.Author(self._reviewer, note))

    def ask(self, question: str) -> Answer:
        """Answer a question from the graph, with the passages that match it."""
        return asking.ask(self._store, question, self._options())

    def search(self, text: str, limit: int = searching.USUAL) -> list[Excerpt]:
        """The sentences of the documents that best match a question or other words, each with its neighbours."""
        return searching.search(self._store, text, limit)

    def undo(self) -> None:
        """Take back the last decision that still stands."""
        decisions.undo(self._store, decisions.Author(self._reviewer))

    def redo(self) -> None:
        """Bring back the decision that this reviewer took back last."""
        decisions.redo(self._store, decisions.Author(self._reviewer))

    def export(
        self,
        path: str | Path,
        format: str | None = None,
        *,
        types: Sequence[str] = (),
        concept: str | None = None,
        concept_types: Sequence[str] = (),
        documents: Sequence[str] = (),
        min_sources: int = 0,
        all: bool = False,
        since: str | None = None,
    ) -> int:
        """Write the validated edges, `all` relations, or what happened to the edges `since` a date.

        Gives their number. Without a format, the path's suffix chooses one.
        """
        selection = export.Selection(types, concept, concept_types, documents, min_sources, all, since)
        return export.to_file(self._store, path, format, selection).total()

    def backup(self, path: str | Path, *, overwrite: bool = False) -> None:
        """Save one moment of the workspace as a SQLite file. Others may go on working."""
        copying.backup(self._store.database, path, overwrite=overwrite)

    def consolidate(self, *, dry_run: bool = False, edges: bool = True) -> dict[str, int]:
        """Rebuild relations and edges from the assertions and decisions. Gives the counts by maturity."""
        with self._store.rehearse() if dry_run else self._store.write() as tx:
            return consolidate.rebuild(tx, with_edges=edges)

    def stats(self) -> dict[str, Any]:
        return relations.stats(self._store)

    def _options(self) -> EngineOptions:
        return configuring.options_for(self._store.config(), engine=self._engine)
