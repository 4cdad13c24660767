"""Removes from an HTML tree what is not the document's prose."""

from __future__ import annotations

import re

from lxml import etree

from relkg.reading import omissions
from relkg.reading.blocks import clean
from relkg.reading.checkboxes import EMPTY, TICKED, box_in_font
from relkg.reading.html_tree import style_of
from relkg.reading.numbers import as_power

LEFT_OUT = "relkg-left-out"
"""An element that stands where something was left out. Its `title` says what."""
_DROPPED = "relkg-dropped"
_UNREAD_TAGS = {
    *("head", "script", "style", "noscript", "template", "nav", "svg", "annotation", "annotation-xml", "noframes"),
    *("dialog", "rt", "rp", "video", "audio", "datalist"),
}
_NAMED_IF_PROSE = {"svg": "Prose in a drawing", "dialog": omissions.HIDDEN}
_DRAWN_BOXES = "//*[@aria-checked or @data-checked or @data-inline-task-id or contains(@class, 'checkbox-o')]"
_PANEL = re.compile(r"accordion|collaps|panel|\btabs?\b|tabbed|faq|answer|expand|spoiler|read-?more", re.IGNORECASE)
_UNREAD_ROLES = {"navigation", "banner", "contentinfo", "search", "menu", "doc-noteref", "doc-backlink"}
_FURNITURE = re.compile(
    r"(?:site-|main-|page-)?(?:nav|navbar|navigation|menu|sidebar)|navbox|breadcrumbs?|toc|pagination"
    r"|table-?of-?contents|site-(?:header|footer)|footer|cookie-?(?:banner|notice|consent|bar)|skip-link"
    r"|sr-only|visually-hidden|headerlink|mw-editsection|footnote-(?:back)?ref|(?:oj-)?hd-\w+",
    re.IGNORECASE,
)
_BEFORE_NOTE = re.compile(r"(?:\w{3}|[.,;:)”’\"]|^\s*)$")
_NOTE_MARK = re.compile(r"[\[(]\*?\w{1,3}[\])]|\[note \d+\]|[*†‡↑↩^¶#]+\ufe0e?")


def note_markup(what: str) -> str:
    """For formats that are read by way of HTML: the markup that says what was left out here."""
    return f'<{LEFT_OUT} title="{what}"></{LEFT_OUT}>'


def strip_noise(root: etree._Element, is_web_page: bool) -> None:
    _write_fractions_and_powers(root)
    size = len(_text(root)) - sum(len(code.text or "") for code in root.iter("script", "style"))
    has_paragraphs = root.find(".//p") is not None
    opened = _opened_by_a_click(root)
    doomed: list[tuple[etree._Element, str]] = []
    walk = etree.iterwalk(root, events=("start",))
    for _, element in walk:
        is_code = element.tag == "pre" and (has_paragraphs or not is_web_page or element.find("code") is not None)
        if is_code:
            what = omissions.SET_AS_CODE if omissions.holds_prose(_text(element)) else ""
        elif _is_silent(element):
            is_missed = element.tag in _NAMED_IF_PROSE and _holds_prose(element)
            what = _NAMED_IF_PROSE[element.tag] if is_missed else ""
        elif _is_furniture(element, is_web_page) and len(_text(element)) * 2 < size:
            is_missed = _holds_prose(element) and "cookie" not in _text(element).lower()
            what = omissions.IN_MARGIN if is_missed else ""
        elif not (what := _not_shown(element, opened, size)):
            continue
        doomed.append((element, what if what == omissions.EMBEDDED or re.search(r"\w", _text(element)) else ""))
        walk.skip_subtree()
    for element, what in doomed:
        _drop(element, what)
    _write_answers(root)
    _write_drawn_boxes(root)
    for raised in root.iter("sup"):
        if power := as_power(_text(raised).strip()):
            _replace(raised, power)


def _drop(element: etree._Element, what: str) -> None:
    if element.tag == "tr":  # Its cells may span later rows.
        for cell in element:
            _drop(cell, what)
        return
    if element.tag in ("a", "sup") and (element.tail or " ")[0] in ",.;: ":
        _trim_space_before(element)
    tag, spans = element.tag, {name: element.get(name) for name in ("rowspan", "colspan") if element.get(name)}
    element.clear(keep_tail=True)
    # A cell keeps its column, and a struck-out item its number.
    keeps_place = tag in ("td", "th") or (tag == "li" and what == omissions.STRUCK)
    element.tag = tag if keeps_place else "hr" if tag == "pre" else _DROPPED
    element.attrib.update(spans)
    if what:
        etree.SubElement(element, LEFT_OUT, title=what)


def _replace(element: etree._Element, text: str) -> None:
    element.clear(keep_tail=True)
    element.tag, element.text = "span", text


def _holds_prose(element: etree._Element) -> bool:
    parts = (element, *element.iter("p", "li", "div", "text"))
    return any(omissions.holds_prose(clean(_text(part))) for part in parts)


def _is_silent(element: etree._Element) -> bool:
    """Whether the element is no part of the prose, so that nobody would miss it."""
    if element.tag == "button":  # The button of an accordion holds its question.
        return element.get("aria-expanded") is None or len(_text(element).split()) < 3
    return element.tag in _UNREAD_TAGS or _is_note_mark(element) or _is_link_list(element)


def _not_shown(element: etree._Element, opened: set[str], size: int) -> str:
    """Why the element is not current text, if it is not."""
    if element.tag in ("del", "s", "strike"):
        return omissions.STRUCK
    if element.tag in ("iframe", "object", "embed", "frame"):
        is_document = re.search(r"\.(?:pdf|html?|docx?|xlsx?)\b", element.get("src") or element.get("data") or "")
        return omissions.EMBEDDED if is_document or element.get("srcdoc") or _text(element).strip() else ""
    if not element.attrib:
        return ""
    style = style_of(element)
    if "line-through" in style.get("text-decoration", "") + style.get("text-decoration-line", ""):
        return omissions.STRUCK
    is_hidden = element.get("hidden") is not None or style.get("display") == "none"
    is_hidden = is_hidden or style.get("visibility") == "hidden" or style.get("mso-hide") == "all"
    # A page that a script reveals as a whole is not hidden from its readers.
    is_whole_page = element.tag in ("html", "body", "main") or (len(element) > 1 and len(_text(element)) > 0.8 * size)
    return omissions.HIDDEN if is_hidden and not is_whole_page and not _is_panel(element, opened) else ""


def _opened_by_a_click(root: etree._Element) -> set[str]:
    targets = root.xpath("//@aria-controls|//@data-target|//@data-bs-target|//@data-tab|//a/@href[starts-with(., '#')]")
    return {name.lstrip("#") for target in targets for name in target.split()}


def _is_panel(element: etree._Element, opened: set[str]) -> bool:
    """Whether the element is a closed accordion or tab, which a reader opens with a click."""
    if element.get("id") in opened or element.get("role") == "tabpanel" or element.get("hidden") == "until-found":
        return True
    before, parent = element.getprevious(), element.getparent()
    if before is not None and before.xpath("boolean(descendant-or-self::*[@aria-expanded or @onclick] | self::button)"):
        return True
    names = f"{element.get('class', '')} {parent.get('class', '') if element.tag in ('div', 'section', 'dd') else ''}"
    return bool(_PANEL.search(names))


def _write_answers(root: etree._Element) -> None:
    """Write what a form's fields hold as text."""
    for control in list(root.iter("input", "select")):
        kind = control.get("type", "text").lower()
        if control.tag == "select":
            _replace(control, " " + ", ".join(map(_text, control.xpath(".//option[@selected]"))))
        elif kind in ("checkbox", "radio"):
            # Pages also use boxes to switch their tabs and menus.
            is_switch = re.search("tab|toggle|menu|accordion", f"{control.get('name')} {control.get('class')}")
            _replace(control, "" if is_switch else f" {EMPTY if control.get('checked') is None else TICKED} ")
        elif kind in ("text", "number", "date"):
            _replace(control, f" {control.get('value', '')} ")


def _write_drawn_boxes(root: etree._Element) -> None:
    """Boxes that are no form fields: letters of a symbol font, those of ARIA, and Confluence's and Notion's tasks."""
    for element in root.xpath("//*[contains(@face, 'Wingdings') or contains(@style, 'Wingdings')]"):
        font = element.get("face") or style_of(element).get("font-family", "").strip("'\"")
        if box := box_in_font((element.text or "").strip(), font):
            element.text = box if box == TICKED else "□"  # Word also uses the empty one as a bullet.
    for element in root.xpath(_DRAWN_BOXES):
        names = element.get("class", "").split()
        states = {element.get("aria-checked"), element.get("data-checked"), *names}
        if states & {"true", "checked", "checkbox-on"}:
            element.text = f"{TICKED} {element.text or ''}"
        elif states & {"false", "checkbox-off"} or element.get("data-inline-task-id"):
            element.text = f"{EMPTY} {element.text or ''}"


def _write_fractions_and_powers(root: etree._Element) -> None:
    for raised in list(root.iter("sup")):
        below = raised.getnext()
        is_fraction = re.match(r"[/⁄]\d", (raised.tail or "") + (below.text or "" if below is not None else ""))
        if is_fraction and _text(raised).isdigit():
            _replace(raised, " " * _text_before(raised)[-1:].isdigit() + _text(raised))
    for square_root in root.iter("msqrt"):
        square_root.text = "√"
    for formula in reversed(list(root.iter("mfrac", "msup"))):
        parts = [_text(part).strip() for part in formula]
        sign = "/" if formula.tag == "mfrac" else "^"
        _replace(formula, sign.join(part if re.fullmatch(r"[-−]?[\w.]*", part) else f"({part})" for part in parts))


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
    if element.get("role") in _UNREAD_ROLES:
        return True
    names = element.get("class", "").split()
    if is_web_page and element.tag in ("div", "ul", "table", "aside"):
        names.append(element.get("id", ""))
    return any(map(_FURNITURE.fullmatch, names))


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
