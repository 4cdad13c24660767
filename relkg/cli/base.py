"""What all commands share."""

from __future__ import annotations

import os
import re
import sys
import tempfile
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any

import click

from relkg.errors import RelkgError
from relkg.exchange.jsonl import line
from relkg.settings import default_database, default_reviewer
from relkg.workspace.engines import ENGINES

if TYPE_CHECKING:
    from relkg.workspace.facade import Workspace
    from relkg.workspace.review.decisions import Author
    from relkg.workspace.session import Store

_NEEDING_A_WORKSPACE = ("backup", "copy", "export", "mcp", "cancel", "date", "decide", "merge", "remove", "undo")
"""Where there is none, these commands are refused."""
_REPORTING = ("ask", "consolidate", "documents", "duties", "history", "queue", "relations", "retry", "search", "stats")
"""These say that there is none, and then answer as an empty one would."""


def _setting(flag: str, variable: str, **more: Any) -> click.Option:
    """An option that stands for an environment variable, which the app and the worker then inherit."""

    def export(_context: click.Context, _option: click.Parameter, value: str | None) -> None:
        if value:
            os.environ[variable] = value

    return click.Option([flag], callback=export, expose_value=False, **more)


def _settings() -> list[click.Parameter]:
    return [
        _setting("--db", "RELKG_DB", metavar="FILE|URL", help="SQLite file or PostgreSQL URL (RELKG_DB)."),
        _setting(
            "--engine",
            "RELKG_ENGINE",
            type=click.Choice(list(ENGINES)),
            help="The engine that reads documents (RELKG_ENGINE).",
        ),
    ]


class _Command(click.Command):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.params += _settings()


@click.group(invoke_without_command=True, params=_settings(), context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="relkg")
@click.pass_context
def relkg(context: click.Context) -> None:
    """Turn documents into a knowledge graph that people can trust. With no command, start the app."""
    if context.invoked_subcommand is None:
        context.invoke(relkg.commands["serve"])


relkg.command_class = _Command

json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON Lines.")


def author_options(command: Callable[..., None]) -> Callable[..., None]:
    by = click.option("--by", default=default_reviewer, help="The reviewer's name (RELKG_REVIEWER, or your login).")
    return by(click.option("--note", default="", help="Why, for the history.")(command))


def author(by: str, note: str) -> Author:
    from relkg.workspace.review.decisions import Author

    return Author(by, note)


def _location(*, is_needed: bool = False) -> str:
    """A mistyped --db must not start an empty workspace, whose export or backup could replace a good file."""
    from relkg.workspace import storage

    context, location = click.get_current_context(), default_database()
    may_create = context.command.name not in (*_NEEDING_A_WORKSPACE, *_REPORTING) and not context.params.get("dry_run")
    if may_create or storage.exists(location):
        return location
    missing = f"There is no workspace at {storage.label(location)}; name it with RELKG_DB or --db."
    if is_needed or context.command.name in _NEEDING_A_WORKSPACE:
        raise RelkgError(missing)
    say(missing)
    return os.path.join(context.with_resource(tempfile.TemporaryDirectory()), "empty.db")


def store(*, is_needed: bool = False) -> Store:
    from relkg.workspace.opening import open_store

    opened = open_store(_location(is_needed=is_needed))
    click.get_current_context().call_on_close(opened.database.close)
    return opened


def workspace(reviewer: str | None = None) -> Workspace:
    from relkg.workspace.facade import Workspace

    return click.get_current_context().with_resource(Workspace(_location(), reviewer=reviewer))


def _printable(text: str) -> str:
    """Control characters in a document must not drive the terminal."""
    return re.sub(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]", " ", text)


def say(message: str) -> None:
    click.echo(_printable(message), err=True)


def show(text: str) -> None:
    click.echo(_printable(text))


def emit(record: Any) -> None:
    sys.stdout.write(line(record) + "\n")


def fail_with(errors: Iterable[str]) -> None:
    """Print the errors, if there are any, and exit with 1."""
    sentences = list(errors)
    for sentence in sentences:
        say(sentence)
    if sentences:
        sys.exit(1)
