"""The export command."""

from __future__ import annotations

import sys
from typing import Any

import click

from relkg.cli.base import relkg, say, store
from relkg.domain.text import plural
from relkg.exchange.formats import FORMATS, format_for


@relkg.command()
@click.option(
    "--format",
    "name",
    type=click.Choice(list(FORMATS), case_sensitive=False),
    help="Default: by the suffix, or else jsonl.",
)
@click.option("-o", "--output", default="-", metavar="PATH", help="Default: standard output.")
@click.option("--type", "types", multiple=True, metavar="TYPE", help="Only this relation type. Repeatable.")
@click.option("--concept", metavar="NAME", help="Only the edges of this concept.")
@click.option(
    "--concept-type", "concept_types", multiple=True, metavar="TYPE", help="Both ends have such a type. Repeatable."
)
@click.option("--document", "documents", multiple=True, metavar="NAME", help="Quoted from this document. Repeatable.")
@click.option("--min-sources", type=click.IntRange(0, 10**9), default=0, metavar="N", help="Least independent sources.")
@click.option("--all", is_flag=True, help="Every relation, with its maturity.")
@click.option("--since", metavar="DATE", help="What happened to the edges since this date or time (ISO 8601, UTC).")
def export(name: str | None, output: str, **options: Any) -> None:
    """Write the validated edges, with their evidence."""
    from relkg.workspace.graph.relations import waiting
    from relkg.workspace.querying.export import Selection, in_words, next_since, to_file

    chosen, selection = format_for(output, name), Selection(**options)
    if chosen.binary and output == "-" and sys.stdout.isatty():
        raise click.UsageError(f"{chosen.label} is not text for a terminal; name a file with -o.")
    opened = store()
    resume = next_since(opened)
    counts = to_file(opened, output, chosen.name, selection)
    if selection.since is None:
        written = plural(counts.total(), "relation" if selection.all else "edge")
    else:
        written = f"the changes ({in_words(counts)})"
    say(f"Exported {written} as {chosen.label}; {plural(waiting(opened), 'relation')} still in review.")
    if not selection.all:
        say(f"To get what happens from here on, export with --since {resume}.")
