"""Commands that tell the graph something, and ask it."""

from __future__ import annotations

import sys

import click

from relkg.cli.base import author_options, emit, json_option, relkg, say, show, store, workspace
from relkg.cli.review import print_relations
from relkg.errors import RelkgError
from relkg.exchange.palette import STEP_WORDS


@relkg.command()
@click.argument("text")
@click.option(
    "--delete", is_flag=True, help="Delete mode: reject the relation, or remove the concept, that TEXT names."
)
@click.option("--yes", "-y", is_flag=True, help="Apply the plan without asking.")
@click.option("--overrule", is_flag=True, help="With --yes, also replace another person's verdict.")
@author_options
@json_option
def tell(text: str, delete: bool, yes: bool, overrule: bool, by: str, note: str, as_json: bool) -> None:
    """Show what a statement would add and end, and apply that once confirmed."""
    opened = workspace(by)
    plan = opened.plan(text, delete=delete)
    write = say if as_json else show
    for step in plan.steps:
        write(f"{STEP_WORDS[step.action]}: {step.sentence}")
        for verdict in step.verdicts_of_others(by):
            write(f"    {verdict.sentence}")
    write(" ".join(plan.reasoning))
    replaced = [each for step in plan.steps for each in step.verdicts_of_others(by) if each.is_replaced]
    if yes and replaced and not overrule:
        raise RelkgError(f"The plan replaces {replaced[0].reviewer}'s verdict; give --overrule, or leave out --yes.")
    if plan.steps and not yes:
        click.echo("Apply this plan? [y/N] ", nl=False, err=True)
        yes = sys.stdin.readline().strip().lower() in ("y", "yes")
    if applied := bool(plan.steps and yes):
        opened.apply(plan, note=note)
    say("Applied; `relkg undo` takes it back." if applied else "Nothing has changed.")
    if as_json:
        emit(plan.to_dict() | {"applied": applied})


@relkg.command()
@click.argument("text")
@click.option("--details", is_flag=True, help="Print the relations and their quotes too.")
@json_option
def ask(text: str, details: bool, as_json: bool) -> None:
    """Answer a question from the graph. Where that cannot, show what it holds and what the documents say."""
    found = workspace().ask(text)
    if as_json:
        emit(found.to_dict())
        return
    show(found.headline)
    if found.understood:
        say(f"Read as: {found.read_as}")
    elif found.did_you_mean:
        say(f"Did you mean {' or '.join(found.did_you_mean)}?")
    is_open = not found.understood or found.answer == "NO_EVIDENCE"
    if details or is_open or found.paths:
        quotes = 5 if details else 1 if found.paths else 0
        print_relations([*found.relations, *found.history, *found.related], as_json, quotes=quotes)
    if details or is_open:
        for excerpt in found.passages:
            show(f"\n{excerpt.citation}\n{excerpt.sentence}")


@relkg.command()
@click.argument("text")
@click.option("--limit", type=click.IntRange(1, 100), default=10, show_default=True, help="Print at most this many.")
@json_option
def search(text: str, limit: int, as_json: bool) -> None:
    """Find the places in the documents that best match a question, or any other words."""
    found = workspace().search(text, limit)
    for excerpt in found:
        if as_json:
            emit(vars(excerpt))
        else:
            show(f"{excerpt.citation}\n{excerpt.text}\n")
    if not found:
        say("No sentence matches; try other words.")


@relkg.command()
def mcp() -> None:
    """Serve the graph and the search to an AI assistant, read-only, on standard input and output."""
    from relkg.mcp_server import make_server

    make_server(store()).run()
