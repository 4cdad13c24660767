"""The workspace as a whole: whether it is there, its copies, and the erasure of what was removed."""

from __future__ import annotations

from relkg.store import copying, database, dialects, faults
from relkg.workspace.session import Store

STILL_ERASING = (
    "The removed text is still in the database file, because something is reading it;"
    " relkg erases it once that reader has finished."
)


def exists(location: str) -> bool:
    """Whether opening this database would find something, and not start an empty workspace."""
    return database.has_tables(location)


def label(location: str) -> str:
    """The location as it may be shown, without its password."""
    return faults.label(dialects.url_of(location))


def is_erasing(store: Store) -> bool:
    """Whether the file still holds the text of a removed document."""
    return store.database.is_erasing()


def backup(store: Store, path: str, *, overwrite: bool) -> None:
    copying.backup(store.database, path, overwrite=overwrite)


def copy(store: Store, location: str) -> dict[str, int]:
    """Copy the workspace into an empty database. Gives the tables' row counts."""
    return copying.copy(store.database, location)
