"""Commands that run an engine and store nothing."""

from __future__ import annotations

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

import click

from relkg.cli.base import emit, fail_with, json_option, relkg, say, show
from relkg.cli.documents import engine_options
from relkg.domain.batching import batches
from relkg.errors import RelkgError, ServerError
from relkg.exchange.lines import LabelledRecord, TextRecord, read_records
from relkg.workspace.engines import kind_of

R = TypeVar("R", bound=TextRecord)


def _extracted(
    file: str, model: type[R], overrides: dict[str, Any], errors: list[str]
) -> Iterator[tuple[R, dict[str, Any]]]:
    """Each line's record and result, in the file's order."""
    from relkg.workspace import configuring
    from relkg.workspace.documents import costs, pipeline
    from relkg.workspace.opening import stored_config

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
        return {"id": record.id, "relations": [{"document": str(record.id), **each.to_dict()} for each in found]}

    with ThreadPoolExecutor(options.concurrency if kind_of(options).uses_a_server else 1) as pool:
        for lines in batches(read_records(file, model), 256):
            errors += [line for line in lines if isinstance(line, str)]
            records = [line for line in lines if not isinstance(line, str)]
            yield from zip(records, pool.map(result, records), strict=True)
    if total.usage.calls:
        say(f"Used {costs.in_words(total.usage, config)}.")


@relkg.command()
@click.argument("file", metavar="FILE.jsonl")
@engine_options
def extract(file: str, **overrides: Any) -> None:
    """Print what the engine and the gate keep of each {"id", "text"} line. Nothing is stored."""
    errors: list[str] = []
    for _, result in _extracted(file, TextRecord, overrides, errors):
        emit(result)
    fail_with(errors)


@relkg.command("eval")
@click.argument("file", metavar="FILE.jsonl")
@engine_options
@json_option
def evaluate(file: str, as_json: bool, **overrides: Any) -> None:
    """Print the engine's precision, recall and F1 on labelled sentences, by type and flag."""
    from relkg.domain import scoring

    errors: list[str] = []
    results = _extracted(file, LabelledRecord, overrides, errors)
    scores = scoring.evaluate((found["relations"], record.model_dump()["relations"]) for record, found in results)
    if not scores["all"].labelled:
        fail_with([*errors[:3], f"{file} has no labelled relation; give each line a list of 'relations'."])
    if not as_json:
        show(f"{'':16} precision  recall    F1   right  predicted  labelled")
    for name, score in scores.items():
        row = "{precision:9.2f} {recall:7.2f} {f1:5.2f} {right:7} {predicted:10} {labelled:9}".format(**score.figures())
        emit({"name": name, **score.figures()}) if as_json else show(f"{name:16} {row}")
    fail_with(errors)
