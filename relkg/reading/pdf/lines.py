"""A PDF page as lines of text with their positions."""

from __future__ import annotations

from dataclasses import dataclass, field

Rect = tuple[float, float, float, float]
"""Left, bottom, right, top."""


@dataclass(slots=True)
class Span:
    """Words with no wide gap between them."""

    text: str
    left: float
    right: float
    is_answer: bool = False
    """Whether it was filled into a form."""


@dataclass(slots=True)
class Line:
    spans: list[Span]
    bottom: float
    size: float
    is_bold: bool
    opens_note: bool = False

    @property
    def text(self) -> str:
        return " ".join(span.text for span in self.spans)

    @property
    def left(self) -> float:
        return self.spans[0].left

    @property
    def right(self) -> float:
        return self.spans[-1].right


@dataclass(slots=True)
class Page:
    number: int
    bottom: float
    top: float
    lines: list[Line]
    picture_share: float
    """How much of the page pictures cover. Measured only where there is little text."""
    omitted: set[str] = field(default_factory=set)
    """What was left out of the page."""
    rules: list[Rect] = field(default_factory=list)
    """The thin lines that are drawn on the page, other than those that strike out or underline words."""
    is_sideways: bool = False
    """Whether these are the lines that run across the page's other text, as a wide table does."""
