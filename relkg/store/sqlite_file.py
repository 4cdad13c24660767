"""Looking after a SQLite file: who may read it, whether it is whole, and erasing what was deleted from it."""

from __future__ import annotations

import os
import sqlite3
from contextlib import closing, suppress
from pathlib import Path

from relkg.errors import StorageError

WAIT_SECONDS = 300
COMPANIONS = ("-wal", "-shm", "-jobs", "-erasing")
"""The endings of the files that lie beside a workspace."""
_READER_SECONDS = 3


def create_private(path: Path) -> None:
    """SQLite would let everyone read a new file. Its log and its index take the mode of the file."""
    with suppress(FileExistsError):
        path.touch(0o600, exist_ok=False)


def is_read_only(path: Path) -> bool:
    """A file without write bits counts as such for root too, whom the system would not stop."""
    return os.path.isfile(path) and not (
        path.stat().st_mode & 0o222 and os.access(path, os.W_OK) and os.access(path.parent, os.W_OK)
    )


def open_to_read(path: Path) -> sqlite3.Connection:
    """Leaves nothing beside the file. One that has no log is open nowhere else, and so needs no locks."""
    access = "mode=ro" if Path(f"{path}-wal").exists() else "mode=ro&immutable=1"
    return sqlite3.connect(f"{path.as_uri()}?{access}", timeout=WAIT_SECONDS, uri=True, check_same_thread=False)


def execute(path: Path, statement: str, wait: float = WAIT_SECONDS) -> tuple[object, ...]:
    """Runs a statement that no transaction may hold, and gives its first row."""
    with closing(sqlite3.connect(path, timeout=wait, isolation_level=None)) as connection:
        return connection.execute(statement).fetchone() or ()


def erase_deleted(path: Path) -> bool:
    """Rewrites the file and empties its log. Gives False if a reader still holds the old pages.

    A page that was split keeps copies of its rows in its unused space, which secure_delete does not reach. The
    full-text index only marks a term as deleted, until it is merged.
    """
    try:
        execute(path, "INSERT INTO sentence_index (sentence_index) VALUES ('optimize')")
        execute(path, "VACUUM")
        if _empty_log(path, _READER_SECONDS):
            return True
        _erasure_mark(path).touch()
    except (sqlite3.DatabaseError, OSError) as error:
        raise StorageError(
            f"It is removed, but traces may remain in {path} ({error}); run VACUUM on that file to erase them."
        ) from error
    return False


def is_erasing(path: Path) -> bool:
    return _erasure_mark(path).exists()


def finish_erasing(path: Path) -> None:
    """Completes an erasure that a reader held up, in whichever process. It waits for nobody."""
    with suppress(sqlite3.DatabaseError, OSError):  # The mark stays, for the next try.
        if is_erasing(path) and _empty_log(path, 0):
            _erasure_mark(path).unlink()


def _erasure_mark(path: Path) -> Path:
    return Path(f"{path}-erasing")


def _empty_log(path: Path, wait: float) -> bool:
    is_busy, *_ = execute(path, "PRAGMA wal_checkpoint(TRUNCATE)", wait)
    return not is_busy
