"""Finding the answer in a reply that wraps its JSON in prose, a fence or thinking."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator, Sequence
from typing import Any

from relkg.domain.names import storable
from relkg.errors import PassageError

Json = dict[str, Any]


def final_json(content: str, lists: Sequence[str], texts: Sequence[str] = ()) -> Json:
    """The last JSON value that is an answer: an object with one of these lists, or a bare array of the first."""
    text = _after_thinking(content)
    values = [value for _, _, value in _json_values(text)]
    for value in reversed(values):
        if isinstance(value, dict) and any(isinstance(value.get(name), list) for name in lists):
            return {name: value[name] for name in value if isinstance(value[name], str if name in texts else list)}
        if isinstance(value, list) and (any(isinstance(item, dict) for item in value) or _is_just(text, "[]")):
            return {lists[0]: value}
    if any(isinstance(value, dict) and "properties" in value for value in values):
        raise PassageError("The model echoed the schema instead of answering; use a more capable model.")
    said = " ".join(storable(text).split())[:80]
    raise PassageError(f"The model did not answer in the JSON asked for ('{said}'); retry, or use another model.")


def _after_thinking(content: str) -> str:
    """A closing tag inside a JSON value is a document's text, and closes nothing."""
    values = [(start, end) for start, end, _ in _json_values(content)]
    closings = (tag.end() for tag in re.finditer("</think>", content))
    text = content[max((at for at in closings if not any(start < at < end for start, end in values)), default=0) :]
    return "" if text.lstrip().startswith("<think>") else text


def _is_just(text: str, value: str) -> bool:
    return re.sub(r"```\w*|\s", "", text).endswith(value)


def _json_values(text: str) -> Iterator[tuple[int, int, Any]]:
    """The outermost JSON values, each after its start and end. What lies inside a broken one is not an answer."""
    decoder, at = json.JSONDecoder(strict=False), 0
    while opening := re.compile(r'\{\s*"|\[\s*[{\]]').search(text, at):
        try:
            value, at = decoder.raw_decode(text, opening.start())
            yield opening.start(), at, value
        except json.JSONDecodeError as error:
            if not text[error.pos :].strip(" \n`") or error.msg.startswith("Unterminated"):
                return
            at = max(error.pos, _end_of_brackets(text, opening.start()))
        except RecursionError:
            return


def _end_of_brackets(text: str, start: int) -> int:
    depth = 0
    for token in re.compile(r'"(?:[^"\\]|\\.)*"|[\[\]{}]').finditer(text, start):
        depth += (token[0] in "[{") - (token[0] in "]}")
        if depth == 0:
            return token.end()
    return len(text)
