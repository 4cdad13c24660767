"""What Word works out as it shows a document: inherited formatting and automatic numbers."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from lxml import etree

from relkg.reading.checkboxes import BOX_BULLETS
from relkg.reading.numbers import counted

_LETTERED = {"lowerLetter": "a", "upperLetter": "A", "lowerRoman": "i", "upperRoman": "I"}


def attribute(element: etree._Element | None, name: str = "val") -> str | None:
    """An attribute in the element's own namespace, which differs between Word's strict and usual formats."""
    return None if element is None else element.get(f"{element.tag.partition('}')[0]}}}{name}")


def number(element: etree._Element | None, default: int = 0) -> int:
    value = attribute(element) or ""
    return int(value) if value.isdecimal() else default


def is_on(switch: etree._Element | None) -> bool:
    return switch is not None and attribute(switch) not in ("0", "false", "off")


class Styles:
    def __init__(self, root: etree._Element) -> None:
        self._by_id = {attribute(style, "styleId"): style for style in root.iterfind("{*}style")}
        self._found: dict[tuple[str | None, str], etree._Element | None] = {}

    def lineage(self, style_id: str | None) -> Iterator[etree._Element]:
        """The style, and those that it is based on."""
        seen = set()
        while style_id in self._by_id and style_id not in seen:
            seen.add(style_id)
            yield self._by_id[style_id]
            style_id = attribute(self._by_id[style_id].find("{*}basedOn"))

    def find(self, style_id: str | None, path: str) -> etree._Element | None:
        if (style_id, path) not in self._found:
            settings = (style.find(path) for style in self.lineage(style_id))
            self._found[style_id, path] = next((setting for setting in settings if setting is not None), None)
        return self._found[style_id, path]

    def of_paragraph(self, paragraph: etree._Element, path: str) -> etree._Element | None:
        own = paragraph.find(path)
        return own if own is not None else self.find(style_of(paragraph), path)


def style_of(paragraph: etree._Element) -> str | None:
    return attribute(paragraph.find("{*}pPr/{*}pStyle"))


class Label(NamedTuple):
    text: str
    """Such as "7.1" or "(a)". Empty for a bullet."""
    level: int


class Numbering:
    """Counts a document's numbered paragraphs, which must be given in order."""

    def __init__(self, root: etree._Element, styles: Styles) -> None:
        self._styles = styles
        self._lists = {attribute(each, "numId"): each for each in root.iterfind("{*}num")}
        self._schemes = {attribute(each, "abstractNumId"): each for each in root.iterfind("{*}abstractNum")}
        self._levels: dict[str | None, tuple[str | None, dict[int, etree._Element]]] = {}
        self._counts: dict[str | None, dict[int, int]] = {}
        self._begun: set[tuple[str | None, int]] = set()

    def label(self, paragraph: etree._Element) -> Label | None:
        list_id = attribute(self._styles.of_paragraph(paragraph, "{*}pPr/{*}numPr/{*}numId"))
        if list_id in (None, "0"):
            return None
        scheme, levels = self._levels_of(list_id)
        style = style_of(paragraph)
        linked = (at for at, level in levels.items() if style and attribute(level.find("{*}pStyle")) == style)
        at = min(8, number(self._styles.of_paragraph(paragraph, "{*}pPr/{*}numPr/{*}ilvl"), next(linked, 0)))
        if at not in levels:
            return Label("", at)
        counts = self._count(list_id, scheme, levels, at)
        pattern = attribute(levels[at].find("{*}lvlText")) or ""
        if _format(levels[at]) == "bullet":
            return Label(pattern if pattern in BOX_BULLETS else "", at)
        is_legal = is_on(levels[at].find("{*}isLgl"))

        def written(place: re.Match[str]) -> str:
            level = int(place[1]) - 1
            return _written(counts.get(level, 1), "decimal" if is_legal else _format(levels.get(level)))

        return Label(re.sub(r"%([1-9])", written, pattern).strip(), at)

    def _levels_of(self, list_id: str | None) -> tuple[str | None, dict[int, etree._Element]]:
        if list_id not in self._levels:
            scheme_id = self._scheme_of(list_id)
            scheme = self._schemes.get(scheme_id)
            if scheme is not None and (link := attribute(scheme.find("{*}numStyleLink"))):
                scheme_id = self._scheme_of(attribute(self._styles.find(link, "{*}pPr/{*}numPr/{*}numId")))
            sources = [each for each in (self._schemes.get(scheme_id), self._lists.get(list_id)) if each is not None]
            levels = {int(attribute(level, "ilvl") or 0): level for each in sources for level in each.iter("{*}lvl")}
            self._levels[list_id] = scheme_id, levels
        return self._levels[list_id]

    def _scheme_of(self, list_id: str | None) -> str | None:
        return attribute(self._lists[list_id].find("{*}abstractNumId")) if list_id in self._lists else None

    def _count(
        self, list_id: str | None, scheme: str | None, levels: dict[int, etree._Element], at: int
    ) -> dict[int, int]:
        """Lists of one scheme count on from each other, unless one says where it starts."""
        counts = self._counts.setdefault(scheme, {})
        for above in range(at):
            counts.setdefault(above, number(levels[above].find("{*}start"), 1) if above in levels else 1)
        counts[at] = counts[at] + 1 if at in counts else number(levels[at].find("{*}start"), 1)
        if (list_id, at) not in self._begun:
            self._begun.add((list_id, at))
            for override in self._lists[list_id].iterfind("{*}lvlOverride"):
                if attribute(override, "ilvl") == str(at):
                    counts[at] = number(override.find("{*}startOverride"), counts[at])
        for below in [level for level in counts if level > at]:
            if below not in levels or at < number(levels[below].find("{*}lvlRestart"), below):
                del counts[below]
        return counts


def _format(level: etree._Element | None) -> str:
    return (None if level is None else attribute(level.find(".//{*}numFmt"))) or "decimal"


def _written(count: int, style: str) -> str:
    return (
        ""
        if style == "none"
        else f"{count:02}"
        if style == "decimalZero"
        else counted(count, _LETTERED.get(style, "1"))
    )
