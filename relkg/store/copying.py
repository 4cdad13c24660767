"""Copying a workspace whole: into another database, or into a backup file."""

from __future__ import annotations

import os
import shutil
import sqlite3
import tempfile
from collections.abc import Generator, Sequence
from contextlib import closing
from pathlib import Path

from sqlalchemy import Connection, RowMapping, Table, func, select, update

from relkg.errors import RelkgError, StorageError
from relkg.store import dialects, faults, sqlite_file, tables
from relkg.store.database import Database, is_workspace_file
from relkg.store.sql import insert_all

_ROWS_AT_ONCE = 2000
_BULKY = (tables.files, tables.texts)
"""A row of these can take many megabytes."""


def copy(source: Database, location: str) -> dict[str, int]:
    """Copy one moment of every table into an empty database, in one transaction. Gives the tables' row counts."""
    if dialects.url_of(location) == source.url:
        raise RelkgError(f"{source.label} is the workspace's own database; name an empty one to copy it to.")
    source.require_intact()
    counts: dict[str, int] = {}
    with closing(Database(location)) as target, target.write() as db, closing(_rows(source, counts)) as batches:
        if not _is_empty(db):
            raise RelkgError(f"{target.label} already holds a workspace; name an empty database.")
        for table, rows in batches:
            if table is tables.state:
                db.execute(update(table).values(dict(rows[0])))
            else:
                insert_all(db, table, rows)
        for name, arrived in _counts(db).items():
            if arrived != counts[name]:
                raise StorageError(
                    f"{arrived} of the {counts[name]} rows of {name} arrived, so nothing was copied; try again."
                )
        dialects.gather_statistics(db)
    return counts


def _rows(source: Database, counts: dict[str, int]) -> Generator[tuple[Table, Sequence[RowMapping]], None, None]:
    """Owners come before what they own. As a generator it keeps the source's faults apart from the target's."""
    with source.read() as db:
        counts.update(_counts(db))
        for table in tables.metadata.sorted_tables:
            size = 1 if table in _BULKY else _ROWS_AT_ONCE
            with db.execute(select(table).execution_options(yield_per=size)) as result:
                for rows in result.mappings().partitions():
                    yield table, rows


def _counts(db: Connection) -> dict[str, int]:
    return {
        name: db.execute(select(func.count()).select_from(table)).scalar_one()
        for name, table in tables.metadata.tables.items()
    }


def _is_empty(db: Connection) -> bool:
    has_settings = db.scalar(select(tables.state.c.config)) != "{}"
    return not has_settings and not any(count for name, count in _counts(db).items() if name != tables.state.name)


def backup(source: Database, path: str | Path, *, overwrite: bool = False) -> None:
    """Write one moment of the workspace to a SQLite file, which appears only once it is whole."""
    if "://" in str(path) or not dialects.is_file(dialects.url_of(str(path))):
        raise RelkgError("A backup is a file; give a path, or use `relkg copy` for a URL.")
    try:
        target = Path(path).expanduser().resolve()
        _check_free(source, target, overwrite)
        source.require_intact()
        with tempfile.TemporaryDirectory(prefix=".relkg-backup-", dir=target.parent) as folder:
            draft = Path(folder, target.name)
            if source.is_file:
                source.copy_file(draft)
            else:
                copy(source, str(draft))
            with draft.open("rb+") as written:
                os.fsync(written.fileno())
            _check_free(source, target, overwrite)  # Copying may have taken minutes.
            if target.exists():
                shutil.copymode(target, draft)
            draft.replace(target)
    except (OSError, sqlite3.DatabaseError, StorageError) as error:
        if isinstance(error, StorageError) and source.label in str(error):
            raise
        cause = faults.cause_of(error.__cause__ or error)
        raise StorageError(f"{path} cannot be written ({cause}); choose a folder that exists and has space.") from error


def _check_free(source: Database, target: Path, overwrite: bool) -> None:
    if source.is_file and str(target) in (source.label + end for end in ("", *sqlite_file.COMPANIONS)):
        raise RelkgError(f"{target} is the workspace's own database; choose another path.")
    if target.exists() and not target.is_file():
        raise RelkgError(f"{target} is not a file; name the file to write, such as backup.db.")
    if target.exists() and not overwrite:
        raise RelkgError(f"{target} exists; choose another path, or pass --overwrite.")
    if Path(f"{target}-wal").exists():  # SQLite would apply that log to the new file.
        raise RelkgError(f"{target} is open or was not closed, as {target.name}-wal shows; choose another path.")


def refuse_to_replace_workspace(target: Path) -> None:
    """Nothing but a backup may take the place of a workspace, or of a file that belongs to one."""
    for ending in ("", *sqlite_file.COMPANIONS):
        if target.name.endswith(ending) and is_workspace_file(Path(str(target).removesuffix(ending))):
            raise RelkgError(f"{target} is {ending and 'part of '}a workspace or a backup; choose another path.")
