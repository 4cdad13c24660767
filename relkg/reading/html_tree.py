"""Parses HTML as browsers do, and marks what its style sheets hide or strike out."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any

import tinycss2
from lxml import etree
from selectolax.lexbor import LexborHTMLParser, LexborNode, SelectolaxError

from relkg.reading.blocks import TERMINAL_CODE

_NOT_XML = re.compile(TERMINAL_CODE + "|[\x00-\x08\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_NAME = re.compile(r"[a-z][a-z0-9_-]*")
_SELF_CLOSED = re.compile(r"<(script|style|title|textarea|iframe|a|span|div|s|del)(\s[^<>]*)?/>", re.IGNORECASE)
_PROPERTIES = (
    "display",
    "visibility",
    "text-decoration",
    "text-decoration-line",
    "mso-hide",
    "list-style-type",
    "list-style",
)
_MAX_RULES = 2000


def parse_tree(markup: str) -> etree._Element:
    """The page as an lxml tree, with the rules of its style sheets written into `style` attributes."""
    if markup.lstrip().startswith("<?xml") or "www.w3.org/1999/xhtml" in markup[:1000]:
        markup = _SELF_CLOSED.sub(r"<\1\2></\1>", markup)
    page = LexborHTMLParser(_storable(markup))
    styles = _styles(page)
    root = etree.Element("html")
    pending = [(page.root, root)]
    elements = [root]  # lxml walks up to the root whenever it frees an element whose ancestors are not in use.
    while pending:
        source, parent = pending.pop()
        last = None
        for node in source.iter(include_text=True) if source else ():
            if node.is_text_node:
                text = _storable(node.text_content or "")
                if last is None:
                    parent.text = (parent.text or "") + text
                else:
                    last.tail = (last.tail or "") + text
            elif node.is_element_node:
                last = _copy(node, parent, styles.get(node.mem_id, ""))
                elements.append(last)
                pending.append((node, last))
    while elements:
        elements.pop()
    return root


def _storable(text: str) -> str:
    return _NOT_XML.sub("", text).replace("\f", " ").replace("\v", " ")


def _copy(node: LexborNode, parent: etree._Element, style: str) -> etree._Element:
    attributes = {name: _storable(value or "") for name, value in node.attributes.items() if _NAME.fullmatch(name)}
    if style:
        attributes["style"] = style + attributes.get("style", "")
    tag = node.tag or ""
    return etree.SubElement(parent, tag if _NAME.fullmatch(tag) else "span", attributes)


def _styles(page: LexborHTMLParser) -> dict[int, str]:
    """The declarations that apply to each element, the more specific last."""
    styles: dict[int, str] = {}
    sheets = (tinycss2.parse_stylesheet(sheet.text()) for sheet in page.css("style:not([media=print])"))
    found = (rule for sheet in sheets for rule in _rules(sheet))
    rules = sorted(found, key=lambda rule: (rule[0].count("#"), len(re.findall(r"[.\[:]", rule[0]))))
    if not any(re.search("none|hidden|line-through|lower-|upper-", declarations) for _, declarations in rules):
        return styles
    for selector, declarations in rules[-_MAX_RULES:]:
        try:
            nodes = page.css(selector)
        except SelectolaxError:  # Browsers, too, skip a rule that they do not understand.
            continue
        for node in nodes:
            styles[node.mem_id] = styles.get(node.mem_id, "") + declarations
    return styles


def _rules(sheet: list[Any]) -> Iterator[tuple[str, str]]:
    """Each selector with its declarations. Rules for print, or for some widths only, do not count."""
    for rule in sheet:
        if rule.type == "at-rule" and rule.lower_at_keyword == "media" and rule.content:
            if tinycss2.serialize(rule.prelude).strip().lower() in ("all", "screen", "only screen"):
                yield from _rules(tinycss2.parse_rule_list(rule.content))
        elif rule.type == "qualified-rule":
            declarations = "".join(
                f"{each.lower_name}:{_storable(tinycss2.serialize(each.value)).strip()};"
                for each in tinycss2.parse_blocks_contents(rule.content)
                if each.type == "declaration" and each.lower_name in _PROPERTIES
            )
            if declarations:
                yield tinycss2.serialize(rule.prelude).strip(), declarations


def style_of(element: etree._Element) -> dict[str, str]:
    pairs = (declaration.partition(":") for declaration in element.get("style", "").lower().split(";"))
    return {name.strip(): value.replace("!important", "").strip() for name, _, value in pairs}
