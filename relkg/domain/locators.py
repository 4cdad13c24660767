"""Where a place in a document is, as a person cites it. Made from the text, its headings and its list markers."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from itertools import pairwise, takewhile
from typing import Literal

from relkg.domain.markers import RECITALS, Place, follows, marker_of, places

SectionKind = Literal["untitled", "recital", "article", "annex", "clause", "heading"]

_NUMBER = r"\d{1,4}(?:[.-]\d{1,4})*[a-zA-Z]?|[IVXLC]{1,7}|[A-Z]|premier"
_DIVISION = re.compile(
    r"(?:(?P<article>(?i:article|art\.|artikel|artículo|articolo|artigo|clause|rule)|§)"
    r"|(?P<annex>(?i:annexe?|anhang|anexo|allegato|bijlage|appendix|schedule|exhibit))"
    r"|(?P<section>(?i:section|sec\.|abschnitt))"
    r"|(?P<group>(?i:chapter|title|part|chapitre|titre|partie|kapitel|teil|capítulo|capo)))"
    rf"(?: ?(?<=[ §])(?P<number>{_NUMBER}))?(?P<title>\.?$|[.:]? (?:[–—:-] )?(?=[^\Wa-z\d]|[(‘“\"]))"
    r"|(?P<chinese>第[\d一二三四五六七八九十百零]{1,6}条)"
)
_CLAUSE = re.compile(
    r"((?:[A-Z]\.)?\d{1,2}(?:\.\d{1,3}){1,5}|[A-Z]\.\d{1,2})\.? (?![KMGT]i?(?:B|Hz)\b)(?=[^\Wa-z\d]|[(‘“\"]|\| .*\.$)"
)
_NUMBERED_HEADING = re.compile(r"(\d{1,2})[.)]? (?=[^\W\d])")
_JOINED_MARKER = re.compile(r"\((?:\d{1,3}|[a-zA-Z]|[ivx]{2,5})\)(?=\(\w{1,4}\)[ (])")
_CLOSING_WORDS = re.compile(
    r"This Regulation shall be binding in its entirety|Le présent règlement est obligatoire dans"
    r"|Done at \w+,|Fait à \w+,|Geschehen zu |IN WITNESS WHEREOF"
)
_QUOTATION_END = re.compile(r"[’”»'\"][.;,]?(?: and| or)?$")
_MAX_QUOTATION = 150
"""In lines."""
_MAX_TITLE = 250
_MAX_DEPTH = 8


@dataclass(frozen=True, slots=True)
class Section:
    title: str
    """Such as "Article 33 Notification of a breach" or "5.2". Empty for text that stands under no heading."""
    start: int
    end: int
    kind: SectionKind
    locator: str | None


@dataclass(slots=True)
class _Line:
    start: int
    text: str
    is_heading: bool
    is_item: bool = False
    has_lead_in: bool = False
    is_quoted: bool = False
    """Whether it is part of another text that this one quotes, as an amendment does."""
    clause: str = ""
    markers: list[str] = field(default_factory=list)
    division: re.Match[str] | None = None
    upcoming: set[Place] = field(default_factory=set)
    """What the next marker in the same section may stand for."""


class Outline:
    """A document's sections, and the locator of each line. `items` says of each list item if it has a lead-in."""

    def __init__(self, text: str, headings: Iterable[tuple[int, str]], items: Mapping[int, bool]) -> None:
        lines = _lines(text, dict(headings), items)
        walk = _Walk(lines)
        self._starts = [line.start for line in lines]
        self._locators = [walk.locate(line, before) for before, line in pairwise([_Line(0, "", False), *lines])]
        ends = [section.start for section in walk.openings[1:]] + [len(text)]
        bounded = (replace(section, end=end) for section, end in zip(walk.openings, ends, strict=True))
        self.sections = tuple(section for section in bounded if section.start < section.end)

    def locator_at(self, offset: int) -> str | None:
        return self._locators[max(0, bisect_right(self._starts, offset) - 1)]


def _lines(text: str, headings: Mapping[int, str], items: Mapping[int, bool]) -> list[_Line]:
    lines, start = [], 0
    for words in text.split("\n"):
        line = _Line(start, words, headings.get(start) == words)
        body = _read_numbers(line)
        line.is_item = start in items or start + body in items
        line.has_lead_in = items.get(start, False) or items.get(start + body, False)
        lines.append(line)
        start += len(words) + 1
    _mark_quotations(lines)
    upcoming: set[Place] = set()
    for line in reversed(lines):
        line.upcoming = upcoming
        if line.division or line.clause:
            upcoming = set()
        elif line.markers:
            upcoming = places(line.markers[0])
    return lines


def _read_numbers(line: _Line) -> int:
    """Note the division, clause number or markers that the line opens with, and say where its words begin."""
    text, at = line.text, 0
    found = _DIVISION.match(text)
    if found and (found["number"] or found["chinese"] or (found["annex"] and line.is_heading)):
        is_title = len(text) < _MAX_TITLE and text[-1] not in ".,;:" and " | " not in text
        if line.is_heading or is_title or found["chinese"] or found["title"].strip() or text[0] == "§":
            line.division = found
            return 0
    if clause := _CLAUSE.match(text):
        line.clause, at = clause[1], clause.end()
    while len(line.markers) < 4:
        joined = _JOINED_MARKER.match(text, at)
        marker = joined[0] if joined else marker_of(text[at : at + 40])
        if not places(marker):
            break
        line.markers.append(marker)
        at += len(marker)
    return at


def _mark_quotations(lines: list[_Line]) -> None:
    """The numbers inside a quotation of several lines are those of the text that is quoted."""
    for at, line in enumerate(lines):
        if line.is_quoted or not line.text.startswith(("‘", "“", "«", '"', "'")):
            continue
        words = line.text[1:].lstrip()
        is_announced = at > 0 and lines[at - 1].text.endswith(":") and not re.search(r"[’”»\"'](?!\w)", words[:80])
        if not (is_announced or marker_of(words) or _DIVISION.match(words)):
            continue
        following = [line, *takewhile(lambda later: not later.is_heading, lines[at + 1 : at + _MAX_QUOTATION])]
        if (opener := _DIVISION.match(words)) and opener["number"]:  # Whole articles are quoted with their headings.
            following = lines[at : at + _MAX_QUOTATION]
        length = next((n for n, later in enumerate(following, 1) if _QUOTATION_END.search(later.text[-8:])), 0)
        # A quotation that is not closed before the next one opens is taken to be one line long.
        if any(later.text[:1] == line.text[0] and marker_of(later.text[1:]) for later in following[1:length]):
            length = 1
        for quoted in following[:length]:
            quoted.is_quoted, quoted.division, quoted.clause, quoted.markers = True, None, "", []


def _numbers_its_paragraphs(lines: list[_Line]) -> bool:
    """Whether "1.", "2." and so on count clauses through the whole text, and not the steps under one heading."""
    numbers, headings_above, headings = [], set(), 0
    for line in lines:
        headings += line.is_heading
        if line.markers and line.markers[0][0].isdigit() and not (line.is_heading or line.has_lead_in):
            numbers.append(min(places(line.markers[0]))[1])
            headings_above.add(headings)
    is_throughout = len(headings_above) > 1 or (headings <= 1 and len(numbers) * 8 > len(lines))
    return is_throughout and all(a < b for a, b in pairwise(numbers))


class _Walk:
    """Goes through the lines in order, keeping the provision and the lists that are open."""

    def __init__(self, lines: list[_Line]) -> None:
        self.openings: list[Section] = [Section("", 0, 0, "untitled", None)]
        """The sections so far, without their ends."""
        self._last_article = max((ln.start for ln in lines if ln.division and ln.division["article"]), default=-1)
        self._has_clauses = _numbers_its_paragraphs(lines)
        self._heading: str | None = None
        self._annex = ""
        self._division = ""
        """Such as "Article 7" or "Annex I, Section A"."""
        self._number = ""
        """What list markers are appended to: the division, or a clause, or the number of a heading."""
        self._clause = ""
        self._levels: list[tuple[str, set[Place]]] = []
        self._opens_with_paragraph = False
        self._recital: int | None = None

    def locate(self, line: _Line, before: _Line) -> str | None:
        if line.is_quoted:
            pass
        elif line.division:
            self._open_division(line, line.division)
        elif self._is_title(line, before):
            self.openings[-1] = replace(self.openings[-1], title=f"{before.text} {line.text}")
        elif line.clause:
            self._open_clause(line, before)
        elif line.is_heading and not (line.markers and self._is_inside_division(line)):
            self._open_heading(line)
        elif not self._follow_preamble(line):
            self._follow_lists(line, before)
        return self._locator()

    def _locator(self) -> str | None:
        labels = [label for label, _ in self._levels]
        number = self._number
        if not number and self._has_clauses and self._opens_with_paragraph and labels:
            number = labels.pop(0)
        elif not number or (number.isdigit() and not labels):
            return self._heading
        return number + "".join(f"({label})" for label in labels)

    def _open(self, line: _Line, kind: SectionKind, number: str, title: str) -> None:
        self._number, self._levels, self._clause = number, [], ""
        self.openings.append(Section(title, line.start, 0, kind, self._locator()))

    def _is_inside_division(self, line: _Line) -> bool:
        return bool(self._annex or (self._division and line.start < self._last_article))

    @staticmethod
    def _is_title(line: _Line, before: _Line) -> bool:
        """Whether the line names the division whose number stands alone above it."""
        is_bare = before.division is not None and before.division.end() == len(before.text)
        is_name = line.is_heading or (len(line.text) < _MAX_TITLE and line.text[-1:] not in ".,;:")
        return is_bare and is_name and not (line.markers or line.clause or " | " in line.text)

    def _open_division(self, line: _Line, found: re.Match[str]) -> None:
        word = found["article"] or found["annex"] or found["section"] or found["group"]
        number = "1" if found["number"] == "premier" else found["number"] or ""
        name = found["chinese"] or f"{word.capitalize()} {number}".strip()
        title = line.text if len(line.text) < _MAX_TITLE and line.text[-1] not in ".;:。" else name
        self._recital, self._heading = None, title
        if found["annex"]:
            self._annex = name
        elif self._annex:
            name = f"{self._annex}, {name}"
        elif found["group"]:
            name = ""
        self._division = name
        self._open(line, "annex" if self._annex else "article" if name else "heading", name, title)

    def _open_clause(self, line: _Line, before: _Line) -> None:
        word, _, number = self._division.rpartition(" ")
        if self._division and line.clause.startswith(f"{number}."):
            self._number, self._levels = f"{word} {line.clause}", []
        elif self._annex:
            self._number, self._levels = f"{self._division}({line.clause})", []
        else:
            self._division = ""
            self._open(line, "clause", line.clause, line.text if line.is_heading else line.clause)
        self._clause = line.clause
        for marker in line.markers:
            self._enter(marker, line, before)

    def _open_heading(self, line: _Line) -> None:
        if self._is_inside_division(line):
            return
        numbered = _NUMBERED_HEADING.match(line.text)
        self._heading, self._division = line.text, ""
        self._open(line, "heading", numbered[1] if numbered else "", line.text)

    def _follow_preamble(self, line: _Line) -> bool:
        """Take in a line that opens or ends a law's recitals, or ends its articles. False for any other."""
        text = line.text
        if text.endswith(":") and len(text) < 60 and RECITALS.fullmatch(text[:-1].strip()):
            self._recital = 0
        elif self._recital is not None and (number := re.match(r"\((\d{1,3})\) ", text)):
            if not 0 < int(number[1]) - self._recital <= 3:
                return True
            self._recital = int(number[1])
            self._open(line, "recital", f"Recital {self._recital}", f"Recital {self._recital}")
        elif (self._recital and text.isupper() and text.endswith(":")) or (
            self._division and not self._annex and line.start > self._last_article and _CLOSING_WORDS.match(text)
        ):
            self._recital, self._heading, self._division = None, None, ""
            self._open(line, "untitled", "", "")
        else:
            return False
        return True

    def _follow_lists(self, line: _Line, before: _Line) -> None:
        if line.markers and line.markers[0][0].isdigit() and not line.has_lead_in and self._clause:
            number = min(places(line.markers[0]))[1]
            if self._clause.startswith(f"{number - 1}."):  # "4." ends "3.2".
                self._number, self._levels, self._clause = self._division, [], ""
        for marker in line.markers:
            self._enter(marker, line, before)
        if line.markers and not self._number and len(self._levels) == 1 and self._locator() != self._heading:
            self.openings.append(Section(self._levels[0][0], line.start, 0, "clause", self._locator()))
        if not line.markers and not line.is_item and not before.text.endswith(":"):
            del self._levels[self._depth_of_paragraph(line) :]

    def _depth_of_paragraph(self, line: _Line) -> int:
        """A paragraph without a marker belongs to the item whose list goes on after it, else to the numbered one."""
        if (continued := self._level_continued_by(line.upcoming, 1)) is not None:
            return continued + 1
        return 1 if self._opens_with_paragraph else 0

    def _level_continued_by(self, marker: set[Place], within: int) -> int | None:
        levels = reversed(range(len(self._levels)))
        return next((at for at in levels if follows(self._levels[at][1], marker, within)), None)

    def _enter(self, marker: str, line: _Line, before: _Line) -> None:
        here = places(marker)
        first = {place for place in here if place[1] == 1}
        # After "(h)", "(i)" is a numeral only if "(ii)" comes next.
        is_numeral = len(here) > 1 and bool(follows(first, line.upcoming))
        depth = None if is_numeral else self._level_continued_by(here, 1)
        if depth is not None:
            here = follows(self._levels[depth][1], here)
        else:
            here = first or here
            styles = {style for style, _ in here}
            alike = [at for at, (_, last) in enumerate(self._levels) if styles & {style for style, _ in last}]
            is_nested = bool(first) and bool(before.markers) and before.text.endswith(":")
            depth = alike[-1] if alike and not is_nested else min(len(self._levels), _MAX_DEPTH)
        label = re.findall(r"\w+", marker)[-1]
        self._levels[depth:] = [(label, here)]
        if depth == 0:
            self._opens_with_paragraph = label[0].isdigit() and not line.has_lead_in
