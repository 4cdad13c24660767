"""The command that trains the embedded engine."""

from __future__ import annotations

from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from relkg.cli.base import fail_with, relkg, say, show
from relkg.errors import RelkgError

if TYPE_CHECKING:
    from relkg.domain.scoring import Record

_ABOVE_ZERO = click.FloatRange(0, min_open=True)


@relkg.command(context_settings={"show_default": True})
@click.argument("files", metavar="FILE.jsonl...", nargs=-1, required=True)
@click.option(
    "-o",
    "--output",
    metavar="FOLDER",
    required=True,
    type=click.Path(file_okay=False, path_type=Path),
    help="Where to write the model. The engine uses the folder 'relations' in RELKG_MODELS.",
)
@click.option("--keep-encoder", is_flag=True, help="Fit only the combiner. This suits a few hundred sentences.")
@click.option("--finish-on", metavar="FILE", multiple=True, help="Your best labels, which end the training.")
@click.option("--calibrate-on", metavar="FILE", multiple=True, help="Lines for the combiner, in place of a tenth.")
@click.option("--base", default="distilbert/distilroberta-base", help="A Hugging Face name, or a folder.")
@click.option("--layers", default=5, type=click.IntRange(2), help="How many of the base model's layers to keep.")
@click.option("--epochs", default=3.0, type=_ABOVE_ZERO, help="The length of the run, in passes over all lines.")
@click.option("--minutes", type=_ABOVE_ZERO, help="Shorten the run to this time, if it would take longer.")
@click.option("--seed", default=0, type=click.IntRange(0, 2**32))
def train(
    files: tuple[str, ...],
    output: Path,
    keep_encoder: bool,
    finish_on: tuple[str, ...],
    calibrate_on: tuple[str, ...],
    **recipe: Any,
) -> None:
    """Train the embedded engine on labelled sentences. Run it again to go on after an interruption."""
    if not all(map(find_spec, ("sklearn", *(() if keep_encoder else ("torch", "transformers", "onnx"))))):
        raise RelkgError("Training needs more packages; install relkg with its 'train' extra.")
    from relkg.workspace import training

    lines = training.Lines(_read(files), _read(finish_on), _read(calibrate_on))
    score = training.train(lines, None if keep_encoder else training.Recipe(**recipe), output, say)
    show("Cross-validated: precision {precision:.2f}, recall {recall:.2f}, F1 {f1:.2f}".format(**score.figures()))
    say(f"Wrote {output}.")


def _read(files: tuple[str, ...]) -> list[Record]:
    from relkg.exchange.lines import LabelledRecord, read_records

    class Line(LabelledRecord):
        source: str | None = None

    records = [(file, record) for file in files for record in read_records(file, Line)]
    fail_with([f"{file}: {record}" for file, record in records if isinstance(record, str)])
    return [record.model_dump() for _, record in records if isinstance(record, Line) and record.text.strip()]
