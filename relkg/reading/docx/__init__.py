"""Word documents, by way of HTML. Tracked insertions are read, and tracked deletions are not."""

from __future__ import annotations

import io
import posixpath
import re
import zipfile
from html import escape

import mammoth
from lxml import etree

from relkg.reading import html, mime, omissions
from relkg.reading.blocks import Draft, left_out
from relkg.reading.decoding import decode
from relkg.reading.docx.shown import STYLE_MAP, write_as_shown
from relkg.reading.docx.styles import Numbering, Styles
from relkg.reading.formats import check_content
from relkg.reading.html_noise import note_markup
from relkg.reading.office import paragraph_texts, parse_xml, read_properties

_STYLES = "\n".join(
    [
        "p[style-name='Title'] => h1:fresh",
        "p[style-name^='List Bullet'] => ul > li:fresh",
        "p[style-name^='toc '] => !",
        "p[style-name='Source Code'] => pre:fresh",
        "p[style-name='HTML Preformatted'] => pre:fresh",
    ]
)
_TEXT_PART = re.compile(r"word/(?:document\d*|footnotes|endnotes)\.xml")
_MARGIN_PART = re.compile(r"word/(?:header|footer)\d*\.xml")
_PLACEHOLDER = re.compile(r"<samp>([^<]*)</samp>")
_MAX_NESTING = 3


def read(data: bytes) -> Draft:
    draft = html.parse(_markup(data, 0))
    draft.title, draft.file_date = read_properties(data)
    with zipfile.ZipFile(io.BytesIO(data)) as package:
        margins = (package.read(name) for name in package.namelist() if _MARGIN_PART.fullmatch(name))
        if any(omissions.holds_prose(line) for margin in margins for line in paragraph_texts(margin)):
            draft.blocks.append(left_out(omissions.IN_MARGIN, place="at the top or foot of the pages"))
    return draft


def _markup(data: bytes, nesting: int) -> str:
    rewritten = io.BytesIO()
    inserts: list[str] = []
    with zipfile.ZipFile(io.BytesIO(data)) as package, zipfile.ZipFile(rewritten, "w") as copy:
        styles = Styles(_part(package, "word/styles.xml"))
        numbering = Numbering(_part(package, "word/numbering.xml"), styles)
        for name in dict.fromkeys(package.namelist()):
            if _TEXT_PART.fullmatch(name):
                root = _part(package, name)
                for kind, value in write_as_shown(root, styles, numbering, len(inserts)):
                    inserts.append(
                        note_markup(value) if kind == "note" else _included(package, name, kind, value, nesting)
                    )
                copy.writestr(name, etree.tostring(root))
            elif name.endswith((".xml", ".rels")) and name != "word/numbering.xml":
                copy.writestr(name, package.read(name))
    converted = mammoth.convert_to_html(
        rewritten,
        style_map=f"{STYLE_MAP}\n{_STYLES}",
        include_embedded_style_map=False,
        external_file_access=False,
        convert_image=lambda image: [],
    )
    return _PLACEHOLDER.sub(lambda found: "".join(inserts[int(at)] for at in found[1].split()), converted.value)


def _part(package: zipfile.ZipFile, name: str) -> etree._Element:
    return parse_xml(package.read(name) if name in package.namelist() else b"<none/>")


def _included(package: zipfile.ZipFile, source: str, kind: str, link: str, nesting: int) -> str:
    """The markup of a diagram, or of a file that Word shows as part of the document."""
    links = _part(package, f"word/_rels/{posixpath.basename(source)}.rels")
    target = next((each.get("Target", "") for each in links if each.get("Id") == link), "")
    name = posixpath.normpath(posixpath.join("word", target)).lstrip("/")
    data = package.read(name) if name in package.namelist() else b""
    if not data or data.startswith(b"{\\rtf") or nesting >= _MAX_NESTING:
        return note_markup(omissions.EMBEDDED)
    if data.startswith(b"PK"):
        check_content(".docx", data)
        return _markup(data, nesting + 1)
    if kind == "diagram" or name.endswith(".txt"):
        lines = paragraph_texts(data) if kind == "diagram" else decode(data).splitlines()
        return "".join(f"<p>{escape(line)}</p>" for line in lines)
    return f"<div>{mime.markup_of(data) or decode(data)}</div>"
