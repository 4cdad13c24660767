"""A cell's value as its number format shows it. Dates are written the ISO way, which cannot be misread."""

from __future__ import annotations

import re
from datetime import datetime, time
from decimal import ROUND_HALF_UP, Context, Decimal
from fractions import Fraction

_SECTION = re.compile(r'(?:"[^"]*"|\\.|\[[^\]]*\]|[^;])*')
_TOKEN = re.compile(
    r'"(?P<quoted>[^"]*)"|\\(?P<escaped>.)|\[\$(?P<currency>[^\]-]*)[^\]]*\]|\[[^\]]*\]|[_*].'
    r"|(?P<digits>(?i:general)|@|(?:[#0]+ )?[?#]+/[?#\d]+|\.?[#0?][#0?,.]*(?:[eE][+-]0+)?)|(?P<sign>.)"
)
_ROUNDING = Context(prec=400, rounding=ROUND_HALF_UP)


def shown(value: object, pattern: str) -> str:
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, datetime):
        return value.date().isoformat() if value.time() == time() else value.isoformat(" ", "minutes")
    if not isinstance(value, int | float):
        return str(value)
    if pattern == "General" or re.search(r"\[[<>=]", pattern):
        return f"{value:.15g}"
    sections = [found[0] for found in _SECTION.finditer(pattern) if found[0]] or ["General"]
    at = 1 if value < 0 and len(sections) > 1 else 2 if value == 0 and len(sections) > 2 else 0
    tokens = list(_TOKEN.finditer(sections[at]))
    size = abs(value) * (100 if any(token["sign"] == "%" for token in tokens) else 1)
    groups = [token["digits"] for token in tokens if token["digits"]]
    # Several groups, as in "000-0000", share out the digits from the right.
    rest = _digits(size, "".join(groups)) if groups else ""
    pieces = []
    for token in reversed(tokens):
        if token["digits"]:
            cut = 0 if len(groups) == 1 else -len(groups.pop())
            rest, piece = rest[:cut], rest[cut:]
        else:
            piece = token["quoted"] or token["escaped"] or token["currency"] or token["sign"] or ""
        pieces.append(piece)
    return "-" * (value < 0 and at == 0) + "".join(reversed(pieces)).strip()


def _digits(size: float, pattern: str) -> str:
    if pattern[0] in "Gg@":
        return f"{size:.15g}"
    if "/" in pattern:
        below = pattern.partition("/")[2]
        exact = Fraction(round(size * int(below)), int(below)) if below.strip("0").isdigit() else None
        fraction = exact or Fraction(size).limit_denominator(10 ** len(below) - 1)
        whole, part = divmod(fraction, 1) if " " in pattern else (0, fraction)
        return " ".join(str(each) for each in (whole, part) if each) or "0"
    whole_places, _, decimals = re.split("[eE]", pattern)[0].rstrip(",").partition(".")
    if "e" in pattern.lower():
        return f"{size:.{len(decimals)}E}"
    scaled = Decimal(f"{size:.15g}").scaleb(-3 * (len(pattern) - len(pattern.rstrip(","))))
    rounded = scaled.quantize(Decimal(1).scaleb(-len(decimals)), context=_ROUNDING)
    before, _, after = format(rounded, ",f" if "," in whole_places else "f").partition(".")
    after = after.rstrip("0").ljust(decimals.count("0"), "0")
    return before.zfill(whole_places.count("0")) + (f".{after}" if after else "")
