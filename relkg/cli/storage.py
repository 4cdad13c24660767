"""Commands that copy the whole workspace."""

from __future__ import annotations

import click

from relkg.cli.base import relkg, say, store
from relkg.settings import default_database


@relkg.command()
@click.argument("path")
@click.option("--overwrite", is_flag=True, help="Replace the file if it exists.")
def backup(path: str, overwrite: bool) -> None:
    """Save the workspace as one SQLite file. The app may keep running."""
    from relkg.workspace import storage

    storage.backup(store(), path, overwrite=overwrite)
    say(f"Saved {storage.label(default_database())} as {path}.")


@relkg.command()
@click.argument("url")
def copy(url: str) -> None:
    """Copy the workspace into an empty database: a PostgreSQL URL, or a SQLite file."""
    from relkg.workspace import storage

    held = "{documents} documents, {assertions} assertions and {decisions} decisions"
    say(f"Copied {held.format_map(storage.copy(store(), url))} to {storage.label(url)}; set RELKG_DB to work there.")
