"""Commands for a workspace's settings."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import click

from relkg.cli.base import emit, json_option, relkg, say, show, store
from relkg.errors import RelkgError

_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


@relkg.command()
@click.argument("assignments", nargs=-1, metavar="[NAME=VALUE]...")
@click.option("--types", type=_FILE, help="A TOML file with the workspace's own types.")
@click.option("--glossary", type=_FILE, help="A CSV or XLSX file with the columns name, aliases and type.")
@json_option
def settings(assignments: tuple[str, ...], types: Path | None, glossary: Path | None, as_json: bool) -> None:
    """Print the workspace's settings, or change them."""
    from relkg.exchange.glossary import read_glossary
    from relkg.reading.decoding import decode
    from relkg.workspace import configuring

    opened = store()
    config = opened.config()
    changes: dict[str, Any] = {"options": {}, "thresholds": {}}
    for assignment in assignments:
        name, equals, value = assignment.partition("=")
        if not equals:
            raise click.UsageError(f"Write NAME=VALUE, not '{assignment}'.")
        if name not in config.flat():
            raise RelkgError(f"There is no setting '{name}'; `relkg settings` lists them.")
        group = next((changes[g] for g in ("options", "thresholds") if hasattr(getattr(config, g), name)), changes)
        group[name] = [part for part in value.split(",") if part] if isinstance(config.flat()[name], tuple) else value
    if types:
        changes["custom_types"] = decode(types.read_bytes())
    if glossary:
        schema = config.model_copy(update={"custom_types": changes.get("custom_types", config.custom_types)}).types
        changes["glossary"] = read_glossary(glossary.name, glossary.read_bytes(), schema)
    if assignments or types or glossary:
        config = configuring.change(opened, **changes)
        say(f"Saved. There are {len(config.types.relations)} relation types and {len(config.glossary)} glossary terms.")
    elif as_json:
        emit(config.flat())
    else:
        for name, setting in config.flat().items():
            show(f"{name}={','.join(setting) if isinstance(setting, tuple) else setting}")


@relkg.command()
@click.option("--forget", is_flag=True, help="Drop the examples instead.")
def learn(forget: bool) -> None:
    """Take a few decisions as examples for the LLM engine, and print them. They go to its server in every call."""
    from relkg.workspace.review import teaching

    opened = store()
    if forget:
        teaching.forget(opened)
        say("No examples are sent any more.")
        return
    say(teaching.learn(opened))
    for lesson in opened.config().lessons:
        show(lesson.in_words())
        show(f"  “{lesson.sentence}”")
