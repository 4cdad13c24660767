"""Commands that start processes."""

from __future__ import annotations

import os
import signal
import sys
import threading
import time
import traceback

import click

from relkg import fault_log
from relkg.cli.base import relkg, say, store
from relkg.workspace.engines import fetch_models


@relkg.command()
@click.option("--port", type=click.IntRange(1, 65535), help="Default: 8501, or the next free one.")
@click.option("--host", default="127.0.0.1", show_default=True)
@click.option("--public-url", help="The address that people type, behind a proxy. Default: RELKG_PUBLIC_URL.")
@click.option("--no-browser", is_flag=True, help="Do not open a browser.")
def serve(port: int | None, host: str, public_url: str | None, no_browser: bool) -> None:
    """Start the app and its worker."""
    from relkg.ui.server import run

    run(host, port, public_url or os.environ.get("RELKG_PUBLIC_URL"), open_browser=not no_browser)


@relkg.command()
@click.option("--until-input-closes", is_flag=True, hidden=True)
def worker(until_input_closes: bool) -> None:
    """Run one more worker, here or on another machine."""
    starter = _pipe_to_starter() if until_input_closes else None
    code = 1
    try:
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        if starter is not None:
            threading.Thread(target=_end_with_input, daemon=True).start()
        _work(announce=starter is None)
    except KeyboardInterrupt:
        code = 0
    except Exception as error:
        sentence = fault_log.sentence_for(error, "The worker")
        if os.environ.get("RELKG_DEBUG"):
            traceback.print_exc()
        if starter is None:
            say(sentence)
        else:
            os.write(starter, sentence.encode(errors="replace"))
    finally:
        os._exit(code)  # Do not wait for running jobs: they are durable, and the next worker goes on with them.


def _work(*, announce: bool) -> None:
    from relkg.workspace.documents import library, pipeline

    opened = store()
    pipeline.warm_up(library.processes_wanted(opened))
    if announce:
        say(f"Working for {opened.database.label}. Stop with Ctrl+C.")
    from relkg.jobs.worker import run

    run(opened)


def _pipe_to_starter() -> int:
    """Standard output, kept for the sentence with which the worker gives up. What libraries print is dropped."""
    pipe = os.dup(1)
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    return pipe


def _end_with_input() -> None:
    while os.read(sys.stdin.fileno(), 1):
        pass
    signal.raise_signal(signal.SIGTERM)
    time.sleep(2)
    os._exit(0)  # The main thread hears no signal while it waits for a lock.


@relkg.command("fetch-model")
def fetch_model() -> None:
    """Download the embedded engine's model into RELKG_MODELS, to work offline later."""
    fetch_models()
