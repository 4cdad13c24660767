"""Readers that misbehave, in a module that a reading process can import."""

import os
import re
import signal
import threading

from relkg import processes
from relkg.reading import isolated


def hang(name, data):
    threading.Event().wait()


def die(name, data):
    os.kill(os.getpid(), signal.SIGKILL)


def exhaust(name, data):
    raise MemoryError


def work():
    """Be a worker that reads a file with the reader that the file is named after."""
    from relkg import cli
    from relkg.workspace.documents import extraction

    broken = {"hang.txt": (hang, 1), "die.txt": (die,), "exhaust.txt": (exhaust,)}
    extraction.read_in_isolation = lambda name, data: isolated.read_in_isolation(name, data, *broken.get(name, ()))
    cli.main()


def kill_and_spin(parent):
    os.kill(parent, signal.SIGKILL)
    re.match("(a+)+b", "a" * 64)


def orphan_a_reader():
    processes._after = lambda *_: None  # The parent's own watch would end a reader that is slow to start.
    processes.Child().call(kill_and_spin, os.getpid(), limit=0.2)
