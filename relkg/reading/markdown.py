"""Markdown, with the front matter and template tags of static site generators."""

from __future__ import annotations

import re

from markdown_it import MarkdownIt
from mdit_py_plugins.deflist import deflist_plugin
from mdit_py_plugins.footnote import footnote_plugin

from relkg.reading import html
from relkg.reading.blocks import Draft
from relkg.reading.decoding import decode
from relkg.reading.metadata import parse_date

_FRONT_MATTER = re.compile(
    r"\s*(---|\+\+\+)[ \t]*\n(?=(?:\s*#.*\n)*\s*[\w\"'-]+ *[:=])((?:.*\n)*?)(?:\1|\.\.\.)[ \t]*(?:\n|$)"
)
_CODE_OPENER = re.compile(r"\{(?:\{[<%]|%-?) *(highlight|mermaid|comment|math)\b[^\n}]*\}\}?")
_SHORTCODE = re.compile(r"\{\{[<%]\s*(/?)\s*([\w./-]+)((?:[^{}]|\{[^{]){0,2000}?)[>%]\}\}")
_VERSION_TAG = re.compile(r" ?\bv\{\{[<%][^{}]{0,200}\}\}")
_LIQUID = re.compile(r"\{%[^{}]{0,500}%\}|\{\{ *(?:site|page)\.[^{}]{0,200}\}\}|\{:[^{}\n]{0,200}\}")
_ARGUMENT = re.compile(r'(\w+)\s*=\s*"([^"]*)"')
_DECORATION = re.compile(
    r"\{#[\w.:-]+\}[ \t]*$|^[ \t]*:::.*$|(?<=^> )\[![A-Z]+\]|^!!! \w+.*$|(?<=[-*] )\[[ xX]\] ", re.MULTILINE
)
_SAID_ALOUD = ("text", "prepend", "caption")


def read(data: bytes) -> Draft:
    source = decode(data).replace("\0", "").replace("\r\n", "\n").replace("\r", "\n")
    front = ""
    if found := _FRONT_MATTER.match(source):
        front, source = found[2], source[found.end() :]
    source = _SHORTCODE.sub(_visible_text, _VERSION_TAG.sub("", _without_code_tags(source)))
    source = _DECORATION.sub("", _LIQUID.sub("", source))
    parser = MarkdownIt("commonmark").enable(["table", "strikethrough"]).use(footnote_plugin).use(deflist_plugin)
    draft = html.parse(parser.render(source))
    draft.title = _field(front, "title")
    draft.stated_date = parse_date(_field(front, "date") or _field(front, "published"))
    return draft


def _field(front_matter: str, name: str) -> str:
    found = re.search(rf"^{name} *[:=] *(?:[>|]-?)?(.*(?:\n +\S.*)*)", front_matter, re.MULTILINE | re.I)
    value = " ".join(found[1].split()) if found else ""
    if len(value) > 1 and value[0] == value[-1] and value[0] in "\"'":
        return value[1:-1].replace('\\"', '"').replace("''", "'")
    return value


def _without_code_tags(source: str) -> str:
    kept, at = [], 0
    while opener := _CODE_OPENER.search(source, at):
        closer = re.compile(rf"(?:\{{\{{[<%] */ *|\{{%-? *end){opener[1]}[^\n}}]*\}}\}}?").search(source, opener.end())
        if not closer:
            break
        kept.append(source[at : opener.start()])
        at = closer.end()
    return "".join(kept) + source[at:]


def _visible_text(shortcode: re.Match[str]) -> str:
    arguments = dict(_ARGUMENT.findall(shortcode[3]))
    for name in _SAID_ALOUD:
        if name in arguments:
            return str(arguments[name])
    if "tooltip" in shortcode[2]:
        return str(arguments.get("term_id", "")).replace("-", " ")
    return "ref" if shortcode[2] in ("ref", "relref") else ""
