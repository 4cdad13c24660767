"""Commands for reviewing."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import click

from relkg.cli.base import author, author_options, emit, json_option, relkg, say, show, store, workspace
from relkg.domain.relation import Evidence, Relation
from relkg.domain.states import Queue
from relkg.domain.text import gist

_QUEUES = (*map(str, Queue), "proposals", "merges")
_ACTIONS = ("accept", "reject", "deny", "end", "reverse", "retype", "dismiss")


def _cited(item: Evidence) -> str:
    return f"“{' '.join(gist(item.evidence).split())}” ({item.citation})"


def print_relations(found: Iterable[Relation], as_json: bool, *, quotes: int = 0) -> None:
    for relation in found:
        if as_json:
            emit(relation.to_dict())
            continue
        triple = " ".join(
            f"{relation.subject} {relation.relation_type} {relation.object}{relation.qualification}".split()
        )
        show(f"{relation.id}  {relation.maturity:17} {triple}")
        if quotes:
            show(f"    {'; '.join(relation.reasons)}")
            sides = {"+": relation.supporting, "-": relation.against, "except": relation.excepting}
            for sign, items in (sides | {"was": relation.superseded}).items():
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
            for sentence in item.clashes:
                show(f"    verdicts would clash: {sentence}")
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
@click.option("--scope", help="Accept it within this scope, in place of the one that its quotes share.")
@click.option("--except", "exceptions", multiple=True, help="An exception, in place of those quoted. Repeatable.")
@click.option("--overrule", is_flag=True, help="Replace another person's verdict.")
@author_options
def decide(
    id: str,
    action: str,
    relation_type: str | None,
    scope: str | None,
    exceptions: tuple[str, ...],
    overrule: bool,
    by: str,
    note: str,
) -> None:
    """Decide an item of a queue. Several ids, joined by commas, are decided and undone as one."""
    from relkg.domain.verdicts import Choice, consequences
    from relkg.workspace.graph import relations
    from relkg.workspace.review import queues

    if (action == "retype") != (relation_type is not None) and action != "reverse":
        raise click.UsageError("Give a TYPE after retype, and only there.")
    if (scope or exceptions) and action not in ("accept", "retype", "reverse"):
        raise click.UsageError("--scope and --except go only with accept, retype or reverse.")
    opened, ids = store(), [each.strip() for each in id.split(",")]
    before = relations.by_id(opened, ids)
    details: dict[str, Any] = {"scope": scope, "exceptions": exceptions or None, "overrule": overrule}
    batch = queues.decide(opened, [Choice(each, action, relation_type, **details) for each in ids], author(by, note))
    told = (sentence for relation in before for sentence in consequences(relation, action, opened.config().types))
    say(" ".join((f"Saved as decision {batch}.", *told)))


@relkg.command()
@author_options
def undo(by: str, note: str) -> None:
    """Take back the last decision that still stands."""
    from relkg.workspace.review import decisions, history

    opened = store()
    undone = decisions.undo(opened, author(by, note))
    say(f"Took back decision {undone[0].batch}, by {undone[0].reviewer} ({history.in_words(opened, undone)}).")


@relkg.command()
@author_options
def redo(by: str, note: str) -> None:
    """Bring back the decision that you took back last."""
    from relkg.workspace.review import decisions, history

    opened = store()
    redone = decisions.redo(opened, author(by, note))
    say(f"Brought back decision {redone[0].batch}, by {redone[0].reviewer} ({history.in_words(opened, redone)}).")


@relkg.command()
@click.argument("name")
@click.argument("into")
@author_options
def merge(name: str, into: str, by: str, note: str) -> None:
    """Merge the concept NAME into the concept INTO."""
    from relkg.workspace.review import curation, merges

    opened = store()
    clashes = merges.clashes_of(opened, name, into)
    curation.merge(opened, name, into, author(by, note))
    say(f"Merged {name} into {into}.")
    for sentence in clashes:
        say(f"{sentence}; that relation is now in the conflicting queue.")


@relkg.command()
@json_option
def history(as_json: bool) -> None:
    """List the decisions, and the documents replaced, renamed or removed, newest first."""
    from relkg.workspace.review import history

    for line in history.lines(store()):
        if as_json:
            emit(vars(line))
        else:
            remarks = "".join(f" ({remark})" for remark in (line.note, line.status) if remark not in ("", "standing"))
            remarks += f"  {line.relation_id}" if line.relation_id else ""
            show(f"{line.number or '':5}  {line.made_at}  {line.reviewer}  {line.action}: {line.what}{remarks}")
