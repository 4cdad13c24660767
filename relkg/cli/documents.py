"""Commands that bring assertions in."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from relkg.cli.base import emit, fail_with, json_option, relkg, say, show, store, workspace
from relkg.workspace.engines import kind_of

if TYPE_CHECKING:
    from relkg.domain.config import EngineOptions
    from relkg.domain.stored import Document
    from relkg.workspace.documents.ingest import IngestReport, Progress
    from relkg.workspace.session import Store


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


def _conclude(opened: Store, report: IngestReport) -> None:
    from relkg.workspace.documents import costs

    for note in report.notes:
        say(note)
    done = sum(document.status == "done" for document in report.documents)
    kept = sum(document.assertions for document in report.documents)
    if report.documents:
        say(f"Read {done} of {len(report.documents)} documents, with {kept} assertions.")
    if (used := costs.used_by(report.documents)).calls:
        say(f"In all they have used {costs.in_words(used, opened.config())}.")
    fail_with(report.errors)


def engine_options(command: Callable[..., None]) -> Callable[..., None]:
    """Options that override the workspace's settings for one run."""
    for option in (
        click.option("--token-cap", type=click.IntRange(0), help="Pause after this many tokens; 0 for no cap."),
        click.option("--timeout", type=click.FloatRange(0, min_open=True), help="Seconds to wait for a reply."),
        click.option("--concurrency", type=click.IntRange(1, 256), help="Calls to the model at once."),
        click.option("--glossary-only/--no-glossary-only", default=None, help="Relate only the glossary's concepts."),
        click.option("--duties/--no-duties", default=None, help="Read for duties, or not, whatever the wording."),
        click.option("--reflexion/--no-reflexion", default=None, help="Check each passage for mistakes."),
    ):
        command = option(command)
    return command


_reread = click.option("--reread", is_flag=True, help="Read finished passages again too, with the engine now set.")
_estimate = click.option("--estimate", is_flag=True, help="Print what the LLM engine would use, and stop.")


def _announce(
    opened: Store, files: Iterable[tuple[str, bytes | None]], options: EngineOptions, *, reread: bool, only: bool
) -> None:
    from relkg.workspace.documents import costs

    if kind_of(options).costs_money:
        (show if only else say)(
            costs.estimate(opened, files, options, reread=reread).in_words(opened.config(), options)
        )
    elif only:
        show(f"The {options.engine} engine makes no calls, and costs nothing.")


def _contents(found: dict[str, Path]) -> Iterator[tuple[str, bytes]]:
    from relkg.reading import MAX_BYTES

    for name, path in found.items():
        with suppress(OSError):  # Ingesting it will name the cause.
            if path.stat().st_size <= MAX_BYTES:
                yield name, path.read_bytes()


@relkg.command()
@click.argument("paths", nargs=-1, required=True, metavar="PATH...")
@_reread
@_estimate
@engine_options
def ingest(paths: tuple[str, ...], reread: bool, estimate: bool, **overrides: Any) -> None:
    """Read files or folders, and wait. Run again, it finishes what was left."""
    from relkg.workspace import configuring
    from relkg.workspace.documents import ingest

    opened, report = store(), ingest.IngestReport()
    options, found = configuring.options_for(opened.config(), **overrides), ingest.gather(paths, report)
    _announce(opened, _contents(found), options, reread=reread, only=estimate)
    if not estimate:
        with _progress_bar() as progress:
            ingest.ingest_files(opened, found, options, report, progress, reread=reread)
    _conclude(opened, report)


@relkg.command()
@click.argument("names", nargs=-1, metavar="[NAME]...")
@_reread
@_estimate
@engine_options
def retry(names: tuple[str, ...], reread: bool, estimate: bool, **overrides: Any) -> None:
    """Read the unfinished passages of these stored documents, or of all, and wait."""
    from relkg.workspace import configuring
    from relkg.workspace.documents import ingest, library

    opened = store()
    options = configuring.options_for(opened.config(), **overrides)
    chosen = names or library.retryable(opened, everything=reread)
    _announce(opened, ((name, None) for name in chosen), options, reread=reread, only=estimate)
    if not estimate:
        for name in chosen:
            library.retry(opened, name, options, everything=reread)
        with _progress_bar() as progress:
            report = ingest.finish(opened, set(chosen), progress)
        _conclude(opened, report)


@relkg.command()
@click.argument("name")
def cancel(name: str) -> None:
    """Stop reading a document. Finished passages stay."""
    from relkg.workspace.documents import library

    library.cancel(store(), name)


@relkg.command()
@click.argument("name")
@click.argument("when", metavar="YYYY-MM-DD")
def date(name: str, when: str) -> None:
    """Correct a document's date, or clear it with "none"."""
    from relkg.workspace.documents import library

    library.set_date(store(), name, None if when.lower() == "none" else when)


@relkg.command()
@json_option
def documents(as_json: bool) -> None:
    """List the documents."""
    from relkg.workspace.documents import costs, library

    opened = store()
    found, config = library.listed(opened), opened.config()
    for document in found:
        used = costs.used_by([document])
        if as_json:
            emit(document.to_dict() | {"cost": costs.price(used, config)})
        else:
            counts = f"{document.passages:5} passages {document.assertions:6} assertions"
            show(f"{document.status:8} {counts}  {document.name}")
            if used.calls:
                show(f"         {costs.in_words(used, config)}")
            if document.error:
                show(f"         {document.error}")
    if not found:
        say("There are no documents; add some with `relkg ingest PATH`.")
    if older := library.read_by_older_engine(opened):
        say(f"An older engine read {len(older):,} of them. `relkg retry --reread` finds more, and your decisions stay.")


@relkg.command()
@click.argument("name")
def remove(name: str) -> None:
    """Erase a document and all that was read from it."""
    from relkg.workspace.storage import STILL_ERASING

    say(f"Removed {name}." if workspace().remove(name) else f"Removed {name} from the graph. {STILL_ERASING}")


@relkg.command("import")
@click.argument("file", metavar="FILE.jsonl")
def import_(file: str) -> None:
    """Add assertion records from another extractor, through the gate."""
    report = workspace().import_file(file)
    say(f"Kept {report.kept} assertions, set {report.set_aside} aside, and had {report.known} already.")
    fail_with(report.errors)
