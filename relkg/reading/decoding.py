"""Bytes to text, whatever the encoding."""

from __future__ import annotations

import codecs
import re
from contextlib import suppress

from relkg.errors import RelkgError

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_SAMPLE = 200_000
_CONTROL = re.compile("[\x01-\x08\x0e-\x19\x1c-\x1f]")
_HIGH_RUN = re.compile(rb"[\x80-\xff]+")
_ODD_IN_WESTERN = re.compile(r"[a-zA-Z][³¹¿¡¤¦¨¬¯±¶¸¼½¾ƒˆ˜£¥][a-zA-Z]|[\x80-\x9f\ufffd]")
_LEGACY = (
    "gb18030",
    "big5",
    "cp932",
    "euc_jp",
    "cp949",
    "cp1250",
    "cp1251",
    "koi8_r",
    "cp1252",
    "cp1253",
    "cp1254",
    "cp1255",
    "cp1256",
    "cp874",
    "mac_roman",
)


def decode(data: bytes, declared: str | None = None) -> str:
    text = data.decode(_encoding(data, declared), errors="replace")
    sample = text[:_SAMPLE]
    if len(_CONTROL.findall(sample)) > 4 + len(sample) // 50:
        raise RelkgError("The file holds binary data, not text; save it as UTF-8 text and upload it again.")
    return text


def _encoding(data: bytes, declared: str | None) -> str:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    head = data[:4000]
    even, odd = head[::2].count(0), head[1::2].count(0)
    if max(even, odd) > max(len(head) // 8, 4 * min(even, odd)):
        return "utf-16-be" if even > odd else "utf-16-le"
    as_utf8 = data.decode("utf-8", errors="replace")
    damaged = as_utf8.count("\ufffd") - data.count("\ufffd".encode())
    if damaged * 4 <= len(as_utf8) - len(as_utf8.encode("ascii", errors="ignore")):
        return "utf-8"
    if declared and not declared.lower().startswith(("utf", "iso-8859-1", "latin", "us-ascii")):
        with suppress(LookupError, UnicodeError):
            data.decode(declared)
            return declared
    start = max(0, data.rfind(b"\n", 0, re.search(rb"[\x80-\xff]|$", data).start()))  # type: ignore[union-attr]
    sample = data[start : start + _SAMPLE]
    return _legacy_encoding(sample if len(sample) < _SAMPLE else sample.rpartition(b"\n")[0] or sample)


def _legacy_encoding(sample: bytes) -> str:
    """Detectors miss short Western and Chinese text, so these two are recognised by their shape first."""
    runs = _HIGH_RUN.findall(sample)
    high = sum(map(len, runs))
    in_long_runs = sum(len(run) for run in runs if len(run) > 3)
    is_sparse = in_long_runs * 5 <= high
    if is_sparse and not _ODD_IN_WESTERN.search(sample.decode("cp1252", errors="replace")):
        return "cp1252"
    with suppress(UnicodeError):
        chinese = sample.decode("gb18030")
        rare = chinese.encode("gb2312", errors="replace").count(b"?") - chinese.count("?")
        if rare * 50 <= high and re.search("[。，的是了和在]", chinese) and not re.search("[ぁ-ヶ]", chinese):
            return "gb18030"
    from charset_normalizer import from_bytes

    best = from_bytes(sample, cp_isolation=list(_LEGACY)).best()
    return best.encoding if best else "cp1252"
