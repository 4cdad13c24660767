"""Readers that misbehave, in a module that a reading process can import."""

import os
import signal
import threading


def hang(name, data):
    threading.Event().wait()


def die(name, data):
    os.kill(os.getpid(), signal.SIGKILL)


def exhaust(name, data):
    raise MemoryError
