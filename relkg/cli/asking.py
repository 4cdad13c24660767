"""Commands that tell the graph something, and ask it."""

from __future__ import annotations

import sys

import click

from relkg.cli.base import author_options, emit, json_option, relkg, say, show, workspace
from relkg.cli.review import print_relations
from relkg.exchange.palette import ANSWER_LOOKS, STEP_WORDS


@relkg.command()
@click.argument("text")
@click.option(
    "--delete", is_flag=True, help="Delete mode: reject the relation, or remove the concept, that TEXT names."
)
@click.option("--yes", "-y", is_flag=True, help="Apply the plan without asking.")
@author_options
@json_option
def tell(text: str, delete: bool, yes: bool, by: str, note: str, as_json: bool) -> None:
    """Show what a statement would add and end, and apply that once confirmed."""
    opened = workspace(by)
    plan = opened.plan(text, delete=delete)
    for line in (*(f"{STEP_WORDS[step.action]}: {step.sentence}" for step in plan.steps), " ".join(plan.reasoning)):
        (say if as_json else show)(line)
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
    """Answer a question from the graph alone."""
    found = workspace().ask(text)
    if as_json:
        emit(found.to_dict())
        return
    show(f"{ANSWER_LOOKS[found.answer][0]}. {found.sentence}")
    say(f"Read as: {found.read_as}")
    if details:
        print_relations([*found.relations, *found.history], as_json, quotes=5)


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
