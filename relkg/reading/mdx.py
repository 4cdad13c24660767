"""MDX: Markdown with imports, expressions and components. The prose inside components is read."""

from __future__ import annotations

import re

from relkg.reading import markdown
from relkg.reading.blocks import Draft
from relkg.reading.decoding import decode

_JAVASCRIPT = re.compile(
    markdown.CODE + r"|^(?:import [^\n]*(?:['\"];?|\{)|export (?:const|default|function|let|\{).*)$(?:\n.+)*"
    r"|\{/\*(?s:.*?)\*/\}"
    r"|</?(?:[A-Z][\w.]*(?:\s(?:\"[^\"]*\"|\{(?:[^{}]|\{[^{}]*\})*\}|[^<>{}\"])*)?)?/?>",
    re.MULTILINE,
)


def read(data: bytes) -> Draft:
    source = _JAVASCRIPT.sub(lambda found: found["code"] or "", decode(data).replace("\r\n", "\n"))
    return markdown.parse(source, has_indented_code=False)
