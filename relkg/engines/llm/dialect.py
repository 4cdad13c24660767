"""A question, and the parameters with which a server will take it."""

from __future__ import annotations

import json
import re
from dataclasses import dataclass, replace
from typing import Any, Literal

Format = Literal["schema", "plain schema", "json", "text"]

_PLAINER: dict[Format, Format] = {"schema": "plain schema", "plain schema": "json", "json": "text"}
_FOR_THINKING = 16_000


def tokens_in(text: str) -> int:
    """A rough count: four characters of a Latin script, or one of another, make a token."""
    other = len(re.findall(r"[^\x00-\u024f\u2000-\u206f]", text))
    return (len(text) - other) // 4 + other


@dataclass(frozen=True)
class Question:
    task: str
    instructions: str
    material: str
    shape: dict[str, Any]

    @property
    def text(self) -> str:
        return self.instructions + json.dumps(self.shape, separators=(",", ":")) + self.material

    @property
    def ample_budget(self) -> int:
        """Tokens enough for the reply to a dense passage. Some servers count them all against a limit."""
        return 1500 + 2 * min(tokens_in(self.material), 3000)

    @property
    def least_budget(self) -> int:
        """With fewer tokens than these, the reply would most likely be cut off."""
        return 200 + tokens_in(self.material) // 2


@dataclass(frozen=True)
class Dialect:
    """What a server takes. Each refusal makes it one step plainer."""

    temperature: bool = True
    budget_name: str | None = "max_tokens"
    format: Format = "schema"
    thinks: bool = False
    """Whether the model spends some of the budget on thinking."""
    room: int | None = None
    """The tokens that a question and its budget may have together, once a server has refused more."""

    def budget(self, question: Question) -> int:
        wanted = question.ample_budget + _FOR_THINKING * self.thinks
        if self.room is None:
            return wanted
        return max(question.least_budget, min(wanted, self.room - tokens_in(question.text)))

    def parameters(self, question: Question) -> dict[str, Any]:
        chosen: dict[str, Any] = {"temperature": 0} if self.temperature else {}
        if self.budget_name:
            chosen[self.budget_name] = self.budget(question)
        if self.format == "json":
            chosen["response_format"] = {"type": "json_object"}
        elif self.format != "text":
            shape = question.shape if self.format == "schema" else _without_limits(question.shape)
            strict = {"name": question.task, "strict": True, "schema": shape}
            chosen["response_format"] = {"type": "json_schema", "json_schema": strict}
        return chosen

    # Each of these gives None when there is no such step left.

    def without_temperature(self) -> Dialect | None:
        return replace(self, temperature=False) if self.temperature else None

    def with_plainer_format(self) -> Dialect | None:
        return replace(self, format=_PLAINER[self.format]) if self.format in _PLAINER else None

    def with_renamed_budget(self) -> Dialect | None:
        """The newer name is asked for by models that think."""
        if self.budget_name != "max_tokens":
            return None
        return replace(self, budget_name="max_completion_tokens", thinks=True)

    def without_budget(self) -> Dialect | None:
        return replace(self, budget_name=None) if self.budget_name else None

    def with_smaller_budget(self, question: Question, excess: int | None) -> Dialect | None:
        """Smaller by the excess and a margin, or by half if the excess is not known."""
        budget = self.budget(question)
        smaller = budget - excess - 100 if excess else max(budget // 2, question.least_budget)
        if not self.budget_name or not question.least_budget <= smaller < budget:
            return None
        return replace(self, room=tokens_in(question.text) + smaller)

    def with_room_to_think(self, question: Question) -> Dialect | None:
        roomier = replace(self, thinks=True)
        return roomier if self.budget_name and roomier.budget(question) > self.budget(question) else None


def _without_limits(shape: dict[str, Any]) -> dict[str, Any]:
    """The schema without the lengths of lists and the choices of numbers, which some servers refuse."""
    dropped = ("enum",) if shape["type"] == "integer" else ("minItems", "maxItems")
    plain = {keyword: value for keyword, value in shape.items() if keyword not in dropped}
    if "items" in shape:
        plain["items"] = _without_limits(shape["items"])
    if "properties" in shape:
        plain["properties"] = {name: _without_limits(part) for name, part in shape["properties"].items()}
    return plain
