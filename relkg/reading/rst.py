"""reStructuredText, by way of HTML. The roles and directives of Sphinx give their text."""

from __future__ import annotations

import re

from docutils import nodes
from docutils.core import publish_parts
from docutils.parsers.rst.roles import register_local_role

from relkg.reading import html
from relkg.reading.blocks import Draft, left_out
from relkg.reading.decoding import decode
from relkg.reading.html_noise import note_markup

_SETTINGS = {
    "file_insertion_enabled": False,
    "_disable_config": True,
    "report_level": 3,
    "warning_stream": False,
    "halt_level": 5,
    "doctitle_xform": False,
    "docinfo_xform": False,
    "syntax_highlight": "none",
    "stylesheet_path": [],
    "line_length_limit": 10**9,
}
_DIRECTIVE = re.compile(r"^( *)\.\. +([\w:-]+)::(?: +(.*))?$((?:\n\1 +:[\w-]+:.*)*)", re.MULTILINE)
_KEPT = {"table", "list-table", "csv-table", "image", "figure", "contents", "math", "meta", "sectnum", "raw"}
_CODE = {
    "code",
    "code-block",
    "sourcecode",
    "doctest",
    "testcode",
    "testoutput",
    "graphviz",
    "mermaid",
    "productionlist",
}
_UNSHOWN = {
    "toctree",
    "index",
    "highlight",
    "literalinclude",
    "currentmodule",
    "module",
    "include",
    "todo",
    "role",
}
_UNTITLED = {"container", "only", "rst-class", "class", "tabs", "tab-set", "grid", "glossary"}
_VERSIONS = {"deprecated": "Deprecated since", "versionadded": "Added in", "versionchanged": "Changed in"}
_ROLE = re.compile(r":((?:[\w-]+:)*[\w-]+):`")
_ERROR = re.compile(r'<aside class="system-message".*?</aside>|<h\d>Docutils System Messages</h\d>', re.DOTALL)
_NOTE_LABEL = re.compile(r'<span class="label"><span class="fn-bracket">.*?\]</span></span>')
_TARGET = re.compile(r"^[~!]|(?<=\S)\s*<[^<>]*>$")


def read(data: bytes) -> Draft:
    source = "\n".join(decode(data).replace("\0", "").expandtabs(8).splitlines())
    for role in set(_ROLE.findall(source)) - {"sup", "sub", "superscript", "subscript"}:
        register_local_role(role, _role_text)
    parts = publish_parts(_DIRECTIVE.sub(_known_directive, source), writer="html5", settings_overrides=_SETTINGS)
    draft = html.parse(_NOTE_LABEL.sub("", _ERROR.sub(_note, parts["body"])))
    for included in re.findall(r"^ *\.\. +include:: *([^<\s].*)", source, re.MULTILINE):
        draft.blocks.append(left_out(f"The included file {included[:80]}"))
    return draft


def _note(error: re.Match[str]) -> str:
    """docutils shows what it could not parse, such as a ragged table, inside its error."""
    return note_markup("A block of malformed markup") if "<pre" in error[0] else ""


def _role_text(role: str, source: str, text: str, *_: object) -> tuple[list[nodes.Node], list[nodes.Node]]:
    classes = ["del"] if role in ("del", "strike") else []
    return [nodes.inline(source, _TARGET.sub("", text), classes=classes)], []


def _known_directive(found: re.Match[str]) -> str:
    """docutils drops the content of a directive that it does not know."""
    margin, name, argument = found[1], found[2].lower(), found[3] or ""
    if name in _KEPT:
        return found[0]
    if name in _CODE:
        return f"{margin}::"
    if name in _UNSHOWN:
        return f"{margin}.. {name}"
    if name in _VERSIONS:
        argument = f"{_VERSIONS[name]} version {argument}.\n"
    return f"{margin}.. container::\n\n{margin}   {'' if name in _UNTITLED else argument}"
