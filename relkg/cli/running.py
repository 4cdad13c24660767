"""Commands that start processes."""

from __future__ import annotations

import contextlib
import os
import signal
import sys
import threading

import click

from relkg.cli.base import relkg, say, store


@relkg.command()
@click.option("--port", type=click.IntRange(1, 65535), help="Default: 8501, or the next free one.")
@click.option("--host", default="127.0.0.1", show_default=True)
@click.option("--no-browser", is_flag=True, help="Do not open a browser.")
def serve(port: int | None, host: str, no_browser: bool) -> None:
    """Start the app and its worker."""
    from relkg.ui.server import run

    run(host, port, open_browser=not no_browser)


@relkg.command()
@click.option("--until-input-closes", is_flag=True, hidden=True)
def worker(until_input_closes: bool) -> None:
    """Run one more worker, here or on another machine."""
    from relkg.workspace import library, parallel

    def end_with_input() -> None:
        while os.read(sys.stdin.fileno(), 1):
            pass
        signal.raise_signal(signal.SIGTERM)

    signal.signal(signal.SIGTERM, signal.default_int_handler)
    opened = store()
    parallel.warm_up(library.embedded_workload(opened))
    with contextlib.suppress(KeyboardInterrupt):
        if until_input_closes:
            threading.Thread(target=end_with_input, daemon=True).start()
        else:
            say(f"Working for {opened.database.label}. Stop with Ctrl+C.")
        from relkg.jobs.worker import run

        run(opened)
    os._exit(0)  # Do not wait for running jobs: they are durable, and the next worker goes on with them.


@relkg.command("fetch-model")
def fetch_model() -> None:
    """Download the embedded engine's model into RELKG_MODELS, to work offline later."""
    from relkg.engines.embedded.model import ensure_model

    ensure_model()
