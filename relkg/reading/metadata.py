"""A document's short title and date."""

from __future__ import annotations

import re
from collections.abc import Iterable
from datetime import date

from relkg.reading.blocks import Draft, clean

_MONTHS = {
    name: number
    for names in (
        "january february march april may june july august september october november december",
        "jan feb mar apr may jun jul aug sep oct nov dec",
        "janvier février mars avril mai juin juillet août septembre octobre novembre décembre",
        "januar februar märz april mai juni juli august september oktober november dezember",
        "enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre",
    )
    for number, name in enumerate(names.split(), 1)
}
_NUMERIC = re.compile(r"(?<!\d)((?:19|20)\d\d)([-_./]?)(\d\d)\2(\d\d)(?!\d)")
_YEAR_MONTH = re.compile(r"(?<!\d)((?:19|20)\d\d)[-_](\d\d)(?!\d)")
_DAY_FIRST = re.compile(r"\b(\d\d?)(?:st|nd|rd|th|er|\.)? (?:de )?([^\W\d]{3,10})\.?,? (?:de )?(\d{4})\b")
_MONTH_FIRST = re.compile(r"\b([^\W\d]{3,10})\.? (\d\d?)(?:st|nd|rd|th)?,? (\d{4})\b")
_DATE_LINE = re.compile(r"(?:(?:date|dated|published|issued|effective|(?:last )?updated)(?: on)?:? )?", re.I)

_DESIGNATION = re.compile(
    r"(?P<kind>(?:(?:commission|council|delegated|implementing) ){0,2}"
    r"(?:regulation|directive|decision|recommendation|règlement|décision|verordnung|richtlinie|reglamento"
    r"|directiva|regolamento|direttiva)) (?P<number>(?:\([A-Za-z, ]{2,14}\) )?(?:N[or°º]\.? ?)?"
    r"\d{1,4}/(?:\d{1,4}|…|\.\.\.)(?:/[A-Z]{2,7})?)(?= (?:of|du|de|des|del|vom) )",
    re.IGNORECASE,
)
_TITLE_END = re.compile(r"\((?:Text|Testo)|THE EUROPEAN [A-Z ]+,|THE COUNCIL OF|Having regard|L[EA] [A-Z]{4}")
_SHORT_NAME = re.compile(
    r"\([‘“\"']?((?=[^()]*(?:regulation|directive|act\b|code\b|law\b|règlement|verordnung|richtlinie"
    r"|reglamento|directiva|regolamento|direttiva))[^()/]{5,90}?)[’”\"']?\)",
    re.IGNORECASE,
)
_CITED_AS = re.compile(r"This (?:Act|Order) may be cited as (?:the )?[‘“\"']*([A-Z][^.’”\"]{4,100})")
_PLACEHOLDER = re.compile(
    r"\.(?:xml|docx?|pdf|html?|pptx?|xlsx?|indd|tex|dvi|txt|rtf)$|^microsoft \w+ - |^\W*$"
    r"|^\(?(?:untitled.*|document ?\d*|title|slide \d+|(?:powerpoint )?presentation|word document"
    r"|anonymous|unspecified)\)?$",
    re.IGNORECASE,
)
_SUBJECT = re.compile(r"\b(?:on|laying down|establishing|concerning) .{5,200}?(?=,? (?:and )?(?:amending|repealing)|$)")
_OPENING_BLOCKS = 12
_COVER_BLOCKS = 40


def title_of(draft: Draft) -> str:
    if law := _law(draft):
        return law[0]
    for block in draft.blocks[:40]:
        if cited := _CITED_AS.search(block.text):
            return cited[1]
    title = clean(draft.title)
    if not _PLACEHOLDER.search(title):
        return title[:300]
    headings = (block.text for block in draft.blocks[:_OPENING_BLOCKS] if block.kind == "heading")
    return next(headings, "")[:300]


def date_of(draft: Draft, name: str) -> str | None:
    """The date that the author states, else the file name's, else the one that the software recorded."""
    law = _law(draft)
    return (
        draft.stated_date
        or (law and law[1])
        or date_line(block.text for block in draft.blocks[:_OPENING_BLOCKS])
        or _date_in_name(re.split(r"[/\\]", name)[-1])
        or draft.file_date
    )


def parse_date(text: str) -> str | None:
    """The first unambiguous date in the text, in ISO form."""
    found = _find_date(text)
    return found[0] if found else None


def _find_date(text: str) -> tuple[str, str] | None:
    candidates = [(m, m[1], int(m[3]), m[4]) for m in _NUMERIC.finditer(text)]
    candidates += [(m, m[3], _MONTHS.get(m[2].lower(), 0), m[1]) for m in _DAY_FIRST.finditer(text)]
    candidates += [(m, m[3], _MONTHS.get(m[1].lower(), 0), m[2]) for m in _MONTH_FIRST.finditer(text)]
    for found, year, month, day in sorted(candidates, key=lambda candidate: candidate[0].start()):
        if iso := _iso(int(year), month, int(day)):
            return iso, found[0]
    return None


def _iso(year: int, month: int, day: int) -> str | None:
    try:
        return date(year, month, day).isoformat()
    except ValueError:
        return None


def _date_in_name(name: str) -> str | None:
    month = _YEAR_MONTH.search(name)
    return parse_date(name.replace("_", " ")) or parse_date(name) or (month and _iso(int(month[1]), int(month[2]), 1))


def date_line(lines: Iterable[str]) -> str | None:
    """A date that stands alone, as on a title page."""
    for line in lines:
        found = _find_date(line) if len(line) < 50 else None
        if found and _DATE_LINE.fullmatch(line.replace(found[1], "").rstrip(".")):
            return found[0]
    return None


def _law(draft: Draft) -> tuple[str, str | None] | None:
    """The short title and date of an EU act, if the document opens with its full title."""
    opening = draft.blocks[:_COVER_BLOCKS]
    for at, block in enumerate(opening):
        if not _DESIGNATION.match(block.text + " of "):
            if block.kind == "prose" and len(block.text) > 60 and block.text.endswith("."):
                break
            continue
        full = _TITLE_END.split(" ".join(later.text[:1500] for later in opening[at : at + 8]))[0]
        found = _DESIGNATION.match(full)
        is_official = found and (found["kind"].isupper() or (at == 0 and not block.text.endswith(".")))
        if found and is_official:
            return _short_title(full, found), parse_date(full[found.end() :][:120])
    return None


def _short_title(full: str, designation: re.Match[str]) -> str:
    names = [name for name in _SHORT_NAME.finditer(full) if not full[name.end() :].strip()[:1].islower()]
    if names:
        return names[-1][1]
    kind = designation["kind"].title()
    # An act that is not yet published has no number, so only its subject tells it from others.
    subject = None if designation["number"][-1].isalnum() else _SUBJECT.search(full)
    return f"{kind} {subject[0].strip() if subject else designation['number']}"
