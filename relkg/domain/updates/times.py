"""The words of a statement that say when."""

from __future__ import annotations

import re
from datetime import date

_MONTH = "(?:January|February|March|April|May|June|July|August|September|October|November|December)"
_YEAR = r"(?:19|20)\d\d"
_DAY = r"\d\d?(?:st|nd|rd|th)?"
_WEEKDAY = r"(?:Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)day"
_UNIT = rf"(?:day|week|month|quarter|year|spring|summer|autumn|fall|winter|{_WEEKDAY})"
_DATE = rf"(?:(?:(?:the )?{_DAY} (?:of )?)?{_MONTH}(?: {_DAY}\b,?)?(?: {_YEAR})?|(?:Q[1-4] )?{_YEAR}(?:-\d\d-\d\d)?)"
_TIME = (
    r"(?:(?<!for )(?:right )?now|today|yesterday|recently|currently|nowadays|these days|again|too|as well|for good"
    rf"|(?:since |earlier )?(?:last|this) (?:{_UNIT}|{_MONTH}|morning)|(?:\w+|a few) {_UNIT}s? ago|after \w+ years"
    rf"|(?:in|since|on|as of|at the (?:end|start|beginning) of) (?:{_DATE}|{_WEEKDAY}|today|last {_UNIT}))"
)
_FUTURE = re.compile(
    r"\b(?:joins|starts|begins|leaves|quits|moves|relocates|retires|resigns|tomorrow|soon"
    rf"|next (?:{_UNIT}|{_MONTH})|(?:is|are) (?:joining|starting|leaving|quitting|moving|relocating|retiring|dropping)"
    rf"|(?:works|lives) .* (?:from|starting)(?: in| on)? (?:\d|{_WEEKDAY}|{_MONTH})\w*)\b"
)


def without_time(text: str) -> str:
    """The clause without the past or present time that opens or closes it."""
    text = re.sub(rf"(?i)^{_TIME}(?:, | (?=(?-i:[A-Z])))", "", text)
    return re.sub(rf"(?i)(?:,? {_TIME})+[.!]*$", "", text)


def is_future(sentence: str) -> bool:
    return bool(_FUTURE.search(sentence)) or any(year > date.today().year for year in _years(sentence))


def is_long_ago(sentence: str) -> bool:
    return bool(re.search(r"\byears ago\b", sentence)) or any(y < date.today().year - 1 for y in _years(sentence))


def is_for_a_time(sentence: str) -> bool:
    """Whether it speaks only of some day or period, as "does not work today" does."""
    period = rf"today|tonight|yesterday|(?:last|this) (?:{_UNIT}|morning)|(?:in|on) (?:{_DATE}|{_WEEKDAY})|for now"
    return bool(re.search(rf"(?i)(?<!since )(?<!as of )\b(?:{period})\b", sentence))


def date_in(sentence: str) -> str | None:
    """The one date that it gives, if that has its year, and so stays clear."""
    dates = set(re.findall(rf"(?i)\b(?:in|on|since|as of|until|end of) ({_DATE})", sentence))
    return found if len(dates) == 1 and re.search(_YEAR, found := dates.pop()) else None


def _years(text: str) -> list[int]:
    return [int(year) for year in re.findall(rf"\b(?:in|on|from) (?:\d\d? )?(?:\w+ )?(?:\d\d?, )?({_YEAR})\b", text)]
