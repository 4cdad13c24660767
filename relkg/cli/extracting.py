"""Commands that run an engine and store nothing."""

from __future__ import annotations

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict
from typing import Any

import click

from relkg.cli.base import emit, fail_with, relkg, say
from relkg.cli.documents import engine_options
from relkg.errors import RelkgError, ServerError


def _extracted(file: str, overrides: dict[str, Any], errors: list[str]) -> Iterator[dict[str, Any]]:
    """Each line's result, in the file's order."""
    from relkg.exchange.lines import TextRecord, read_records
    from relkg.store.sql import batches
    from relkg.workspace import configuring, costs, pipeline
    from relkg.workspace.session import stored_config

    config = stored_config()
    options = configuring.options_for(config, **overrides)
    total = costs.RunningTotal(options.token_cap)
    stopped: list[ServerError] = []

    def result(record: TextRecord) -> dict[str, Any]:
        if stopped:
            raise stopped[0]
        try:
            found = pipeline.extract(record.text, config, options, record.concepts, total)
        except ServerError as error:
            stopped.append(error)
            raise
        except RelkgError as error:
            errors.append(f"{record.id}: {error}")
            return {"id": record.id, "relations": [], "error": str(error)}
        return {"id": record.id, "relations": [{"document": str(record.id), **asdict(each)} for each in found]}

    with ThreadPoolExecutor(options.concurrency if options.engine == "llm" else 1) as pool:
        for lines in batches(read_records(file, TextRecord), 256):
            errors += [line for line in lines if isinstance(line, str)]
            yield from pool.map(result, [line for line in lines if not isinstance(line, str)])
    if total.usage.calls:
        say(f"Used {costs.in_words(total.usage, config)}.")


@relkg.command()
@click.argument("file", metavar="FILE.jsonl")
@engine_options
def extract(file: str, **overrides: Any) -> None:
    """Print what the engine and the gate keep of each {"id", "text"} line. Nothing is stored."""
    errors: list[str] = []
    for result in _extracted(file, overrides, errors):
        emit(result)
    fail_with(errors)
