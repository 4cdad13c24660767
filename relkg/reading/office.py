"""The properties that Word, PowerPoint and Excel files share."""

from __future__ import annotations

import io
import zipfile

from lxml import etree

from relkg.reading.metadata import parse_date

_PART = "docProps/core.xml"


def read_properties(data: bytes) -> tuple[str, str | None]:
    """The title and the date last saved. Read directly, as the libraries date a file today if it has none."""
    with zipfile.ZipFile(io.BytesIO(data)) as package:
        if _PART not in package.namelist():
            return "", None
        properties = etree.fromstring(package.read(_PART), etree.XMLParser(resolve_entities=False))
    saved = properties.findtext("{*}modified") or properties.findtext("{*}created") or ""
    return properties.findtext("{*}title") or "", parse_date(saved)
