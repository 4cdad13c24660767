"""Commands that copy the whole workspace."""

from __future__ import annotations

from typing import TYPE_CHECKING

import click

from relkg.cli.base import relkg, say, store
from relkg.errors import RelkgError
from relkg.settings import default_database

if TYPE_CHECKING:
    from relkg.store.database import Database


def _source() -> Database:
    """A mistyped path would give a new, empty workspace, and its copy could replace a good backup."""
    from relkg.store import dialects

    url = dialects.url_of(default_database())
    if dialects.is_missing(url):
        raise RelkgError(f"There is no workspace at {url.database}; name it with RELKG_DB or --db.")
    return store().database


@relkg.command()
@click.argument("path")
@click.option("--overwrite", is_flag=True, help="Replace the file if it exists.")
def backup(path: str, overwrite: bool) -> None:
    """Save the workspace as one SQLite file. The app may keep running."""
    from relkg.store import copying

    database = _source()
    copying.backup(database, path, overwrite=overwrite)
    say(f"Saved {database.label} as {path}.")


@relkg.command()
@click.argument("url")
def copy(url: str) -> None:
    """Copy the workspace into an empty database: a PostgreSQL URL, or a SQLite file."""
    from relkg.store import copying, dialects, faults

    counts = copying.copy(_source(), url)
    held = "{documents} documents, {assertions} assertions and {decisions} decisions".format_map(counts)
    say(f"Copied {held} to {faults.label(dialects.url_of(url))}; set RELKG_DB to work there.")
