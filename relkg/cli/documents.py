"""Commands that bring assertions in."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

import click

from relkg.cli.base import emit, fail_with, json_option, relkg, say, show, store, workspace
from relkg.settings import default_reviewer
from relkg.workspace.engines import kind_of

if TYPE_CHECKING:
    from relkg.domain.config import EngineOptions
    from relkg.workspace.documents.ingest import IngestReport, Progress
    from relkg.workspace.documents.plans import Plan
    from relkg.workspace.session import Store


@contextmanager
def _progress_bar() -> Iterator[Progress]:
    from tqdm import tqdm

    shape = "{l_bar}{bar}| [{elapsed}]"
    with tqdm(bar_format=shape, total=0, leave=False, mininterval=0.2 if sys.stderr.isatty() else 5) as bar:

        def progress(read: float, documents: int) -> None:
            bar.total, bar.miniters = documents, 0
            bar.set_description(f"{int(read)}/{documents} documents", refresh=False)
            bar.update(read - bar.n)

        yield progress


def _conclude(opened: Store, report: IngestReport) -> None:
    from relkg.workspace.documents import costs

    for note in (*report.notes, *report.effects):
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
_replace = click.option("--replace", is_flag=True, help="Replace a document with a file's name, however unlike it is.")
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


def _warn(opened: Store, plan: Plan) -> None:
    from relkg.workspace.documents import planning

    if plan.alters:
        say(planning.risk(opened, plan).in_words())


@relkg.command()
@click.argument("paths", nargs=-1, required=True, metavar="PATH...")
@_reread
@_replace
@_estimate
@engine_options
def ingest(paths: tuple[str, ...], reread: bool, replace: bool, estimate: bool, **overrides: Any) -> None:
    """Read files or folders, and wait. Run again, it finishes what was left."""
    from relkg.workspace import configuring
    from relkg.workspace.documents import arrivals, ingest, planning

    opened = store()
    options = configuring.options_for(opened.config(), **overrides)
    plan = planning.plan(opened, arrivals.at(paths), replace=replace or None)
    _announce(opened, plan.files(everything=reread), options, reread=reread, only=estimate)
    report = ingest.IngestReport(notes=plan.notes, errors=plan.errors)
    if not estimate:
        _warn(opened, plan)
        with _progress_bar() as progress:
            report = ingest.carry_out(opened, plan, options, default_reviewer(), progress, reread=reread)
    _conclude(opened, report)


@relkg.command()
@click.argument("folder", metavar="DIR")
@click.option("--dry-run", is_flag=True, help="Show what would be done, and change nothing.")
@click.option("--yes", "-y", is_flag=True, help="Delete more than a fifth of the folder's documents without asking.")
@_replace
@json_option
@engine_options
def sync(folder: str, dry_run: bool, yes: bool, replace: bool, as_json: bool, **overrides: Any) -> None:
    """Make the documents from a folder match it: add, replace, rename and delete them, and wait."""
    from relkg.workspace import configuring, storage
    from relkg.workspace.documents import arrivals, planning, syncing

    found = arrivals.in_folder(folder)
    opened, tell = store(), say if as_json else show
    options = configuring.options_for(opened.config(), **overrides)
    plan = planning.plan(opened, found, replace=replace or None)
    for line in (*plan.lines(), plan.in_words()):
        tell(line)
    _announce(opened, plan.files(), options, reread=False, only=False)
    if dry_run:
        risk = planning.risk(opened, plan)
        report = syncing.preview(plan, risk)
        tell(f"{risk.in_words()} This was a dry run, so nothing has changed.")
    else:
        _warn(opened, plan)
        if plan.deletes_many and not yes:
            click.echo(f"{plan.deletion_in_words()}. Go on? [y/N] ", nl=False, err=True)
            yes = sys.stdin.readline().strip().lower() in ("y", "yes")
        with _progress_bar() as progress:
            report = syncing.sync(opened, plan, options, default_reviewer(), progress, confirmed=yes)
        for line in report.edges.lines():
            tell(line)
        tell(report.edges.in_words())
    for note in (*report.notes, *[storage.STILL_ERASING] * storage.is_erasing(opened)):
        say(note)
    if as_json:
        emit(report.to_dict())
    fail_with(report.errors)


@relkg.command()
@click.argument("names", nargs=-1, metavar="[NAME]...")
@_reread
@_estimate
@engine_options
def retry(names: tuple[str, ...], reread: bool, estimate: bool, **overrides: Any) -> None:
    """Read the unfinished passages of these stored documents, or of all, and wait."""
    from relkg.workspace import configuring
    from relkg.workspace.documents import effects, ingest, library

    opened = store()
    options = configuring.options_for(opened.config(), **overrides)
    chosen = names or library.retryable(opened, everything=reread)
    _announce(opened, ((name, None) for name in chosen), options, reread=reread, only=estimate)
    if not estimate:
        if reread:
            say(effects.risk_of_rereading(opened, chosen).in_words())
        with _progress_bar() as progress, ingest.reporting(opened, ingest.IngestReport()) as report:
            for name in chosen:
                library.retry(opened, name, options, everything=reread, by=default_reviewer())
            ingest.finish(opened, set(chosen), report, progress)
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
    from relkg.workspace.documents import library
    from relkg.workspace.storage import STILL_ERASING

    edges, is_erased = library.remove(store(), name, by=default_reviewer())
    say(f"Removed {name}." if is_erased else f"Removed {name} from the graph. {STILL_ERASING}")
    say(edges.in_words())


@relkg.command("import")
@click.argument("file")
def import_(file: str) -> None:
    """Add assertion records, a JSON Lines export, or a CSV or XLSX file of triples, through the gate."""
    report = workspace().import_file(file)
    for sentence in report.in_words():
        say(sentence)
    fail_with(report.errors)
