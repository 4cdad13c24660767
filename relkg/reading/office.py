"""What Word, PowerPoint and Excel files share: properties, equations and diagrams."""

from __future__ import annotations

import io
import re
import zipfile

from lxml import etree

from relkg.reading.metadata import parse_date

_PART = "docProps/core.xml"


def parse_xml(data: bytes) -> etree._Element:
    parser = etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True, huge_tree=True)
    return etree.fromstring(data, parser)


def paragraph_texts(data: bytes) -> list[str]:
    """The text of each paragraph of a part, such as a SmartArt diagram or a header."""
    return ["".join(run.text or "" for run in line.iterfind("*/{*}t")) for line in parse_xml(data).iter("{*}p")]


def equation_text(element: etree._Element) -> str:
    """An equation on one line, such as "(a+b)/2" or "10^-3"."""
    name = etree.QName(element).localname
    if name == "t":
        return str(element.text or "").replace("−", "-")
    parts: list[str] = []
    for child in element:
        is_mixed_number = child.tag.endswith("}f") and "".join(parts)[-1:].isdigit()
        parts += filter(None, [" " * is_mixed_number + equation_text(child)])
    if name == "nary":
        sign = next(("".join(each.values()) for each in element.iterfind("{*}naryPr/{*}chr")), "∫")
        return f"{sign}{''.join(parts[:-1])} {''.join(parts[-1:])}"
    if name == "d":
        signs = {etree.QName(sign).localname: "".join(sign.values()) for sign in element.iterfind("{*}dPr/*")}
        return signs.get("begChr", "(") + ", ".join(parts) + signs.get("endChr", ")")
    text = "".join(parts)
    if name in ("num", "den", "sup", "sub", "rad") and not re.fullmatch(r"-?[\w.]*", text):
        text = f"({text})"
    return {"den": "/", "sup": "^", "rad": "√"}.get(name, "") + text if text else ""


def read_properties(data: bytes) -> tuple[str, str | None]:
    """The title and the date last saved. Read directly, as the libraries date a file today if it has none."""
    with zipfile.ZipFile(io.BytesIO(data)) as package:
        if _PART not in package.namelist():
            return "", None
        properties = parse_xml(package.read(_PART))
    saved = properties.findtext("{*}modified") or properties.findtext("{*}created") or ""
    return properties.findtext("{*}title") or "", parse_date(saved)
