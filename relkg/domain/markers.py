"""The bullets and numbers that open list items, and which number follows which."""

from __future__ import annotations

import re

LABEL = r"(?:\d{1,3}[a-z]?|[ivx]{2,6}|[IVX]{2,5}|[a-zA-Z]|a[a-z]|[b-z]a)"
BULLET = re.compile(r"[•◦▪▫■□●○‣⁃∙·►▶➢➤✓✔❖\ue000-\uf8ff] ?|[-*+–—] ")
ENUMERATOR = re.compile(
    rf"(?:\({LABEL}\)|{LABEL}\)|(?:\d{{1,3}}[a-z]?|[a-z]|[ivx]{{2,5}}|\d{{1,2}}(?:\.\d{{1,2}})+)\.) "
    r"|\d{1,2}(?:\.\d{1,2}){1,3} (?=[A-Z][a-z]* [a-z])|[A-H]\. (?=\w+ [a-z])"
    r"|\d{1,2}(?:\.\d{1,2}){1,3} (?=(?:The|An?|All|Each|Every|Any|No|If) .* [a-z]{2}|[A-Z].* (?:must|shall|may) )"
    r"|（[\d一二三四五六七八九十]{1,3}） ?|[\d一二三四五六七八九十]{1,3}、 ?"
)
RECITALS = re.compile(r"whereas|considérant ce qui suit|considerando|in erwägung .*", re.IGNORECASE)

Place = tuple[str, int]
"""A list's style, such as "(a)", and a position in it."""


def marker_of(text: str) -> str:
    """The bullet or enumerator that the text opens with, and the space after it."""
    found = BULLET.match(text) or ENUMERATOR.match(text)
    return found[0] if found else ""


def roman(number: int) -> str:
    """A number in small Roman numerals."""
    digits = (("m", "", ""), ("c", "d", "m"), ("x", "l", "c"), ("i", "v", "x"))
    shapes = ("", "0", "00", "000", "01", "1", "10", "100", "1000", "02")
    pairs = zip(digits, f"{number % 4000:04}", strict=True)
    return "".join(signs[int(sign)] for signs, digit in pairs for sign in shapes[int(digit)])


_ROMAN = {roman(number): number for number in range(1, 40)}


def is_marker(text: str) -> bool:
    return bool(text) and marker_of(text + " ").strip() == text


def places(marker: str) -> set[Place]:
    """What an enumerator may stand for: "(i)" is the ninth letter or the first numeral."""
    found = re.search(r"(\w+)\W*$", marker)
    if not found:
        return set()
    label = found[1]
    style = marker.strip().replace(label, "{}") if found.start() < 2 else marker[: found.start()]
    if number := re.match(r"\d+", label):
        return {(style + "1", int(number[0]))}
    if not label.isascii():
        return {(style + "一", "一二三四五六七八九十".find(label[-1]) + 1 + 10 * (len(label) > 1))}
    style += "^" * label.isupper()
    label = label.lower()
    readings = {(style + "i", _ROMAN[label])} if label in _ROMAN else set()
    if len(label) == 1 or not readings:
        readings.add((style + "a", ord(label[0]) - 96))
        if len(label) == 2 and label[0] == "a":
            readings.add((style + "a", ord(label[1]) - 96 + 26))
    return readings


def follows(earlier: set[Place], later: set[Place], within: int = 1) -> set[Place]:
    """The readings of `later` that carry on from `earlier`."""
    return {(s, n) for s, n in later for style, m in earlier if s == style and 0 < n - m <= within}
