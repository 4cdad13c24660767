"""Making a model from labelled sentences. Each part learns from what the earlier parts say of works they never saw."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from relkg.domain.schema import Schema
from relkg.domain.scoring import Record, Score, evaluate
from relkg.engines.embedded.mentions import Mention
from relkg.engines.embedded.scoring import features
from relkg.engines.embedded.scoring.examples import FOLDS, NONE, Example, as_record, examples_of, is_judged
from relkg.engines.embedded.scoring.fitting import fit_judge, fit_linear
from relkg.engines.embedded.scoring.model import Array, Linear, Model, Paths, chance
from relkg.engines.embedded.scoring.options import Option
from relkg.engines.embedded.scoring.scorer import LEAST, chosen
from relkg.errors import RelkgError

LEAST_LABELS = 100
LEAST_EXAMPLES = 5
"""A type that fewer paths state is left to its cues."""
CUT_OFFS = sorted({0.3, 0.5, 0.6, 0.7, LEAST})
TOO_FEW = (
    f"There is too little to learn from; give at least {LEAST_LABELS} labelled relations of the schema's types, "
    "in varied English sentences, some of which state none."
)

Found = Sequence[tuple[Example, list[Option]]]


@dataclass(frozen=True)
class Trained:
    model: Model
    scores: dict[tuple[str, float], Score]
    """Cross-validated, by set of lines and cut-off."""
    calibration: dict[float, tuple[int, float]]
    """For each band of likelihood, how many options fell in it, and the share of them that was right."""


def train(lines: Sequence[Record], schema: Schema) -> Trained:
    if sum(label["relation_type"] in schema.relations for line in lines for label in line["relations"]) < LEAST_LABELS:
        raise RelkgError(TOO_FEW)
    examples = list(examples_of(lines, schema))
    paths = [_fit_paths([e for e in examples if e.fold != fold]) for fold in range(FOLDS)]
    found = [(e, [o for o in e.reading.options(paths[e.fold]) if is_judged(as_record(o))]) for e in examples]
    found = [(example, options) for example, options in found if options]
    answers = np.array([example.is_right(option) for example, options in found for option in options])
    folds = np.array([example.fold for example, options in found for _ in options])
    if any(len(set(answers[folds != fold])) < 2 or fold not in folds for fold in range(FOLDS)):
        raise RelkgError(TOO_FEW)
    others = [[each for each in found if each[0].fold != fold] for fold in range(FOLDS)]
    parts = [(_fit_names(rest), _fit_wording(rest)) for rest in others]
    table = np.vstack([features.table(options, *parts[example.fold]) for example, options in found])
    chances = np.zeros(len(table))
    for fold in range(FOLDS):
        held = folds == fold
        chances[held] = chance(fit_judge(table[~held], answers[~held]).scores(table[held]))
    model = Model(_fit_paths(examples), _fit_names(found), _fit_wording(found), fit_judge(table, answers))
    bands = {band / 5: answers[(chances * 5).astype(int) == band] for band in range(5)}
    calibration = {low: (len(right), float(right.mean())) for low, right in bands.items() if len(right)}
    return Trained(model, _scores(lines, found, chances), calibration)


def _fit_paths(examples: Sequence[Example]) -> Paths:
    rows = [row for example in examples for row in example.paths]
    counts = Counter(name for _, _, name in rows)
    shapes = Counter(shape for shape, _, name in rows if name != NONE)
    rows = [row for row in rows if shapes[row[0]] >= 2 and counts[row[2]] >= LEAST_EXAMPLES]
    classes = sorted({name for _, _, name in rows} | {NONE})
    if len(classes) < 2:
        raise RelkgError(TOO_FEW)
    answers = np.array([classes.index(name) for _, _, name in rows])
    linear = fit_linear([keys for _, keys, _ in rows], None, answers, 0.25, classes=len(classes))
    return Paths(linear, np.array(classes))


def _fit_names(found: Found) -> Linear:
    """From each name that an option has: whether a label has it too."""
    mentions: list[Mention] = []
    answers: list[bool] = []
    for example, options in found:
        ends = {end.name: end for option in options for end in (option.match.subject, option.match.object)}
        mentions += ends.values()
        answers += map(example.names, ends.values())
    keys = [features.name_features(mention) for mention in mentions]
    return fit_linear(keys, features.name_vectors(mentions), np.array(answers), 0.2)


def _fit_wording(found: Found) -> Linear:
    answers = [example.is_right(option) for example, options in found for option in options]
    every = [option for _, options in found for option in options]
    keys = [features.wording_features(option) for option in every]
    return fit_linear(keys, features.wording_vectors(every), np.array(answers), 0.07)


def _scores(lines: Sequence[Record], found: Found, chances: Array) -> dict[tuple[str, float], Score]:
    """Lines with "sampled": "random" are also scored apart, since they stand for running text."""
    each = np.split(chances, np.cumsum([len(options) for _, options in found])[:-1])
    scores = {}
    for least in CUT_OFFS:
        guesses: list[list[Record]] = [[] for _ in lines]
        for (example, options), own in zip(found, each, strict=True):
            guesses[example.line] += (as_record(option) for option, _ in chosen(options, own, least))
        for part in ("all", "random"):
            wanted = [at for at, line in enumerate(lines) if part in ("all", line.get("sampled"))]
            if wanted:
                scores[part, least] = evaluate((guesses[at], lines[at]["relations"]) for at in wanted)["all"]
    return dict(sorted(scores.items()))
