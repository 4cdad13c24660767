"""Opening a workspace, and finishing what a migration or a killed import has left to do."""

from __future__ import annotations

from contextlib import closing

from relkg import fault_log
from relkg.domain.config import Config
from relkg.domain.text import DocumentText
from relkg.domain.titles import aliases_in
from relkg.settings import default_database
from relkg.store import assertions, dialects, documents, log
from relkg.workspace.graph import consolidate
from relkg.workspace.session import Store, Tx

IMPORT_LOCK = "import"
"""An import holds it while its relations are not up to date."""


def open_store(location: str) -> Store:
    store = Store(location)
    fault_log.keep_beside(store.database.label if store.database.is_file else None)
    finish_interrupted(store)
    return store


def stored_config() -> Config:
    """The default workspace's settings, without creating it if there is none."""
    if dialects.is_missing(dialects.url_of(default_database())):
        return Config()
    store = open_store(default_database())
    with closing(store.database):
        return store.config()


def finish_interrupted(store: Store) -> None:
    if not _is_due(store):
        return
    database = store.database
    turn = (
        database.scratch_copy_writable()
        if database.is_read_only
        else dialects.holding(database.url, IMPORT_LOCK, wait=False)
    )
    with turn as may_write:
        if may_write:
            weigh_if_due(store)


def weigh_if_due(store: Store) -> None:
    """The caller holds `IMPORT_LOCK`."""
    if _is_due(store):
        with store.write() as tx:
            _find_locators(tx)
            _find_aliases(tx)
            consolidate.rebuild(tx)


def _is_due(store: Store) -> bool:
    with store.database.read() as db:
        return log.is_unweighed(db)


def _find_locators(tx: Tx) -> None:
    """Quotes that were stored without a locator get one from the stored text."""
    for document in assertions.documents_lacking_locators(tx.db):
        if text := documents.text(tx.db, document):
            quoted = [each for each in assertions.of_document(tx.db, document) if each.start is not None]
            assertions.set_locators(
                tx.db, {each.id: text.locator_of(each.start or 0, each.end or 0) for each in quoted}
            )


def _find_aliases(tx: Tx) -> None:
    """Find the acronyms and titles again: in a document's text or, where an import gave none, in its quotes."""
    for document in documents.listed(tx.db):
        if text := documents.text(tx.db, document.id):
            found = aliases_in(text)
        elif log.has_acronyms(tx.db, document.id):
            quotes = "\n".join(each.evidence for each in assertions.keyed_in(tx.db, [document.id]))
            found = aliases_in(DocumentText(quotes, (), ()))
        else:
            continue
        log.drop_acronyms(tx.db, document.id)
        log.add_acronyms(tx.db, [(document.id, *keys) for keys in found])
