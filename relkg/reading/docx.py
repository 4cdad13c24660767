"""Word documents, by way of HTML. Tracked insertions are read, and tracked deletions are not."""

from __future__ import annotations

import io

import mammoth

from relkg.reading import html
from relkg.reading.blocks import Draft
from relkg.reading.office import read_properties

_STYLES = "\n".join(
    [
        "p[style-name='Title'] => h1:fresh",
        "p[style-name^='List Bullet'] => ul > li:fresh",
        "p[style-name^='toc '] => !",
        "p[style-name='Source Code'] => !",
        "p[style-name='HTML Preformatted'] => !",
    ]
)


def read(data: bytes) -> Draft:
    converted = mammoth.convert_to_html(
        io.BytesIO(data),
        style_map=_STYLES,
        include_embedded_style_map=False,
        external_file_access=False,
        convert_image=lambda image: [],
    )
    draft = html.parse(converted.value)
    draft.title, draft.file_date = read_properties(data)
    return draft
