"""Rewrites Word's XML into what Word shows, where mammoth would give something else."""

from __future__ import annotations

import re
from typing import Literal

from lxml import etree

from relkg.reading import omissions
from relkg.reading.checkboxes import EMPTY, TICKED, box_in_font
from relkg.reading.docx.styles import Numbering, Styles, attribute, is_on, number, style_of
from relkg.reading.office import equation_text

Insert = tuple[Literal["note", "file", "diagram"], str]
"""Markup to put in later: what was left out, or the id of the link to a part."""

STYLE_MAP = "\n".join(
    [
        "r.RelkgInsert => samp",
        "p.RelkgInsert => div:fresh",
        "p.RelkgHeading => h2:fresh",
        *(f"p.RelkgItem{level} => {'ul > li > ' * level}ul > li:fresh" for level in range(9)),
    ]
)
_NOT_CURRENT = {"vanish": omissions.HIDDEN, "strike": omissions.STRUCK, "dstrike": omissions.STRUCK}
_NOT_READ = {"chart": omissions.CHART, "OLEObject": omissions.EMBEDDED, "commentReference": omissions.COMMENT}
_BODY_TEXT = 9
_MOST_COLUMNS = 63
_LARGE_PICTURE = (12 * 360_000) ** 2
"""Twelve centimetres square, in Word's units."""


def write_as_shown(root: etree._Element, styles: Styles, numbering: Numbering, first_insert: int) -> list[Insert]:
    """Rewrite the part in place. Each insert leaves a run that holds its number, counted from `first_insert`."""
    part = _Part(root, styles, first_insert)
    etree.strip_tags(root, "{*}fldSimple", "{*}dir", "{*}bdo")  # mammoth would drop the text inside them.
    for prompt in root.findall(".//{*}sdtPr/{*}showingPlcHdr/../../{*}sdtContent//{*}t"):
        prompt.text = ""  # It stands in a field that nobody filled.
    for indent in root.findall(".//{*}trPr/{*}gridBefore"):  # The row starts in a later column.
        for _ in range(min(number(indent), _MOST_COLUMNS)):
            indent.getparent().addnext(etree.Element(part.tag("tc")))
    for paragraph in list(root.iter(part.tag("p"))):
        part.rewrite(paragraph, numbering)
    for chunk in list(root.iter(part.tag("altChunk"))):
        paragraph = etree.Element(part.tag("p"))
        part.set_style(paragraph, "RelkgInsert")
        paragraph.append(part.insert("file", _link(chunk, "id")))
        chunk.getparent().replace(chunk, paragraph)
    return part.inserts


def _link(element: etree._Element, name: str) -> str:
    return next((str(value) for key, value in element.items() if key.endswith("}" + name)), "")


def _is_large_picture(extent: etree._Element) -> bool:
    width, height = (int(size) if (size := extent.get(side, "")).isdecimal() else 0 for side in ("cx", "cy"))
    return width * height > _LARGE_PICTURE and extent.getparent().find(".//{*}pic") is not None


class _Part:
    def __init__(self, root: etree._Element, styles: Styles, first_insert: int) -> None:
        self.inserts: list[Insert] = []
        self._first_insert = first_insert
        self._namespace = etree.QName(root).namespace
        self._styles = styles

    def tag(self, name: str) -> str:
        return f"{{{self._namespace}}}{name}"

    def rewrite(self, paragraph: etree._Element, numbering: Numbering) -> None:
        self._write_equations(paragraph)
        self._write_boxes(paragraph)
        self._write_choices(paragraph)
        for deletion in paragraph.findall("{*}del"):
            deletion.addnext(self.insert("note", omissions.STRUCK))
        for instruction in paragraph.iter(self.tag("instrText")):  # mammoth would write the box a second time.
            instruction.text = (instruction.text or "").replace("FORMCHECKBOX", "")
        style = style_of(paragraph)
        for run in list(paragraph.iter(self.tag("r"))):
            if next(run.iterancestors(self.tag("p")), None) is paragraph:
                self._rewrite_run(run, style)
        is_gone = paragraph.find("{*}pPr/{*}rPr/{*}del") is not None or is_on(paragraph.find("{*}pPr/{*}rPr/{*}vanish"))
        has_words = any(
            (text.text or "").strip() and text.get("insert") is None for text in paragraph.iter(self.tag("t"))
        )
        label = None if is_gone and not has_words else numbering.label(paragraph)
        for direct in paragraph.findall("{*}pPr/{*}numPr"):
            direct.getparent().remove(direct)
        names = " ".join(attribute(each.find("{*}name")) or "" for each in self._styles.lineage(style)).lower()
        if names.startswith("toc "):
            return
        outline = number(self._styles.of_paragraph(paragraph, "{*}pPr/{*}outlineLvl"), _BODY_TEXT)
        is_heading = outline < _BODY_TEXT or re.search(r"heading ?\d", f"{names} {style}".lower())
        # Contracts number their clauses with heading styles.
        words = "".join(text.text or "" for text in paragraph.iter(self.tag("t"))).strip() if is_heading else ""
        if is_heading and not (label and words.count(" ") > 3 and words.endswith((".", ";", ":", " and", " or"))):
            self.set_style(paragraph, "RelkgHeading")
        elif label:
            self.set_style(paragraph, f"RelkgItem{label.level}")
        if label and label.text and has_words:
            paragraph.insert(1, self._run(label.text + " "))

    def _write_equations(self, paragraph: etree._Element) -> None:
        for equation in list(paragraph.iter("{*}oMath")):
            parent = equation.getparent()
            (parent if parent.tag.endswith("}oMathPara") else equation).addprevious(self._run(equation_text(equation)))
            parent.remove(equation)

    def _write_boxes(self, paragraph: etree._Element) -> None:
        for symbol in list(paragraph.iter("{*}sym")):
            code = attribute(symbol, "char") or ""
            sign = chr(int(code, 16)) if re.fullmatch("[0-9A-Fa-f]{2,4}", code) else ""
            if box := box_in_font(sign, attribute(symbol, "font") or ""):
                symbol.getparent().replace(symbol, self._run(box)[0])
        for fonts in paragraph.iterfind(".//{*}r/{*}rPr/{*}rFonts"):
            for text in fonts.getparent().itersiblings(self.tag("t")):
                if box := box_in_font((text.text or "").strip(), attribute(fonts, "ascii") or ""):
                    text.text = f"{box} "
        for control in list(paragraph.iter("{*}checkbox", "{*}checkBox")):
            state = next((found for key in ("checked", "default") for found in control.iterfind("{*}" + key)), None)
            holder = next(control.iterancestors(self.tag("sdt"), self.tag("r")))
            holder.addprevious(self._run(f"{TICKED if is_on(state) else EMPTY} "))
            control.getparent().remove(control)
            for content in holder.findall("{*}sdtContent"):
                content.clear()

    def _write_choices(self, paragraph: etree._Element) -> None:
        for choices in list(paragraph.iter("{*}ddList")):
            at = number(choices.find("{*}result"), number(choices.find("{*}default")))
            for chosen in choices.findall("{*}listEntry")[at : at + 1]:
                next(choices.iterancestors(self.tag("r"))).addprevious(self._run(attribute(chosen) or ""))
            choices.getparent().remove(choices)

    def _rewrite_run(self, run: etree._Element, paragraph_style: str | None) -> None:
        if run.find(self.tag("t")) is not None and (what := self._not_current(run, paragraph_style)):
            has_words = "".join(run.itertext()).strip()
            run.getparent().replace(run, self.insert("note", what) if has_words else self._run(" "))
            return
        for element in run.iter("{*}relIds", "{*}extent", *("{*}" + name for name in _NOT_READ)):
            name = etree.QName(element).localname
            if name == "relIds":
                run.addnext(self.insert("diagram", _link(element, "dm")))
            elif name in _NOT_READ:
                run.addnext(self.insert("note", _NOT_READ[name]))
            elif _is_large_picture(element):
                run.addnext(self.insert("note", omissions.PICTURE))

    def _not_current(self, run: etree._Element, paragraph_style: str | None) -> str:
        own = {child.tag.partition("}")[2]: child for child in run.iterfind("{*}rPr/*")}
        for name, what in _NOT_CURRENT.items():
            inherited = (
                self._styles.find(each, "{*}rPr/{*}" + name) for each in (attribute(own.get("rStyle")), paragraph_style)
            )
            if is_on(own[name] if name in own else next((found for found in inherited if found is not None), None)):
                return what
        return ""

    def set_style(self, paragraph: etree._Element, style: str) -> None:
        if (properties := paragraph.find("{*}pPr")) is None:
            paragraph.insert(0, properties := etree.Element(self.tag("pPr")))
        for old in properties.findall("{*}pStyle"):
            properties.remove(old)
        etree.SubElement(properties, self.tag("pStyle"), {self.tag("val"): style})

    def insert(self, kind: Literal["note", "file", "diagram"], value: str) -> etree._Element:
        run = self._run(f"{self._first_insert + len(self.inserts)} ")
        run[0].set("insert", "")
        run.insert(0, properties := etree.Element(self.tag("rPr")))
        etree.SubElement(properties, self.tag("rStyle"), {self.tag("val"): "RelkgInsert"})
        self.inserts.append((kind, value))
        return run

    def _run(self, text: str) -> etree._Element:
        run = etree.Element(self.tag("r"))
        etree.SubElement(run, self.tag("t")).text = text
        return run
