"""The register of duties."""

from __future__ import annotations

from typing import Any

import click

from relkg.cli.base import emit, json_option, relkg, say, show, store
from relkg.domain.text import plural


@relkg.command()
@click.option("--party", "parties", multiple=True, metavar="NAME", help="Only this party's duties. Repeatable.")
@click.option("--document", "documents", multiple=True, metavar="NAME", help="Only this document's. Repeatable.")
@click.option("--type", "types", multiple=True, metavar="TYPE", help="MUST, MUST_NOT, MAY, PROHIBITS or NEED_NOT.")
@click.option("--with-deadline", is_flag=True, help="Only duties that have a deadline.")
@click.option("--deadline", default="", metavar="WORDS", help="Only deadlines with these words, such as '72 hours'.")
@click.option("--words", default="", help="Only rows with all these words; 'or' gives a choice.")
@click.option("--unreviewed", is_flag=True, help="Include the duties that nobody has reviewed, marked.")
@click.option("-o", "--output", metavar="PATH", help="Write an .xlsx or a .csv file.")
@click.option(
    "--format", "name", type=click.Choice(["xlsx", "csv"], case_sensitive=False), help="Default: by the suffix."
)
@json_option
def duties(output: str | None, name: str | None, as_json: bool, **filters: Any) -> None:
    """List who must, must not or may do what, with the citations."""
    from relkg.domain.duties.register import ACCEPTED, Selection
    from relkg.workspace.querying import register

    if as_json and (output or name):
        raise click.UsageError("--json prints to the standard output; leave out -o and --format.")
    if name == "xlsx" and not output:
        raise click.UsageError("A workbook is not text for a terminal; name a file with -o.")
    opened = store(is_needed=bool(output))
    found = register.select(opened, Selection(**filters))
    if output or name:
        register.to_file(opened, found, output or "-", name)
    for entry in () if output or name else found.entries:
        if as_json:
            emit(entry.cells())
            continue
        mark = "" if entry.verdict == ACCEPTED else f"  [{entry.verdict}]"
        show(f"{entry.citation}{mark}\n  {entry.party} {entry.type} {entry.action}")
        for label in ("deadline", "condition", "exception"):
            for line in getattr(entry, label).splitlines():
                show(f"  {label}: {line}")
    waiting = "of them unreviewed" if found.selection.unreviewed else "more unreviewed, which --unreviewed includes"
    say(f"{plural(len(found.entries), 'row')}" + (f"; {found.unreviewed:,} {waiting}." if found.unreviewed else "."))
