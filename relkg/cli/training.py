"""The command that trains the embedded engine's scorer."""

from __future__ import annotations

from importlib.util import find_spec
from pathlib import Path

import click

from relkg.cli.base import fail_with, relkg, say, show
from relkg.errors import RelkgError


@relkg.command()
@click.argument("files", metavar="FILE.jsonl...", nargs=-1, required=True)
@click.option(
    "-o",
    "--output",
    metavar="MODEL",
    required=True,
    type=click.Path(dir_okay=False, path_type=Path),
    help="The file to write. The engine uses scorer.npz in RELKG_MODELS.",
)
def train(files: tuple[str, ...], output: Path) -> None:
    """Train the embedded engine's scorer on labelled sentences."""
    if find_spec("sklearn") is None:
        raise RelkgError("Training needs scikit-learn; install relkg with its 'train' extra.")
    if not output.parent.is_dir():
        raise RelkgError(f"{output.parent} is no folder; create it, or write the model elsewhere.")
    from relkg.engines.embedded.scoring import model, training
    from relkg.exchange.lines import LabelledRecord, read_records
    from relkg.workspace.opening import stored_config

    class Line(LabelledRecord):
        source: str | None = None
        sampled: str | None = None

    lines, errors = [], []
    for file in files:
        for record in read_records(file, Line):
            if isinstance(record, str):
                errors.append(f"{file}: {record}")
            else:
                lines.append(record.model_dump())
    fail_with(errors)
    say(f"Training on {len(lines):,} lines ...")
    trained = training.train(lines, stored_config().extracted_types)
    try:
        model.save(trained.model, output)
    except OSError as error:
        raise RelkgError(f"{output} cannot be written ({error.strerror}); check the path.") from error
    show("Cross-validated by work:")
    show(f"{'lines':8} cut-off  precision  recall    F1")
    for (part, least), score in trained.scores.items():
        show(f"{part:8} {least:7.2f} " + "{precision:10.2f} {recall:7.2f} {f1:5.2f}".format(**score.figures()))
    show(f"{'likelihood':10} candidates  right")
    for low, (count, share) in trained.calibration.items():
        show(f"{low:.1f} to {low + 0.2:.1f} {count:10} {share:6.2f}")
    say(f"Wrote {output}.")
