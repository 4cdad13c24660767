"""Every number that the rules use. A workspace can set each."""

from __future__ import annotations

from pydantic import BaseModel, ConfigDict, Field


def _share(default: float, description: str) -> float:
    return Field(default=default, ge=0, le=1, description=description)


class Thresholds(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    min_type_confidence: float = _share(0.70, "Set an assertion aside below this type confidence")
    max_associated_share: float = _share(0.20, "Largest share of ASSOCIATED_WITH in a document")
    similar_sentence: float = _share(0.85, "Sentences more alike than this are one source")
    copied_text: float = _share(0.60, "Documents that share this much text are one source")
    negated_ratio: float = _share(0.20, "Conflicting above this share of denials")
    opposed_ratio: float = _share(0.20, "Conflicting above this share of assertions for the opposite")
    ambiguity_gap: float = _share(0.15, "Two types are ambiguous when closer than this in confidence")
    ambiguous_ratio: float = _share(0.50, "Ambiguous from this share of ambiguous affirmations")
    conditional_ratio: float = _share(0.70, "Context-dependent above this share of conditions")
    min_sources: int = Field(default=2, ge=1, description="Independent sources needed to validate")
    min_confidence: float = _share(0.75, "Median confidence needed to validate")
    max_hedged_ratio: float = _share(0.50, "Do not validate above this share of hedges")
    noted_hedged_ratio: float = _share(0.30, "An answer mentions hedging above this share")
    add_confidence: float = _share(0.70, "A statement adds only above this confidence")
    remove_confidence: float = _share(0.80, "A statement removes only above this confidence")


def rounded(number: float) -> float:
    """Numbers are compared at six places, so that 0.95 − 0.80 is 0.15 and not just under it."""
    return round(number, 6)
