import io
from datetime import datetime

import pytest
from openpyxl import Workbook
from pptx import Presentation


def run(text):
    return f'<w:r><w:t xml:space="preserve">{text}</w:t></w:r>'


def saved(office_file):
    file = io.BytesIO()
    office_file.save(file)
    return file.getvalue()


def test_word_changes_and_footnotes(read, make_docx):
    body = (
        f"<w:p>{run('Acme ')}<w:del><w:r><w:delText>still </w:delText></w:r></w:del>"
        f"<w:ins>{run('no longer ')}</w:ins>{run('owns Orbit.')}"
        '<w:r><w:footnoteReference w:id="2"/></w:r></w:p>'
        f"<w:p><w:moveFrom>{run('It was here.')}</w:moveFrom><w:moveTo>{run('It moved.')}</w:moveTo></w:p>"
    )
    notes = f'<w:footnote w:id="2"><w:p>{run("Zeta bought it.")}</w:p></w:footnote>'
    document, said = read("a.docx", make_docx(body, notes))
    assert said == ["Acme no longer owns Orbit.", "It moved.", "Zeta bought it."]
    assert document.date is None


def test_slides_and_speaker_notes(read):
    deck = Presentation()
    deck.slides.add_slide(deck.slide_layouts[6])
    slide = deck.slides.add_slide(deck.slide_layouts[1])
    slide.shapes.title.text = "Plan"
    slide.placeholders[1].text = "Orbit needs:\nRedis"
    slide.notes_slide.notes_text_frame.text = "Abacus replaced Tally."
    document, said = read("a.pptx", saved(deck))
    assert said == ["Plan", "Orbit needs:", "Redis", "Abacus replaced Tally."]
    assert document.sentences[2].lead_in == 1
    assert document.pages == ((0, 2),)


def test_workbook(read):
    workbook = Workbook()
    sheet = workbook.create_sheet("Stock")
    for row in (["Spring count"], [], ["Code", "Since"], [7, datetime(2020, 1, 2)]):
        sheet.append(row)
    sheet["A4"].number_format = "000"
    assert read("a.xlsx", saved(workbook))[1] == ["Stock", "Spring count", "Code | Since", "007 | 2020-01-02"]


@pytest.mark.parametrize("delimiter", [",", ";", "\t"])
def test_csv_is_read_as_written(read, delimiter):
    text = 'Spring count\r\n\r\nRegion~Code~Price\r\nNA~007~"1,5"\r\n'.replace("~", delimiter)
    document, said = read("a.csv", text)
    assert said == ["Spring count", "Region | Code | Price", "NA | 007 | 1,5"]
    assert document.sentences[2].lead_in == 1


def test_csv_of_one_column_keeps_its_commas(read):
    rows = ["Orbit requires Abacus, Tally and Redis.", "Abacus replaced Tally."]
    assert read("a.csv", "\n".join(["text", *rows]))[1] == ["text", *rows]
