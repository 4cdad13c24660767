"""A rule-based sentence splitter."""

from __future__ import annotations

import re
from collections.abc import Iterator

MAX_SENTENCE = 1500

_END = re.compile(r"""(?<![.!?…])[.!?…।؟]{1,6}["'’”»)\]]{0,3}(?= \S)|[。！？]+[”’」』）]*""")
_DOTTED = re.compile(r"(?:[^\W\d_]{1,2}\.)+[^\W\d_]")
_NAME_AND_VERB = re.compile(r"(?!an? |the )\S+ (?:[a-z]+(?:s|ed)|can|will|must|may|now) ")
_INITIAL = re.compile(r"[A-Z]\.(?: |$)")


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_NEVER_LAST = _words(
    "e.g i.e eg ie cf vs viz mr mrs dr prof st mt messrs mme mlle approx incl excl esp resp a.k.a w.r.t "
    "z.b d.h bzw vgl ggf sog inkl gem p.ex sra"
)
_BEFORE_NUMBER = _words(
    "art arts no nos nr p pp para paras par sec sect fig figs tab eq eqs ch chap vol ver v rev ref abs ca "
    "reg dir app pt ed op núm lit jan feb mar apr jun jul aug sep sept oct nov dec max min est tel ext pub l"
)
_SOMETIMES_LAST = _words("etc inc ltd co corp llc plc jr sr al dept univ bros seq ibid usw cit gov assn")
_OPENERS = _words(
    "The This That These Those It Its They Their We Our You He She I A An In On For If When However But "
    "As There Each All Any Such To Both Since While After Before Although"
)
_BEFORE_LETTER = _words("annex appendix part section class type plan option figure table level tier schedule")
_NEVER_FIRST = _words("and or of to in is are was were has have for with by that which as at on from but")


def split_sentences(text: str, start: int = 0, end: int | None = None) -> Iterator[tuple[int, int]]:
    """The spans of the sentences in `text[start:end]`, which is one clean line."""
    end = len(text) if end is None else end
    for stop in _END.finditer(text, start, end):
        if _ends_sentence(text, start, stop, end):
            yield from bounded_spans(text, start, stop.end())
            start = stop.end()
    yield from bounded_spans(text, start, end)


def bounded_spans(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    """The span without its outer spaces, cut at the best pauses if it is too long for a sentence."""
    while start < end:
        cut = end
        if end - start > MAX_SENTENCE:
            cut = start + MAX_SENTENCE
            for pause in (" | ", "; ", "；", ": ", ", ", "，", " "):
                if (at := text.rfind(pause, start + MAX_SENTENCE // 3, cut)) >= 0:
                    cut = at + len(pause)
                    break
        piece = text[start:cut]
        if body := piece.strip(" |"):
            first = start + len(piece) - len(piece.lstrip(" |"))
            yield first, first + len(body)
        start = cut


def _ends_sentence(text: str, start: int, stop: re.Match[str], end: int) -> bool:
    mark = stop[0]
    if mark[0] in "。！？":
        return True
    before = text[max(start, stop.start() - 80) : stop.start()].split(" ")
    after = text[stop.end() + 1 : min(end, stop.end() + 40)]
    following = after.split(" ")[0].rstrip(",")
    if not following or following in _NEVER_FIRST or following[0] in ",;:)»":
        return False
    if mark != ".":
        if not following[0].islower():
            return True
        is_aside = mark[-1] not in "!?." or mark.startswith("..")
        return not is_aside and bool(_NAME_AND_VERB.match(after))
    word = before[-1].lstrip("([\"'‘“")
    lower = word.lower()
    if lower in _NEVER_LAST or word == "Ms" or following in ("e.g.", "i.e."):
        return False
    if lower in _BEFORE_NUMBER and re.match(r"[\d(§]|[IVXL]+\b|[A-Z][.\d]", following):
        return False
    if lower in _SOMETIMES_LAST or (_DOTTED.fullmatch(word) and (word.isupper() or len(word) <= 4)):
        return following in _OPENERS or (lower == "etc" and following[0].isupper())
    if len(word) == 1 and word.isalpha():
        return following in _OPENERS or not _is_initial(before, after)
    if word.isdigit() and len(word) <= 2:
        is_caption = len(before) == 2 and before[0] in ("Table", "Figure", "Fig.", "Step")
        return (
            len(before) > 1 and not is_caption and before[-2].lower() not in ("am", "vom", "zum", "dem", "den", "der")
        )
    return True


def _is_initial(before: list[str], after: str) -> bool:
    """Tell "Ana M. Ruiz" and "by J. Doe" from "written in C. Zeta uses it"."""
    if len(before) == 1 or _INITIAL.match(after) or before[-1] in ("v", "z"):
        return True
    previous = before[-2]
    if not before[-1].isupper() or not after[0].isupper() or previous.lower() in _BEFORE_LETTER:
        return False
    return previous[:1].isupper() or previous.endswith(",") or previous in ("by", "and", "par", "von", "z.")
