"""From labelled sentences to a folder that the engine can load."""

from __future__ import annotations

import hashlib
import json
import random
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from relkg.domain.schema import FALLBACK, Schema
from relkg.domain.scoring import Record, Score
from relkg.engines.embedded.learned.encoder import Encoder
from relkg.engines.embedded.learned.weights import current_encoder
from relkg.engines.embedded.training.calibrating import cross_validate, fit_combiner, proposed_for
from relkg.engines.embedded.training.recipe import Recipe
from relkg.errors import RelkgError

FEWEST_RELATIONS = 20
CALIBRATION_SHARE = 0.1


@dataclass(frozen=True)
class Lines:
    ordinary: Sequence[Record]
    finishing: Sequence[Record] = ()
    """Taught with the others, and then alone."""
    calibrating: Sequence[Record] = ()
    """For the combiner only."""


def train_model(
    lines: Lines, schema: Schema, recipe: Recipe | None, folder: Path, report: Callable[[str], None]
) -> Score:
    """Writes an encoder and its combiner, or with no recipe a combiner for the encoder in use.

    The model that the folder held stays whole until the new one is ready.
    """
    ordinary, apart = lines.ordinary, lines.calibrating
    if recipe is None:
        apart = [*ordinary, *lines.finishing, *apart]
    elif not apart:
        ordinary, apart = _set_apart(ordinary, recipe.seed)
    _require_labels(apart, schema, "the combiner")
    if recipe:
        _require_labels([*ordinary, *lines.finishing], schema, "the encoder")
    folder.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=folder, prefix=".writing-") as name:
        scratch = Path(name)
        if recipe:
            report(f"Training the encoder on {len(ordinary) + len(lines.finishing):,} lines ...")
            _train_encoder(ordinary, lines.finishing, schema, recipe, folder, scratch, report)
        report(f"Fitting the combiner on {len(apart):,} lines ...")
        encoder = Encoder(scratch) if recipe else current_encoder()
        proposed = [proposed_for(line, encoder, schema) for line in apart]
        fit_combiner(proposed).save(scratch)
        for file in scratch.iterdir():
            file.replace(folder / file.name)
    return cross_validate(proposed)


def _require_labels(lines: Sequence[Record], schema: Schema, purpose: str) -> None:
    """Refuses lines with a type that the workspace lacks, or with too few relations."""
    types = [label["relation_type"] for line in lines for label in line["relations"]]
    if unknown := set(types) - set(schema.relations):
        raise RelkgError(f"The labels use the type {min(unknown)}, which the workspace lacks; add it, or correct them.")
    if len(types) < FEWEST_RELATIONS:
        raise RelkgError(
            f"{len(types)} relations are too little to learn from; label at least {FEWEST_RELATIONS} for {purpose}."
        )


def _set_apart(lines: Sequence[Record], seed: int) -> tuple[list[Record], list[Record]]:
    """The lines for the encoder, and a tenth for the combiner, which must see how the encoder does on new text.

    A work, which is `source` up to its first comma, stays whole unless there are few works.
    """
    works = [str(line.get("source") or "").split(",")[0] for line in lines]
    groups = defaultdict(list)
    for key, line in zip(works if len(set(works)) >= 20 else (line["text"] for line in lines), lines, strict=True):
        groups[key].append(line)
    taught: list[Record] = []
    apart: list[Record] = []
    for group in random.Random(seed).sample(list(groups.values()), len(groups)):
        few = sum(len(line["relations"]) for line in apart) < FEWEST_RELATIONS
        (apart if few or len(apart) + len(group) <= CALIBRATION_SHARE * len(lines) else taught).extend(group)
    return taught, apart


def _train_encoder(
    lines: Sequence[Record],
    finishing: Sequence[Record],
    schema: Schema,
    recipe: Recipe,
    checkpoints: Path,
    folder: Path,
    report: Callable[[str], None],
) -> None:
    """Writes the encoder into the folder."""
    import torch
    from transformers import AutoTokenizer, logging

    from relkg.engines.embedded.training.contrasts import contrasts
    from relkg.engines.embedded.training.examples import Example, example_of
    from relkg.engines.embedded.training.export import export
    from relkg.engines.embedded.training.fitting import fit
    from relkg.engines.embedded.training.network import Network

    early, late = (lines, finishing) if finishing else ([], lines)
    late = [*late, *contrasts(recipe.seed)]
    types = sorted({label["relation_type"] for line in (*early, *late) for label in line["relations"]} - {FALLBACK})
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    torch.set_flush_denormal(True)
    torch.manual_seed(recipe.seed)
    try:
        pretrained = AutoTokenizer.from_pretrained(recipe.base)
        tokenizer = pretrained.backend_tokenizer
        network = Network(recipe.base, recipe.layers, len(types), pretrained.mask_token_id)
    except (OSError, ValueError, TypeError, AttributeError) as error:
        raise RelkgError(
            f"The base model '{recipe.base}' cannot be loaded; check the connection, and that it is the name or the "
            "folder of a RoBERTa or BERT model with safetensors weights."
        ) from error
    tokenizer.no_padding()

    def examples(some: Sequence[Record]) -> list[Example]:
        made = (example_of(line, tokenizer, types, schema) for line in some)
        return [example for example in made if len(example.layout.heads) > 1]

    last = examples(late)
    everything = examples(early) + last
    # Other sentences or settings have another checkpoint, so that a run never goes on from a stranger's.
    digest = hashlib.sha256(json.dumps([early, late, vars(recipe)]).encode()).hexdigest()[:12]
    checkpoint = checkpoints / f"checkpoint-{digest}.pt"
    fit(network, everything, last, recipe, checkpoint, report)
    export(network, tokenizer, (piece for example in everything for piece in example.layout.pieces), types, folder)
