"""Commands for reviewing."""

from __future__ import annotations

from collections.abc import Iterable

import click

from relkg.cli.base import author, author_options, emit, json_option, relkg, say, show, store, workspace
from relkg.domain.relation import Evidence, Relation
from relkg.domain.text import gist

_QUEUES = ("conflicting", "ambiguous", "quarantine", "conditional", "candidates", "proposals", "merges")
_ACTIONS = ("accept", "reject", "deny", "end", "reverse", "retype", "dismiss")


def _cited(item: Evidence) -> str:
    return f"“{' '.join(gist(item.evidence).split())}” ({item.citation})"


def print_relations(found: Iterable[Relation], as_json: bool, *, quotes: int = 0) -> None:
    for relation in found:
        if as_json:
            emit(relation.to_dict())
            continue
        triple = " ".join(f"{relation.subject} {relation.relation_type} {relation.object}".split())
        show(f"{relation.id}  {relation.maturity:17} {triple}")
        if quotes:
            show(f"    {'; '.join(relation.reasons)}")
            denials = [item for item in relation.evidence if item.is_negated]
            affirmations = [item for item in relation.evidence if not item.is_negated]
            for sign, items in (("+", affirmations), ("-", denials + relation.opposing)):
                for item in items[:quotes]:
                    show(f"    {sign} {_cited(item)}")


@relkg.command()
@click.argument("name", type=click.Choice(_QUEUES, case_sensitive=False))
@click.option("--limit", type=click.IntRange(0), help="Print at most this many.")
@json_option
def queue(name: str, limit: int | None, as_json: bool) -> None:
    """List a review queue, with the items most worth deciding first."""
    from relkg.workspace.review.merges import Merge

    items = workspace().queue(name, limit)
    for item in items:
        if as_json:
            emit(item.to_dict())
        elif isinstance(item, Relation):
            print_relations([item], as_json, quotes=2)
        elif isinstance(item, Merge):
            show(f"{item.id}  {item.concept.name} → {item.into.name}\n    {item.reason}")
            for sentence in item.would_validate:
                show(f"    would validate: {sentence}")
        else:
            show(f"{item.id}  {item.kind:18} {item.before} → {item.after or 'removed'}")
            show(f"    {item.reason}\n    {item.effect}")
            for quote in item.evidence[:2]:
                show(f"    {_cited(quote)}")
    if not items:
        say(f"The {name} queue is empty.")


@relkg.command()
@click.argument("id")
@click.argument("action", type=click.Choice(_ACTIONS, case_sensitive=False))
@click.argument("relation_type", required=False, metavar="[TYPE]")
@click.option("--scope", help="Accept it only within this scope.")
@author_options
def decide(id: str, action: str, relation_type: str | None, scope: str | None, by: str, note: str) -> None:
    """Decide an item of a queue. Several ids, joined by commas, are decided and undone as one."""
    from relkg.workspace.graph import relations
    from relkg.workspace.review import queues, verdicts

    if (action == "retype") != (relation_type is not None) and action != "reverse":
        raise click.UsageError("Give a TYPE after retype, and only there.")
    if scope and action not in ("accept", "retype", "reverse"):
        raise click.UsageError("A --scope goes only with accept, retype or reverse.")
    opened = store()
    before = relations.get(opened, id)
    choices = [verdicts.Choice(each.strip(), action, relation_type, scope=scope) for each in id.split(",")]
    batch = queues.decide(opened, choices, author(by, note))
    earlier = (
        f" It takes the place of {before.decided_by}'s ({before.maturity})." if before and before.decided_by else ""
    )
    say(f"Saved as decision {batch}.{earlier}")


@relkg.command()
@author_options
def undo(by: str, note: str) -> None:
    """Take back the last decision that still stands."""
    from relkg.workspace.review import decisions

    undone = decisions.undo(store(), author(by, note))
    say(f"Took back decision {undone[0].batch} ({undone[0].act.action}, by {undone[0].reviewer}).")


@relkg.command()
@click.argument("name")
@click.argument("into")
@author_options
def merge(name: str, into: str, by: str, note: str) -> None:
    """Merge the concept NAME into the concept INTO."""
    workspace(by).merge(name, into, note=note)
    say(f"Merged {name} into {into}.")


@relkg.command()
@json_option
def history(as_json: bool) -> None:
    """List the decisions, newest first."""
    from relkg.workspace.review import history

    for line in history.lines(store()):
        if as_json:
            emit(vars(line))
        else:
            remarks = "".join(f" ({remark})" for remark in (line.note, line.status) if remark not in ("", "standing"))
            show(f"{line.number:5}  {line.made_at}  {line.reviewer}  {line.action}: {line.what}{remarks}")
