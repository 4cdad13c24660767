"""Cutting a document into the parts that a reviewer reads one at a time."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from dataclasses import dataclass, replace

from relkg.domain.locators import Section
from relkg.domain.text import DocumentText

_GATHERED = 5000
"""Recitals and numbered clauses are read together up to this many characters."""
_LONGEST = 12_000


@dataclass(frozen=True, slots=True)
class Part:
    title: str
    start: int
    end: int
    under: str = ""
    """The headings before it that have no text of their own, such as a chapter's."""


def parts_of(document: DocumentText) -> list[Part]:
    """They cover the text, and do not overlap."""
    parts: list[Part] = []
    bare: list[Section] = []
    for group in _groups(document):
        first, last = group[0], group[-1]
        is_bare = len(group) == 1 and document.text[first.start : first.end].strip() == first.title
        if is_bare and last.end < len(document.text):
            bare.append(first)
            continue
        whole = Part(_title(group), (bare or group)[0].start, last.end, " · ".join(each.title for each in bare))
        parts += _shortened(whole, document)
        bare = []
    return parts


def _groups(document: DocumentText) -> list[list[Section]]:
    groups: list[list[Section]] = []
    for section in document.sections:
        first = groups[-1][0] if groups else None
        is_numbered_line = section.kind == "clause" and section.title == section.locator
        belongs = first and (is_numbered_line or section.kind == first.kind == "recital")
        if first and belongs and section.end - first.start <= _GATHERED:
            groups[-1].append(section)
        else:
            groups.append([section])
    return groups


def _title(group: list[Section]) -> str:
    first, last = group[0], group[-1]
    if first.kind == "recital" and len(group) > 1:
        return f"Recitals {first.title.split()[-1]} to {last.title.split()[-1]}"
    if first.title == first.locator and first.kind == "clause" and len(group) > 1:
        return f"{first.title} to {last.title}"
    return first.title or ("Opening text" if first.start == 0 else "Further text")


def _shortened(part: Part, document: DocumentText) -> Iterator[Part]:
    """A long part in pieces of about equal length, cut before a sentence that is no list item if there is one."""
    pieces = -(-(part.end - part.start) // _LONGEST)
    inside = [each for each in document.sentences if part.start < each.start < part.end] if pieces > 1 else []
    cuts = {part.start, part.end}
    for number in range(1, pieces if inside else 0):
        aim = part.start + (part.end - part.start) * number // pieces
        best = min(inside, key=lambda each: abs(each.start - aim) + (each.lead_in is not None) * _LONGEST // 4)
        line = document.text.rfind("\n", part.start, best.start) + 1
        cuts.add(line if line and best.start - line < _LONGEST // 4 else best.start)
    ordered = sorted(cuts)
    for number, (start, end) in enumerate(itertools.pairwise(ordered), 1):
        title = part.title if len(ordered) == 2 else f"{part.title} ({number} of {len(ordered) - 1})"
        yield replace(part, title=title, start=start, end=end, under=part.under if number == 1 else "")
