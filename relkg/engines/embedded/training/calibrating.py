"""Fits the combiner on sentences that the encoder was not trained on."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from relkg.domain.schema import FALLBACK, Schema
from relkg.domain.scoring import Record, Score, evaluate, fit
from relkg.engines.embedded.learned.choosing import choose
from relkg.engines.embedded.learned.combiner import Combiner
from relkg.engines.embedded.learned.encoder import Encoder
from relkg.engines.embedded.learned.features import Features, of_encoder, of_patterns, of_wording
from relkg.engines.embedded.learned.options import Option, Proposer
from relkg.engines.protocol import Brief
from relkg.reading import read_text

FOLDS = 5


@dataclass(frozen=True)
class Proposed:
    """A labelled line, with the options of each of its units."""

    units: list[list[Option]]
    labels: Sequence[Record]


def proposed_for(line: Record, encoder: Encoder, schema: Schema) -> Proposed:
    document = read_text(line["text"])
    proposer = Proposer(Brief(document, schema), encoder)
    return Proposed([unit for passage in document.passages for unit in proposer.propose(passage)], line["relations"])


def fit_combiner(lines: Sequence[Proposed]) -> Combiner:
    with_encoder, patterns_alone = [], []
    for line in lines:
        for options in line.units:
            # Nobody labels every association, so a missing label says nothing about one.
            for option in (option for option in options if option.statement.type != FALLBACK):
                guess, features = _record(option), of_wording(option, options)
                right = any(
                    fit(guess, label) and guess["is_negated"] == bool(label.get("is_negated")) for label in line.labels
                )
                if option.pairs is not None:
                    with_encoder.append((features | of_encoder(option), right))
                if option.matches:
                    patterns_alone.append((features | of_patterns(option), right))
    return Combiner(_regression(with_encoder), _regression(patterns_alone))


def cross_validate(lines: Sequence[Proposed]) -> Score:
    """The score of each fifth of the lines under a combiner fitted on the others, before the gate and the critic."""
    judged = []
    for fold in range(FOLDS):
        combiner = fit_combiner([line for at, line in enumerate(lines) if at % FOLDS != fold])
        for line in lines[fold::FOLDS]:
            chosen = (choice for options in line.units for choice in choose(options, combiner, whole=False))
            judged.append(([_record(choice.option) for choice in chosen], line.labels))
    return evaluate(judged)["all"]


def _record(option: Option) -> Record:
    said = option.statement
    names = {"subject": said.subject.name, "relation_type": said.type, "object": said.object.name}
    return {**names, "is_negated": said.stance.negated}


def _regression(cases: Sequence[tuple[Features, bool]]) -> Features:
    # One empty case of each outcome changes no weight, and lets labels that are all alike be fitted.
    features, outcomes = zip(*cases, ({"bias": 0.0}, True), ({"bias": 0.0}, False), strict=True)
    columns = DictVectorizer(sparse=False)
    model = LogisticRegression(C=0.3, fit_intercept=False, solver="newton-cholesky")
    model.fit(columns.fit_transform(features), outcomes)
    return {name: round(float(weight), 3) for name, weight in zip(columns.feature_names_, model.coef_[0], strict=True)}
