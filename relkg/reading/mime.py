"""Mail, saved web pages, and the .doc files that Confluence exports. All are MIME messages."""

from __future__ import annotations

import re
from email import message_from_bytes, policy
from email.message import EmailMessage, MIMEPart

from relkg.errors import RelkgError
from relkg.reading import html, plain
from relkg.reading.blocks import Block, Draft, clean, left_out
from relkg.reading.decoding import decode
from relkg.reading.metadata import parse_date

_QUOTE_MARKS = re.compile(r"^(?:> ?)+", re.MULTILINE)


def read(data: bytes) -> Draft:
    message = _message(data)
    if not any(name in message for name in ("MIME-Version", "Content-Type", "From", "Subject")):
        text = decode(data)
        if text.lstrip().startswith("<"):  # Other wikis export a web page as .doc.
            return html.parse(text)
        raise RelkgError("The file is neither a mail nor an exported page; if it is plain text, rename it to .txt.")
    draft = _draft(message)
    if "From" in message and not message.get("Snapshot-Content-Location"):
        draft.title = clean(str(message.get("Subject", "")))
        draft.blocks.insert(0, Block(draft.title, "heading"))
        draft.stated_date = parse_date(str(message.get("Date", "")))
    else:
        draft.file_date = parse_date(str(message.get("Date", "")))
    return draft


def markup_of(data: bytes) -> str:
    """The web page that a MIME file holds."""
    body = _message(data).get_body(("html",))
    return _text(body) if body else ""


def _message(data: bytes) -> EmailMessage:
    lines = data.removeprefix(b"\xef\xbb\xbf").lstrip().splitlines()
    return message_from_bytes(b"\n".join(line.rstrip() for line in lines), policy=policy.default)


def _draft(part: MIMEPart) -> Draft:
    kind = part.get_content_type()
    if kind in ("multipart/alternative", "multipart/related"):
        body = part.get_body(("html", "plain"))
        return _draft(body) if body else Draft([])
    if part.is_multipart():
        drafts = [_draft(each) for each in part.iter_parts()]
        return Draft([block for draft in drafts for block in draft.blocks], drafts[0].title if drafts else "")
    if kind == "text/html" and not part.is_attachment():
        return html.parse(_text(part))
    if kind == "text/plain" and not part.is_attachment():
        return plain.parse(_QUOTE_MARKS.sub("", _text(part)))
    if kind.endswith("-signature") or (kind.startswith("image/") and not part.is_attachment()):
        return Draft([])
    return Draft([left_out(f"The attachment {clean(part.get_filename() or kind)[:80]}")])


def _text(part: MIMEPart) -> str:
    data = part.get_payload(decode=True)
    assert isinstance(data, bytes)
    try:
        return data.decode(part.get_content_charset("utf-8").replace("iso-8859-1", "cp1252"))
    except (LookupError, UnicodeError):
        return decode(data)
