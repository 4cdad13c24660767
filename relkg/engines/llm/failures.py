"""What a server's error means. Only its status, code, param and message are read, never the output that it echoes."""

from __future__ import annotations

import json
import re
from collections.abc import Container
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any


class Failure(Enum):
    BAD_OUTPUT = auto()
    MODERATED = auto()
    BAD_KEY = auto()
    FORBIDDEN = auto()
    TOO_LARGE = auto()
    NO_QUOTA = auto()
    BUSY = auto()
    NO_MODEL = auto()
    REFUSED_TEMPERATURE = auto()
    REFUSED_BUDGET = auto()
    REFUSED_FORMAT = auto()
    AWAY = auto()
    BROKEN = auto()
    UNEXPLAINED = auto()
    REFUSED = auto()


_ANY = range(1000)
_INVALID = (400, 422)
_BUDGET = r"max_(completion_|new_)?tokens"
_WAIT = r"(?:retry|try again) (?:in|after) ((?:[\d.]+ ?(?:ms|[hms])[a-z]*)+)"
_SECONDS = {"h": 3600, "m": 60, "s": 1, "ms": 0.001}

_TABLE: tuple[tuple[Container[int], str, Failure], ...] = (
    (_ANY, r"json_validate_failed|output_parse_failed", Failure.BAD_OUTPUT),
    ((400, 403, 451), r"moderation|flagged|content[_ ](filter|policy|management)|guardrail", Failure.MODERATED),
    ((401,), "", Failure.BAD_KEY),
    (_ANY, r"(invalid|incorrect|a valid)[_ ]api[_ ]key|api[_ ]key[_ ](not valid|invalid|expired)", Failure.BAD_KEY),
    ((413,), "", Failure.TOO_LARGE),
    ((402, 429), rf"request too large|fewer {_BUDGET}", Failure.TOO_LARGE),
    ((402,), "", Failure.NO_QUOTA),
    (_ANY, r"insufficient[_ ](quota|funds|balance|credits)|credit balance|billing_\w+", Failure.NO_QUOTA),
    (_ANY, rf"rate[_ ]limit|{_WAIT}", Failure.BUSY),
    ((429,), r"current quota|billing", Failure.NO_QUOTA),
    ((429,), "", Failure.BUSY),
    ((403,), "", Failure.FORBIDDEN),
    (_ANY, r"context[_ ](length|size|window|limit)|maximum context|too (long|large)", Failure.TOO_LARGE),
    (_INVALID, rf"{_BUDGET}.*(less than|at most|<=|exceed|range)|token count.*exceeds", Failure.TOO_LARGE),
    ((404, 405), "", Failure.NO_MODEL),
    (_ANY, r"model_not_found|(unknown|invalid|a valid) model|model.{0,80}(not found|not exist)", Failure.NO_MODEL),
    (_INVALID, "temperature", Failure.REFUSED_TEMPERATURE),
    (_INVALID, _BUDGET, Failure.REFUSED_BUDGET),
    (_INVALID, r"response_format|schema|json|grammar", Failure.REFUSED_FORMAT),
    ((500, 501), r"response_format|grammar", Failure.REFUSED_FORMAT),
    ((408, 502, 503, 504, 529), "", Failure.AWAY),
    (range(500, 1000), "", Failure.BROKEN),
    (_INVALID, "", Failure.UNEXPLAINED),
    (_ANY, "", Failure.REFUSED),
)
"""Statuses, words, and what they mean together. The first row that fits decides."""


@dataclass(frozen=True)
class Complaint:
    """An error that a server sent."""

    status: int
    message: str
    code: str = ""
    param: str = ""
    retry_after: str = ""

    @classmethod
    def from_body(cls, status: int, body: str, retry_after: str = "") -> Complaint:
        try:
            found = json.loads(body)
        except ValueError:
            return cls(status, "a web page" if body.lstrip().startswith("<") else body, retry_after=retry_after)
        found = found[0] if isinstance(found, list) and found else found
        return cls.from_error(status, found.get("error") or found if isinstance(found, dict) else found, retry_after)

    @classmethod
    def from_error(cls, status: int, error: Any, retry_after: str = "") -> Complaint:
        """An error inside a 200 has its status as its code, or else counts as a fault of the server."""
        fields = error if isinstance(error, dict) else {"message": error}
        message, code = str(fields.get("message") or fields.get("detail") or ""), str(fields.get("code") or "")
        if status == 200:
            status = int(code) if re.fullmatch(r"[45]\d\d", code) else 500
        return cls(status, message, code, str(fields.get("param") or ""), retry_after)

    @property
    def words(self) -> str:
        return " ".join(f"{self.code} {self.param} {self.message}".lower().split())

    @property
    def failure(self) -> Failure:
        return next(
            kind for statuses, words, kind in _TABLE if self.status in statuses and re.search(words, self.words)
        )

    @property
    def names_budget(self) -> bool:
        return bool(re.search(rf"{_BUDGET}|in the completion", self.words))

    @property
    def wait(self) -> float | None:
        """The seconds that the server asks us to wait."""
        if re.fullmatch(r"\d+(\.\d+)?", self.retry_after):
            return float(self.retry_after)
        asked = re.search(_WAIT, self.words)
        parts = re.findall(r"(\d+(?:\.\d+)?) ?(ms|[hms])", asked[1]) if asked else []
        return sum(float(number) * _SECONDS[unit] for number, unit in parts) if parts else None

    @property
    def excess(self) -> int | None:
        """By how many tokens the request was too large, if the server says."""
        limit = re.search(r"(?:limit|context length is) (\d+)", self.words)
        requested = re.search(r"requested (?:about )?(\d+)", self.words)
        return int(requested[1]) - int(limit[1]) if limit and requested and int(requested[1]) > int(limit[1]) else None
