"""The settings of a training run."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Recipe:
    base: str
    """A RoBERTa or BERT model: its name on Hugging Face, or its folder."""
    layers: int
    seed: int
    epochs: float
    minutes: float | None = None
    """If the epochs would take longer, the whole schedule is compressed into this time."""
