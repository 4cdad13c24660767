"""Reading in another process, so that a file that hangs or crashes its parser fails alone.

`multiprocessing` would import the caller's main script again, which in the app is a page.
"""

from __future__ import annotations

import os
import pickle
import queue
import signal
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import BinaryIO

from relkg.domain.text import DocumentText
from relkg.errors import RelkgError
from relkg.reading import read_document
from relkg.settings import python_command

TIME_LIMIT = 900.0
_REUSE_UNDER = 2**20
"""After a larger file, the process is ended, to give its memory back."""

Reader = Callable[[str, bytes], DocumentText]

_places = threading.Semaphore(3)
_idle: list[subprocess.Popen[bytes]] = []


def read_in_isolation(
    name: str, data: bytes, reader: Reader = read_document, limit: float = TIME_LIMIT
) -> DocumentText:
    with _places:
        return _read(_take(), name, data, reader, limit)


def _read(process: subprocess.Popen[bytes], name: str, data: bytes, reader: Reader, limit: float) -> DocumentText:
    assert process.stdin and process.stdout
    watchdog = threading.Timer(limit, process.kill)
    watchdog.daemon = True
    watchdog.start()
    reusable = False
    try:
        pickle.dump((reader, name, data), process.stdin)
        process.stdin.flush()
        result = pickle.load(process.stdout)
        reusable = len(data) < _REUSE_UNDER
    except (EOFError, OSError, pickle.UnpicklingError) as error:
        watchdog.join(0.1)
        if not watchdog.is_alive():
            raise RelkgError(f"Reading the file took over {limit:g} seconds; split it, or save it anew.") from error
        raise RelkgError("The file crashed its reader; save it anew or in another format.") from error
    finally:
        watchdog.cancel()
        if reusable:
            _idle.append(process)
        else:
            with suppress(OSError), process:
                process.kill()
    if isinstance(result, str):
        raise RelkgError(result)
    return result


def _take() -> subprocess.Popen[bytes]:
    with suppress(IndexError):
        while (process := _idle.pop()).poll() is not None:
            pass
        return process
    command, env = python_command(__name__)
    return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=env)


def _serve() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # What a parser prints must not mix with the replies.
    requests: queue.SimpleQueue[tuple[Reader, str, bytes]] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=(sys.stdin.buffer, requests), daemon=True).start()
    while True:
        reader, name, data = requests.get()
        result: DocumentText | str
        try:
            result = reader(name, data)
        except RelkgError as error:
            result = str(error)
        except Exception as error:
            result = f"The file crashed its reader ({type(error).__name__}); save it anew or in another format."
        pickle.dump(result, replies)
        replies.flush()


def _listen(pipe: BinaryIO, requests: queue.SimpleQueue) -> None:
    """When the parent is gone its pipe closes, and this process ends, even in the middle of a file."""
    try:
        while True:
            requests.put(pickle.load(pipe))
    finally:
        os._exit(0)


if __name__ == "__main__":
    _serve()
