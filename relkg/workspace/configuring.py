"""A workspace's settings."""

from __future__ import annotations

import os
import uuid
from typing import Any

from pydantic import ValidationError

from relkg.domain.config import Config, EngineOptions
from relkg.domain.text import plural
from relkg.engines import kind_of
from relkg.engines.llm import keys
from relkg.errors import RelkgError
from relkg.store import log, views
from relkg.workspace.graph import consolidate
from relkg.workspace.session import Store

VARIABLES = {"engine": "RELKG_ENGINE", "base_url": "OPENAI_BASE_URL", "model": "RELKG_MODEL"}
_RULES = {"thresholds", "custom_types", "glossary"}


def from_environment() -> dict[str, str]:
    return {name: value for name, variable in VARIABLES.items() if (value := os.environ.get(variable, "").strip())}


def options_for(config: Config, **overrides: Any) -> EngineOptions:
    """The workspace's options, overridden by the environment and then by the caller, for one run."""
    given = {name: value for name, value in overrides.items() if value is not None}
    values = config.options.model_dump() | from_environment() | given | {"run": uuid.uuid4().hex}
    options = _validated(config, {"options": values}).options
    if options.glossary_only and not config.glossary:
        raise RelkgError("Glossary-only mode has no glossary; upload one in Settings, or switch the mode off.")
    if not kind_of(options).uses_a_server:
        return options.model_copy(update={"base_url": "", "model": ""})
    if not options.model:
        raise RelkgError("The LLM engine has no model; set RELKG_MODEL, or name one in Settings.")
    return options.model_copy(update={"base_url": keys.address(options.base_url)})


def _validated(config: Config, changes: dict[str, Any]) -> Config:
    values = config.model_dump() | changes
    for group in ("options", "thresholds"):
        values[group] = getattr(config, group).model_dump() | changes.get(group, {})
    try:
        return Config.model_validate(values)
    except ValidationError as error:
        first = error.errors()[0]
        name = ".".join(str(part) for part in first["loc"] if part != "options")
        raise RelkgError(f"The setting '{name}' is wrong ({first['msg'].lower()}); correct it.") from error


def change(store: Store, **changes: Any) -> Config:
    """Change some settings. `options` and `thresholds` are dictionaries of those that change within them."""
    with store.write() as tx:
        old, new = tx.config, _validated(tx.config, changes)
        kind_of(new.options)
        if new.options.base_url:
            keys.address(new.options.base_url)
        if lost := views.count_by(tx.db, "relation_type").keys() - new.types.relations.keys():
            raise RelkgError(f"The type {min(lost)} is in use; keep it, or first retype its relations.")
        _ = new.extracted_types  # Own types must also load without the people pack.
        log.save_config(tx.db, new)
        if new.model_dump(include=_RULES) != old.model_dump(include=_RULES):
            consolidate.rebuild(tx)
        tx.reload()
    return new


def what_leaves(options: EngineOptions, config: Config) -> str:
    if not kind_of(options).uses_a_server:
        return f"Nothing leaves this machine: the {options.engine} engine runs here."
    url = keys.address(options.base_url)
    local = keys.is_loopback(url)
    decisions = "Files and decisions are not sent."
    if config.lessons:
        examples = plural(len(config.lessons), "example")
        decisions = f"Every call also holds {examples} from your decisions, with the sentences. Files are not sent."
    return (
        f"Sent to {url}{', on this machine' * local}: the text and headings of every passage, the glossary terms"
        " that occur in it, your types, and typed statements with the relations that they concern."
        f" {decisions}"
    )


def test_connection(options: EngineOptions, key: str | None = None) -> str:
    """Ask the model one small question, as extraction would. Gives a sentence on how that went."""
    from relkg.engines.llm import connection

    return connection.test_connection(options, key)


def list_models(base_url: str, key: str | None = None) -> list[str]:
    """The names of the models that a server offers."""
    from relkg.engines.llm import connection

    return connection.list_models(base_url, key)
