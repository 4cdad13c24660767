"""Commands that copy the whole workspace."""

from __future__ import annotations

import click

from relkg.cli.base import relkg, say, store


@relkg.command()
@click.argument("path")
@click.option("--overwrite", is_flag=True, help="Replace the file if it exists.")
def backup(path: str, overwrite: bool) -> None:
    """Save the workspace as one SQLite file. The app may keep running."""
    from relkg.store import copying

    database = store().database
    copying.backup(database, path, overwrite=overwrite)
    say(f"Saved {database.label} as {path}.")


@relkg.command()
@click.argument("url")
def copy(url: str) -> None:
    """Copy the workspace into an empty database: a PostgreSQL URL, or a SQLite file."""
    from relkg.store import copying, dialects, faults

    counts = copying.copy(store().database, url)
    held = "{documents} documents, {assertions} assertions and {decisions} decisions".format_map(counts)
    say(f"Copied {held} to {faults.label(dialects.url_of(url))}; set RELKG_DB to work there.")
