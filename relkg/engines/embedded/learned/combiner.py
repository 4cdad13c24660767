"""The calibrated chance that an option is right: two logistic regressions, stored as named weights."""

from __future__ import annotations

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

from relkg.engines.embedded.learned.features import Features, of_encoder, of_patterns, of_wording
from relkg.engines.embedded.learned.options import Option

COMBINER_FILE = "combiner.json"


@dataclass(frozen=True)
class Combiner:
    with_encoder: Features
    patterns_alone: Features
    """For what the encoder cannot speak to: a workspace's own types, table rows and very long sentences."""

    @classmethod
    def load(cls, folder: Path) -> Combiner:
        return cls(**json.loads((folder / COMBINER_FILE).read_text(encoding="utf-8")))

    def save(self, folder: Path) -> None:
        (folder / COMBINER_FILE).write_text(json.dumps(asdict(self), indent=1) + "\n", encoding="utf-8")

    def log_odds(self, option: Option, options: Sequence[Option]) -> float:
        """`options` are all those of the unit."""
        features = of_wording(option, options)
        alone = _weighed(features | of_patterns(option), self.patterns_alone)
        if option.pairs is None:
            return alone
        odds = _weighed(features | of_encoder(option), self.with_encoder)
        # The encoder has its own idea of what is worth naming, which must not overrule a glossary.
        is_listed = option.matches and option.statement.subject.term and option.statement.object.term
        return max(odds, alone) if is_listed else odds


def _weighed(features: Features, weights: Features) -> float:
    return sum(weights.get(name, 0) * value for name, value in features.items())
