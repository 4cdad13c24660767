"""Writes one content in every format. A content is a list of Text, Items and Grid."""

import csv
import io
from email.message import EmailMessage
from typing import NamedTuple

from openpyxl import Workbook
from pptx import Presentation


class Text(NamedTuple):
    sentence: str


class Items(NamedTuple):
    """Sentences as a list, each with its depth."""

    items: list


class Grid(NamedTuple):
    rows: list


def saved(office_file):
    file = io.BytesIO()
    office_file.save(file)
    return file.getvalue()


def _marked_up(content, item, table):
    parts = {Text: lambda part: part.sentence, Grid: lambda part: table(part.rows)}
    parts[Items] = lambda part: item(part.items)
    return "\n\n".join(parts[type(part)](part) for part in content) + "\n"


def markdown(content):
    def table(rows):
        return "\n".join(f"| {' | '.join(row)} |" for row in [rows[0], ["---"] * len(rows[0]), *rows[1:]])

    return _marked_up(content, lambda items: "\n".join(f"{'  ' * depth}- {text}" for depth, text in items), table)


def rst(content):
    def table(rows):
        return ".. list-table::\n\n" + "\n".join("   * - " + "\n     - ".join(row) for row in rows)

    return _marked_up(content, lambda items: "\n\n".join(f"{'  ' * depth}- {text}" for depth, text in items), table)


def html(content, unclosed=0):
    def nested(items):
        depths = [-1, *(depth for depth, _ in items)]
        steps = [
            ("<ul>" if b > a else "</ul>" * (a - b)) + "<li>" + text
            for a, (b, text) in zip(depths, items, strict=False)
        ]
        return "".join(steps) + "</ul>" * (depths[-1] + 1)

    def table(rows):
        return "<table>" + "".join("<tr><td>" + "<td>".join(row) for row in rows) + "</table>"

    return "<html><body></body></html>" + "<div>" * unclosed + _marked_up(content, nested, table).replace("\n\n", "<p>")


def mail(content):
    message = EmailMessage()
    message["From"], message["Subject"] = "works@example.org", "Plant"
    message.set_content(markdown(content))
    message.add_alternative(html(content), subtype="html")
    return message.as_bytes()


def _sheet_rows(content):
    for part in content:
        yield from (
            part.rows if isinstance(part, Grid) else ([text] for _, text in getattr(part, "items", [(0, part[0])]))
        )
        yield []


def delimited(content):
    file = io.StringIO()
    csv.writer(file).writerows(_sheet_rows(content))
    return file.getvalue()


def workbook(content):
    book = Workbook()
    for row in _sheet_rows(content):
        book.active.append(row)
    return saved(book)


def slides(content):
    deck = Presentation()
    for part in content:
        shapes = deck.slides.add_slide(deck.slide_layouts[6]).shapes
        if isinstance(part, Grid):
            table = shapes.add_table(len(part.rows), len(part.rows[0]), 0, 0, 9000000, 4000000).table
            for cell, text in zip(table.iter_cells(), (text for row in part.rows for text in row), strict=True):
                cell.text = text
            continue
        frame = shapes.add_textbox(0, 0, 9000000, 4000000).text_frame
        for depth, text in getattr(part, "items", [(0, part[0])]):
            paragraph = frame.add_paragraph()
            paragraph.text, paragraph.level = text, min(depth, 8)
    return saved(deck)


def word_paragraph(text, properties="", run_properties=""):
    run = f'<w:r><w:rPr>{run_properties}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'
    return f"<w:p><w:pPr>{properties}</w:pPr>{run}</w:p>"


def word_numbering(level, list_id=1):
    return f'<w:numPr><w:ilvl w:val="{level}"/><w:numId w:val="{list_id}"/></w:numPr>'


def word_body(content):
    def table(rows):
        cells = ("".join(f"<w:tc>{word_paragraph(cell)}</w:tc>" for cell in row) for row in rows)
        return "<w:tbl>" + "".join(f"<w:tr>{row}</w:tr>" for row in cells) + "</w:tbl>"

    def items(listed):
        return "".join(word_paragraph(text, word_numbering(depth)) for depth, text in listed)

    return _marked_up([Text(word_paragraph(p.sentence)) if isinstance(p, Text) else p for p in content], items, table)


def pdf_pages(content):
    lines = []
    for part in content:
        if isinstance(part, Grid):
            lines += [[(50 + 125 * at, cell) for at, cell in enumerate(row) if cell] for row in part.rows]
        else:
            lines += [[(50 + 8 * depth, f"• {text}")] for depth, text in getattr(part, "items", [])] or [
                [(50, part[0])]
            ]
        lines.append([])
    pages = (lines[at : at + 28] for at in range(0, len(lines), 28))
    return [[(x, 700 - 20 * n, text) for n, line in enumerate(page) for x, text in line] for page in pages]
