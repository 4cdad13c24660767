"""Removes from an HTML tree what is not the document's prose."""

from __future__ import annotations

import re

from lxml import etree

from relkg.reading.blocks import clean

_DROPPED = "relkg-dropped"
_UNREAD_TAGS = {
    *("head", "script", "style", "noscript", "template", "nav", "svg", "math", "iframe", "object"),
    *("button", "select", "textarea", "dialog", "del", "s", "strike", "rt", "rp", "video", "audio"),
}
_UNREAD_ROLES = {"navigation", "banner", "contentinfo", "search", "menu", "doc-noteref", "doc-backlink"}
_FURNITURE = re.compile(
    r"(?:site-|main-|page-)?(?:nav|navbar|navigation|menu|sidebar)|navbox|breadcrumbs?|toc|pagination"
    r"|table-?of-?contents|site-(?:header|footer)|footer|cookie-?(?:banner|notice|consent|bar)|skip-link"
    r"|sr-only|visually-hidden|headerlink|mw-editsection|footnote-(?:back)?ref|(?:oj-)?hd-\w+",
    re.IGNORECASE,
)
_BEFORE_NOTE = re.compile(r"(?:\w{3}|[.,;:)”’\"]|^\s*)$")
_HIDDEN = re.compile(r"display: ?none|visibility: ?hidden")
_NOTE_MARK = re.compile(r"[\[(]\*?\w{1,3}[\])]|\[note \d+\]|[*†‡↑↩^¶#]+\ufe0e?")


def strip_noise(root: etree._Element, is_web_page: bool) -> None:
    size = len(_text(root))
    has_paragraphs = root.find(".//p") is not None
    doomed = [
        element
        for element in root.iter(etree.Element)
        if element.tag in _UNREAD_TAGS
        or _is_note_mark(element)
        or (element.tag == "pre" and (has_paragraphs or not is_web_page or element.find("code") is not None))
        or _is_link_list(element)
        or (_is_furniture(element, is_web_page) and len(_text(element)) * 2 < size)
    ]
    for element in doomed:
        if element.tag in ("a", "sup") and (element.tail or " ")[0] in ",.;: ":
            _trim_space_before(element)
        element.tag = "hr" if element.tag == "pre" else _DROPPED
        element.clear(keep_tail=True)
    for power in root.iter("sup"):
        if (power.text or "").isdigit():
            power.text = f"^{power.text}"


def _text(element: etree._Element) -> str:
    return "".join(element.itertext())


def _is_furniture(element: etree._Element, is_web_page: bool) -> bool:
    if element.tag in ("html", "body", "main", "article"):
        return False
    if element.tag in ("header", "footer"):
        is_inside = next(element.iterancestors("article", "main", "section", "blockquote"), None) is not None
        return not is_inside and (element.tag == "footer" or element.find(".//h1") is None)
    if not element.attrib:
        return False
    if element.get("role") in _UNREAD_ROLES or element.get("hidden") is not None:
        return True
    names = element.get("class", "").split()
    if is_web_page and element.tag in ("div", "ul", "table", "aside"):
        names.append(element.get("id", ""))
    return bool(_HIDDEN.search(element.get("style", ""))) or any(map(_FURNITURE.fullmatch, names))


def _is_note_mark(element: etree._Element) -> bool:
    if element.tag == "sup":
        text = clean(_text(element))
        is_note_number = text.isdigit() and bool(_BEFORE_NOTE.search(_text_before(element)[-8:]))
        return (
            is_note_number or bool(_NOTE_MARK.fullmatch(text)) or (len(text) < 4 and element.find(".//a") is not None)
        )
    if element.tag == "a" and "#" in element.get("href", ""):
        text = clean(_text(element))
        is_raised = element.xpath("boolean(.//sup|.//*[contains(@class, 'super')])")
        return len(text) < 7 if is_raised else text[:1] != "(" and bool(_NOTE_MARK.fullmatch(text))
    return False


def _is_link_list(element: etree._Element) -> bool:
    """A table of contents: a list of nothing but links into the page, with no sentence introducing it."""
    if element.tag not in ("ul", "ol") or len(element) < 3:
        return False
    before = element.getprevious()
    if before is not None and _text(before).rstrip().endswith(":"):
        return False
    links = "".join(_text(link) for link in element.iter("a") if link.get("href", "").startswith("#"))
    return bool(links) and "".join(links.split()) == "".join(_text(element).split())


def _text_before(element: etree._Element) -> str:
    before = element.getprevious()
    return (element.getparent().text if before is None else before.tail) or ""


def _trim_space_before(element: etree._Element) -> None:
    before, parent = element.getprevious(), element.getparent()
    if before is not None:
        before.tail = (before.tail or "").rstrip()
    elif parent is not None:
        parent.text = (parent.text or "").rstrip()
