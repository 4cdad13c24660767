"""Showing users' text as text. Streamlit's labels and messages parse Markdown, so none of it goes there."""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import cache
from html import escape
from importlib.resources import files

import streamlit as st

from relkg.domain.relation import Evidence
from relkg.domain.text import gist
from relkg.domain.vague import SELF_REFERENCE

Parts = list[tuple[str, str]]
"""Pieces of a text, each with its role: "subject", "wording", "object", "quote" or none."""


@cache
def asset(name: str) -> str:
    return (files("relkg.ui") / "assets" / name).read_text(encoding="utf-8")


def notice(message: str, tone: str = "info") -> None:
    """`tone` is info, ok, warning or error."""
    role = "alert" if tone == "error" else "status"
    st.html(f'<div class="rk-notice rk-{tone}" role="{role}">{escape(message)}</div>')


def heading(text: str) -> None:
    st.html(f'<h3 class="rk-heading">{escape(text)}</h3>')


def muted(text: str) -> None:
    st.html(f'<p class="rk-muted">{escape(text)}</p>')


def badge(word: str, colour: str) -> str:
    return f'<span class="rk-badge" style="--colour: {colour}">{word}</span>'


def markup(parts: Parts) -> str:
    return "".join(f'<mark class="rk-{role}">{escape(text)}</mark>' if role else escape(text) for text, role in parts)


def marked(text: str, spans: Iterable[tuple[int, int, str]]) -> Parts:
    """Cut a text at these spans. Where two overlap, the later is shortened."""
    parts, at = [], 0
    for start, end, role in sorted(spans):
        if end > max(at, start):
            parts += [(text[at : max(at, start)], ""), (text[max(at, start) : end], role)]
            at = end
    return [part for part in (*parts, (text[at:], "")) if part[0]]


def highlighted(item: Evidence) -> Parts:
    """The quote, with the subject, the wording and the object marked where they stand closest together."""
    quote = gist(item.evidence)
    wordings = _places(item.predicate_raw, quote)
    ends = [
        _places(name, quote) or [match.span() for match in SELF_REFERENCE.finditer(quote)]
        for name in (item.subject, item.object)
    ]

    def nearest(places: list[tuple[int, int]], to: int) -> list[tuple[int, int]]:
        return sorted(places, key=lambda span: min(abs(span[0] - to), abs(span[1] - to)))

    def spread(wording: tuple[int, int]) -> int:
        return sum(abs(nearest(places, wording[0])[0][0] - wording[0]) for places in ends if places)

    wording = min(wordings, key=spread, default=(0, 0))
    spans: list[tuple[int, int, str]] = []
    # The longer name goes first, as the shorter may be a part of it.
    for role, places, _ in sorted(
        zip(("subject", "object"), ends, (item.subject, item.object), strict=True), key=lambda end: -len(end[2])
    ):
        free = [span for span in nearest(places, wording[0]) if all(span[1] <= s or e <= span[0] for s, e, _ in spans)]
        spans += [(*span, role) for span in free[:1]]
    return marked(quote, [*spans, (*wording, "wording")])


def _places(phrase: str, quote: str) -> list[tuple[int, int]]:
    pattern = r"\s+".join(map(re.escape, phrase.split()))
    whole = re.finditer(rf"(?<![A-Za-z0-9]){pattern}(?:e?s)?(?![A-Za-z0-9])", quote, re.IGNORECASE)
    return [match.span() for match in whole] if pattern else []
