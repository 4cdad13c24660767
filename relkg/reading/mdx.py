"""MDX: Markdown with imports, expressions and components. The prose inside components is read."""

from __future__ import annotations

import re

from relkg.reading import markdown
from relkg.reading.blocks import Draft
from relkg.reading.decoding import decode

_JAVASCRIPT = re.compile(
    markdown.CODE + r"|^(?:import [^\n]*(?:['\"];?|\{)|export (?:const|default|function|let|\{).*)[ \t]*$(?:\n.+)*"
    r"|\{/\*(?s:.*?)\*/\}|(?<= style=)\{\{(?P<style>[^{}]*)\}\}"
    r"|</?(?:[A-Z][\w.]*(?:\s(?:\"[^\"]*\"|\{(?:[^{}]|\{[^{}]*\})*\}|[^<>{}\"])*)?)?/?>",
    re.MULTILINE,
)
_SHOWN_PROPERTY = re.compile(r'\s(?:title|label|summary|description|caption|text)="([^"]*)"')


def read(data: bytes) -> Draft:
    source = _JAVASCRIPT.sub(_as_markdown, re.sub(r"\r\n?", "\n", decode(data)))
    return markdown.parse(source, has_indented_code=False)


def _as_markdown(found: re.Match[str]) -> str:
    if found["style"]:
        css = re.sub("[A-Z]", lambda capital: f"-{capital[0].lower()}", found["style"])
        return '"' + re.sub("['\"]", "", css).replace(",", ";") + '"'
    opens_line = not found.string[found.string.rfind("\n", 0, found.start()) + 1 : found.start()].strip()
    if found[0].startswith("<") and opens_line:  # A card or a tab shows some of its properties.
        return "".join(f"\n\n{text}\n\n" for text in _SHOWN_PROPERTY.findall(found[0]))
    return found["code"] or ""
