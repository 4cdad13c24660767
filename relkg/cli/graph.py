"""Commands that read or rebuild the graph."""

from __future__ import annotations

import click

from relkg.cli.base import emit, json_option, relkg, show, workspace
from relkg.cli.review import print_relations
from relkg.domain.states import Maturity


@relkg.command()
@click.option("--maturity", type=click.Choice(list(map(str, Maturity)), case_sensitive=False))
@json_option
def relations(maturity: str | None, as_json: bool) -> None:
    """List the relations."""
    print_relations(workspace().relations(maturity), as_json)


@relkg.command()
@click.option("--dry-run", is_flag=True, help="Count, but change nothing.")
@click.option("--no-edges", is_flag=True, help="Leave the edges table as it is.")
@json_option
def consolidate(dry_run: bool, no_edges: bool, as_json: bool) -> None:
    """Rebuild relations and edges from the assertions and decisions."""
    counts = dict.fromkeys(map(str, Maturity), 0) | workspace().consolidate(dry_run=dry_run, edges=not no_edges)
    if as_json:
        emit(counts)
    else:
        show("\n".join(f"{maturity:18} {count}" for maturity, count in counts.items()))


@relkg.command()
@json_option
def stats(as_json: bool) -> None:
    """Print counts, and the shares of typed, ASSOCIATED_WITH and set-aside assertions."""
    found = workspace().stats()
    if as_json:
        emit(found)
        return
    for name, value in found.items():
        if isinstance(value, dict):
            show("\n".join([name, *(f"  {part:21} {count}" for part, count in value.items())]))
        else:
            show(f"{name:23} {value:.1%}" if isinstance(value, float) else f"{name:23} {value}")
