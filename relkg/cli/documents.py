"""Commands that bring assertions in."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from typing import TYPE_CHECKING

import click

from relkg.cli.base import emit, fail_with, json_option, relkg, say, show, store, workspace
from relkg.errors import RelkgError

if TYPE_CHECKING:
    from relkg.workspace.ingest import IngestReport, Progress
    from relkg.workspace.library import Document


@contextmanager
def _progress_bar() -> Iterator[Progress]:
    from tqdm import tqdm

    shape = "{l_bar}{bar}| {n_fmt}/{total_fmt} passages [{elapsed}]"
    with tqdm(bar_format=shape, total=0, leave=False, mininterval=0.2 if sys.stderr.isatty() else 5) as bar:

        def progress(documents: list[Document]) -> None:
            bar.total = sum(max(each.passages, each.active) for each in documents)
            finished = sum(not each.active for each in documents)
            bar.set_description(f"{finished}/{len(documents)} documents", refresh=False)
            bar.miniters = 0
            bar.update(sum(each.passages_done for each in documents) - bar.n)

        yield progress


def _conclude(report: IngestReport) -> None:
    for note in report.notes:
        say(note)
    done = sum(document.status == "done" for document in report.documents)
    kept = sum(document.assertions for document in report.documents)
    if report.documents:
        say(f"Read {done} of {len(report.documents)} documents, with {kept} assertions.")
    fail_with(report.errors)


@relkg.command()
@click.argument("paths", nargs=-1, required=True, metavar="PATH...")
def ingest(paths: tuple[str, ...]) -> None:
    """Read files or folders, and wait. Run again, it finishes what was left."""
    from relkg.workspace import ingest, pipeline

    opened = store()
    with _progress_bar() as progress:
        report = ingest.ingest(opened, paths, pipeline.options_for(opened.config()), progress)
    _conclude(report)


@relkg.command()
@click.argument("names", nargs=-1, required=True, metavar="NAME...")
@click.option("--all", "everything", is_flag=True, help="Read every passage again, with the engine now set.")
def retry(names: tuple[str, ...], everything: bool) -> None:
    """Read the unfinished passages of stored documents, and wait."""
    from relkg.workspace import ingest, library, pipeline

    opened = store()
    for name in names:
        library.retry(opened, name, pipeline.options_for(opened.config()), everything=everything)
    with _progress_bar() as progress:
        report = ingest.finish(opened, set(names), progress)
    _conclude(report)


@relkg.command()
@click.argument("name")
def cancel(name: str) -> None:
    """Stop reading a document. Finished passages stay."""
    from relkg.workspace import library

    library.cancel(store(), name)


@relkg.command()
@json_option
def documents(as_json: bool) -> None:
    """List the documents."""
    found = workspace().documents()
    for document in found:
        if as_json:
            emit(asdict(document))
        else:
            counts = f"{document.passages:5} passages {document.assertions:6} assertions"
            show(f"{document.status:8} {counts}  {document.name}")
            if document.error:
                show(f"         {document.error}")
    if not found:
        say("There are no documents; add some with `relkg ingest PATH`.")


@relkg.command()
@click.argument("name")
def remove(name: str) -> None:
    """Erase a document and all that was read from it."""
    workspace().remove(name)
    say(f"Removed {name}.")


@relkg.command()
@click.argument("file", metavar="FILE.jsonl")
def extract(file: str) -> None:
    """Print what the engine and the gate keep of each {"id", "text"} line. Nothing is stored."""
    from relkg.exchange.lines import TextRecord, read_records
    from relkg.workspace import pipeline
    from relkg.workspace.session import stored_config

    config, errors = stored_config(), []
    options = pipeline.options_for(config)
    for record in read_records(file, TextRecord):
        if isinstance(record, str):
            errors.append(record)
            continue
        try:
            found = pipeline.extract(record.text, config, options, record.concepts)
            emit(
                {
                    "id": record.id,
                    "relations": [{"document": str(record.id), **asdict(each)} for each in found],
                }
            )
        except RelkgError as error:
            emit({"id": record.id, "relations": [], "error": str(error)})
            errors.append(f"{record.id}: {error}")
    fail_with(errors)


@relkg.command("import")
@click.argument("file", metavar="FILE.jsonl")
def import_(file: str) -> None:
    """Add assertion records from another extractor, through the gate."""
    report = workspace().import_file(file)
    say(f"Kept {report.kept} assertions, set {report.set_aside} aside, and had {report.known} already.")
    fail_with(report.errors)
