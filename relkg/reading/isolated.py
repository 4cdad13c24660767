"""Reading in a process of its own, so that a file that hangs or crashes its parser fails alone."""

from __future__ import annotations

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable
from multiprocessing.connection import Connection, wait
from typing import Any

from relkg.domain.text import DocumentText
from relkg.errors import RelkgError
from relkg.reading import read_document

TIME_LIMIT = 900.0

Reader = Callable[[str, bytes], DocumentText]

_context: Any
if "forkserver" in multiprocessing.get_all_start_methods():
    _context = multiprocessing.get_context("forkserver")
    _context.set_forkserver_preload([__name__, "relkg.reading.markdown"])
else:
    _context = multiprocessing.get_context("spawn")


def read_in_isolation(
    name: str, data: bytes, reader: Reader = read_document, limit: float = TIME_LIMIT
) -> DocumentText:
    ours, theirs = _context.Pipe(duplex=False)
    process = _context.Process(target=_read, args=(theirs, reader, name, data), daemon=True)
    process.start()
    theirs.close()
    try:
        if not ours.poll(limit):
            raise RelkgError(f"Reading the file took over {limit:g} seconds; split it, or save it anew.")
        result = ours.recv()
    except (EOFError, OSError) as error:
        raise RelkgError("The file crashed its reader; save it anew or in another format.") from error
    finally:
        ours.close()
        process.kill()
        process.join()
    if isinstance(result, str):
        raise RelkgError(result)
    return result


def _read(pipe: Connection, reader: Reader, name: str, data: bytes) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_end_with_parent, daemon=True).start()
    try:
        pipe.send(reader(name, data))
    except RelkgError as error:
        pipe.send(str(error))
    except Exception as error:
        pipe.send(f"The file crashed its reader ({type(error).__name__}); save it anew or in another format.")


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        wait([parent.sentinel])
        os._exit(1)
