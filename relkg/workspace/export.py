"""Writing relations to a file."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from relkg.domain.relation import Relation
from relkg.errors import RelkgError
from relkg.exchange.formats import known_format
from relkg.store.views import Filter
from relkg.workspace import relations
from relkg.workspace.session import Store

VALIDATED = Filter(maturities=("VALIDATED",))


def write(store: Store, format_name: str, out: BinaryIO, where: Filter = VALIDATED) -> int:
    """Gives the number of relations written."""
    written = 0

    def counted() -> Iterator[Relation]:
        nonlocal written
        for relation in relations.stream(store, where):
            written += 1
            yield relation

    known_format(format_name).write(counted(), out)
    return written


@contextmanager
def replacing(store: Store, path: str | Path) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` only once it is whole. "-" is standard output."""
    if str(path) == "-":
        yield sys.stdout.buffer
        return
    target = Path(path).expanduser()
    if str(target.resolve()) == store.database.label:
        raise RelkgError(f"{path} is the workspace's own database; choose another path.")
    try:
        if target.exists() and not target.is_file():  # A device or a pipe cannot be replaced.
            with target.open("wb") as out:
                yield out
            return
        target = target.resolve()
        draft = target.with_name(f".{target.name}.{os.getpid()}.part")
        try:
            with draft.open("wb") as out:
                yield out
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise RelkgError(f"{path} cannot be written ({error.strerror}); choose another path.") from error
