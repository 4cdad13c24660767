"""Bytes to text, whatever the encoding."""

from __future__ import annotations

import re

from charset_normalizer import from_bytes
from charset_normalizer.utils import any_specified_encoding

from relkg.domain.language import detect_language
from relkg.errors import RelkgError

_SAMPLE = 200_000
_CONTROL = re.compile("[\x01-\x08\x0e-\x19\x1c-\x1f]")
_LATIN_PAGES = {
    **dict.fromkeys(("cs", "sk", "pl", "hu", "sl", "hr", "ro"), "cp1250"),
    **dict.fromkeys(("et", "lv", "lt"), "cp1257"),
    "tr": "cp1254",
}
"""The Latin code pages accept the same bytes, so only the text's language tells them from Windows-1252."""
_OTHERS = (
    *("gb18030", "cp932", "big5", "cp949", "euc_jp", "cp1251", "koi8_r", "cp1253", "cp1255", "cp1256", "cp874"),
    *("utf_16", "utf_32", "utf_16_le", "utf_16_be", "utf_8"),
)


def decode(data: bytes) -> str:
    text = data.decode("utf-8-sig", errors="replace")
    # A few stray bytes do not make a UTF-8 file something else.
    if text.count("\ufffd") * 4 > len(text) - len(text.encode("ascii", "ignore")) or text.count("\0") * 8 > len(text):
        text = data.decode(_encoding(data), errors="replace").removeprefix("\ufeff")
    sample = text[:_SAMPLE]
    if len(_CONTROL.findall(sample)) > 4 + len(sample) // 50:
        raise RelkgError("The file holds binary data, not text; save it as UTF-8 text and upload it again.")
    return text


def _encoding(data: bytes) -> str:
    """The library's best match. Of those that are equally good, the commonest."""
    latin = _LATIN_PAGES.get(detect_language(data[:_SAMPLE].decode("cp1250", errors="ignore")), "cp1252")
    declared = any_specified_encoding(data) or "ascii"
    # Browsers, too, read a page that calls itself Latin-1 as Windows-1252.
    usual = [latin if declared in ("ascii", "latin_1", "utf_8") else declared, *_OTHERS]
    matches = from_bytes(data, cp_isolation=usual)
    ranked = [(round(m.chaos, 1), -m.coherence, usual.index(name)) for m in matches for name in m.could_be_from_charset]
    return usual[min(ranked)[2]] if ranked else latin
