"""Keeping what is slow to read for as long as it stays true."""

from __future__ import annotations

import threading
from collections.abc import Callable, Hashable
from typing import Any, TypeVar

from relkg.store import log
from relkg.workspace.session import Tx

T = TypeVar("T")

_MOST = 16
_kept: dict[Hashable, tuple[Hashable, Any]] = {}
_lock = threading.Lock()


def remembered(tx: Tx, name: Hashable, read: Callable[[], T], version: Hashable = None) -> T:
    """What `read` gives. It is called again when `version` changes, or without one, after any write."""
    key, version = (tx.db.engine.url, name), version or (tx.snapshot.token, log.revision(tx.db))
    known = _kept.get(key)
    value = known[1] if known and known[0] == version else read()
    with _lock:
        _kept.pop(key, None)
        _kept[key] = version, value
        if len(_kept) > _MOST:
            del _kept[next(iter(_kept))]
    return value
