"""Each kind of fault, in the formats that the files in faults/ do not cover."""

from email.message import EmailMessage

import pytest
from pptx import Presentation

from tests.reading.writers import saved, word_numbering, word_paragraph

KEPT = "The kiln needs a vent."


@pytest.mark.parametrize(
    ("name", "content", "what"),
    [
        ("a.html", f"<style>p.old {{text-decoration: line-through}}</style><p>{KEPT}<p class=old>Coal.", "Struck"),
        (
            "a.html",
            f"<style>.x {{display:none}} .x.on {{display:block}}</style><p class='x on'>{KEPT}<p class=x>Coal.",
            "Hidden",
        ),
        ("a.html", f"<p><input type=checkbox checked>{KEPT}<p><input type=checkbox>Coal.", "Text beside"),
        ("a.md", f"- [x] {KEPT}\n- [ ] Coal.\n  - Coke.", "Text beside"),
        ("a.md", f"{KEPT} ~~Coal.~~", "Struck"),
        ("a.md", f"{KEPT}\n\n    The kiln also needs a coal bunker.", "Prose that is set as code"),
        ("a.txt", f"[x] {KEPT}\n[ ] Coal.", "Text beside"),
        ("a.md", f"- ✅ {KEPT}\n- ❌ Coal.", "Text beside"),
        ("a.txt", f"☑ {KEPT}\n□ Coal.", "Text beside"),
        ("a.html", f"<style>@media screen {{i {{text-decoration: line-through}}}}</style>{KEPT} <i>Coal.", "Struck"),
        ("a.doc", f"<ul><li class=checked data-inline-task-id=1>{KEPT}<li data-inline-task-id=2>Coal.", "Text beside"),
        ("a.html", f"<p><b aria-checked=true></b>{KEPT}<p><b aria-checked=false></b>Coal.", "Text beside"),
        ("a.html", f"<p>{KEPT}</p><dialog>The kiln also needs a coal bunker.</dialog>", "Hidden"),
        ("a.mdx", KEPT + " <i style={{textDecoration: 'line-through'}}>Coal.</i>", "Struck"),
        ("a.md", f"{KEPT} ![[Coal]]", "An embedded file"),
        ("a.rst", f"{KEPT}\n\n===  ===\nCoal and coke\n===  ===", "A block of malformed markup"),
        ("a.rst", f"{KEPT}\n\n.. include:: coal.rst", "The included file coal.rst"),
    ],
)
def test_what_is_not_current_is_left_out_and_named(read, name, content, what):
    document, said = read(name, content)
    assert said == [KEPT]
    assert len(document.left_out) == 1 and document.left_out[0].startswith(what)


@pytest.mark.parametrize(
    ("name", "content", "text"),
    [
        (
            "a.md",
            "Add <script> or <name> there.\n\n<style>\n\nIt runs.",
            "Add <script> or <name> there.\n<style>\nIt runs.",
        ),
        ("a.md", '=== "Linux"\n\n    ??? tip\n\n        It runs.\n\nRun `[[ a ]]`.', "Linux\nIt runs.\nRun [[ a ]]."),
        ("a.md", "> [!note]- Mind\n>\n> It runs.\n\n```{note}\nIt stops.\n```", "Mind\nIt runs.\nIt stops."),
        (
            "a.mdx",
            "import A from './a'\n\n<Tabs on={{a: 1}}>\n    <Tab>\n    It runs. {/* no */}\n    </Tab>\n</Tabs>",
            "It runs.",
        ),
        (
            "a.rst",
            "See :ref:`Kilns <k>`.\n\n.. seealso:: It runs.\n\n.. code-block:: c\n\n   x = 1",
            "See Kilns.\nIt runs.",
        ),
        ("a.html", "<p>Use 1<sup>1</sup>/<sub>2</sub> turns at 5 s<sup>−1</sup>.", "Use 1 1/2 turns at 5 s^-1."),
        ("a.html", "<p>Under <math><mfrac><mn>3</mn><mn>8</mn></mfrac></math> bar.", "Under 3/8 bar."),
        ("a.txt", "Is it lit? ☐ Yes ☒ No", "Is it lit? ☒ No"),
        ("a.doc", "<html><p>It runs.", "It runs."),
        ("a.md", "Open a <style> tag.\n\nIt runs.\n\nAdd </style>.", "Open a <style> tag.\nIt runs.\nAdd </style>."),
        ("a.md", ":::warning It is hot.\nIt runs.\n:::\n\n:::tip[Mind]\n:::", "It is hot.\nIt runs.\nMind"),
        ("a.md", "Write \\<name> there.", "Write <name> there."),
        ("a.md", '{% include note.html content="It runs." %}', "It runs."),
        ("a.mdx", 'import A from \'a\'; \r\r<Card title="Kiln" href="/k">It runs.</Card>', "Kiln\nIt runs."),
        ("a.rst", ".. raw:: html\n\n   <p>It runs.</p>", "It runs."),
        ("a.html", "<style>ol {list-style: lower-alpha}</style><ol start=3><li>It runs.", "(c) It runs."),
        ("a.html", "<h3 onclick=open()>Why?</h3><p hidden>It runs.", "Why?\nIt runs."),
        ("a.txt", "The kiln uses: [x] gas [ ] coal [x] oil", "The kiln uses: gas, oil"),
        ("a.txt", "Write [x] in the blank.", "Write [x] in the blank."),
    ],
)
def test_markup_gives_the_words_that_it_shows(read, name, content, text):
    assert read(name, content)[0].text == text


def test_a_mail_has_its_subject_and_date_and_names_its_attachments(read):
    mail = EmailMessage()
    mail["From"], mail["Subject"], mail["Date"] = "works@example.org", "Kiln café", "Mon, 2 Mar 2026 10:00:00 +0000"
    mail.set_content(f"{KEPT}\n\n> It was lit.")
    mail.add_attachment(b"%PDF", "application", "pdf", filename="plan.pdf")
    document, said = read("a.eml", mail.as_bytes())
    assert (said, document.date) == (["Kiln café", KEPT, "It was lit."], "2026-03-02")
    assert document.left_out == ("The attachment plan.pdf was left out (under “Kiln café”).",)


def test_word_numbers_and_inherited_formatting(read, make_docx):
    def level(at, kind, text):
        return f'<w:lvl w:ilvl="{at}"><w:numFmt w:val="{kind}"/><w:lvlText w:val="{text}"/></w:lvl>'

    numbering = (
        f'<w:abstractNum w:abstractNumId="0">{level(0, "decimal", "%1.")}'
        f"{level(1, 'lowerLetter', '(%2)')}</w:abstractNum>"
        '<w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num><w:num w:numId="2"><w:abstractNumId w:val="0"/>'
        '<w:lvlOverride w:ilvl="0"><w:startOverride w:val="9"/></w:lvlOverride></w:num>'
    )
    styles = (
        '<w:style w:type="paragraph" w:styleId="Old"><w:rPr><w:strike/></w:rPr></w:style>'
        '<w:style w:type="paragraph" w:styleId="Older"><w:basedOn w:val="Old"/></w:style>'
    )
    body = [
        word_paragraph("Kilns need:", word_numbering(0)),
        word_paragraph("coal;", '<w:pStyle w:val="Older"/>' + word_numbering(1)),
        word_paragraph("a vent.", word_numbering(1)),
        word_paragraph("Ovens need:", word_numbering(0)),
        word_paragraph("a door.", word_numbering(1)),
        word_paragraph("Fires are lit.", word_numbering(0, list_id=2)),
    ]
    document, _ = read("a.docx", make_docx("".join(body), styles=styles, numbering=numbering))
    assert document.text == "1. Kilns need:\n(b) a vent.\n2. Ovens need:\n(a) a door.\n9. Fires are lit."
    assert document.locator_at(document.text.index("a door")) == "2(a)"


def test_word_form_boxes(read, make_docx):
    def box(state, label):
        begin = f'<w:fldChar w:fldCharType="begin"><w:ffData><w:checkBox>{state}</w:checkBox></w:ffData></w:fldChar>'
        parts = (
            begin,
            "<w:instrText> FORMCHECKBOX </w:instrText>",
            '<w:fldChar w:fldCharType="end"/>',
            f"<w:t>{label}</w:t>",
        )
        return "<w:p>" + "".join(f"<w:r>{part}</w:r>" for part in parts) + "</w:p>"

    assert read("a.docx", make_docx(box('<w:default w:val="0"/>', "Coal") + box("<w:checked/>", "Gas")))[1] == ["Gas"]


def test_word_fields_give_what_was_filled_in(read, make_docx):
    def run(text, font="Arial"):
        return f'<w:r><w:rPr><w:rFonts w:ascii="{font}"/></w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'

    choices = '<w:ddList><w:result w:val="1"/><w:listEntry w:val="coal"/><w:listEntry w:val="gas"/></w:ddList>'
    paragraphs = [
        f'<w:fldSimple w:instr="REF kiln">{run("Kiln 4")}</w:fldSimple>{run(" burns ")}'
        f'<w:r><w:fldChar w:fldCharType="begin"><w:ffData>{choices}</w:ffData></w:fldChar></w:r>'
        '<w:r><w:fldChar w:fldCharType="end"/></w:r>',
        f"<w:sdt><w:sdtPr><w:showingPlcHdr/></w:sdtPr><w:sdtContent>{run('Click here.')}</w:sdtContent></w:sdt>",
        run("R", "Wingdings 2") + run("Lit"),
        run("\uf0a8", "Wingdings") + run("Sold"),
    ]
    assert read("a.docx", make_docx("".join(f"<w:p>{each}</w:p>" for each in paragraphs)))[1] == [
        "Kiln 4 burns gas",
        "Lit",
    ]


def test_restructured_text_cannot_pull_in_a_file(read, tmp_path):
    (tmp_path / "other.html").write_text("Coal.")
    assert read("a.rst", f"{KEPT}\n\n.. raw:: html\n   :file: {tmp_path / 'other.html'}")[1] == [KEPT]


def test_a_sidebar_is_named_if_it_holds_prose(read):
    page = f"<p>{KEPT * 5}</p><footer>Contact</footer>"
    assert read("a.html", page)[0].left_out == ()
    (note,) = read("a.html", page + "<div class=sidebar>The kiln also needs a permit.</div>")[0].left_out
    assert note.startswith("Prose in a header, footer or sidebar")


def test_text_that_is_parked_beside_a_slide_is_hidden(read):
    deck = Presentation()
    shapes = deck.slides.add_slide(deck.slide_layouts[6]).shapes
    for left, text in [(0, KEPT), (deck.slide_width + 1, "Coal.")]:
        shapes.add_textbox(left, 0, 4000000, 800000).text_frame.text = text
    document, said = read("a.pptx", saved(deck))
    assert (said, document.left_out) == ([KEPT], ("Hidden text was left out (slide 1).",))


def test_a_pdf_cell_that_fills_its_column_stays_apart_from_the_next(read, make_pdf):
    rows = [("System", "Requires", "Replaces"), ("Shop", "PostgreSQL", "Fax"), ("Desk", "Redis", "Pager")]
    page = [(x, 700 - 18 * n, cell) for n, row in enumerate(rows) for x, cell in zip((72, 140, 206), row, strict=True)]
    assert read("a.pdf", make_pdf(page))[1] == [" | ".join(row) for row in rows]


def test_sentences_that_every_page_of_a_pdf_repeats_are_read_or_named(read, make_pdf):
    things, footer = ["fence", "gate", "lamp", "lock"], (72, 40, "The supplier shall keep a log.")
    pages = [[(72, 800, "Every site of the works needs"), (72, 788, f"a {thing}."), footer] for thing in things]
    document, said = read("a.pdf", make_pdf(*pages))
    assert said == [f"Every site of the works needs a {thing}." for thing in things]
    assert document.left_out[0].startswith("Prose in a header, footer or sidebar was left out (page 1; page 2;")


def test_a_word_row_that_starts_late_keeps_its_columns(read, make_docx):
    def row(*cells, skipped=0):
        content = "".join(f"<w:tc>{word_paragraph(cell)}</w:tc>" for cell in cells)
        return f'<w:tr><w:trPr><w:gridBefore w:val="{skipped}"/></w:trPr>{content}</w:tr>'

    table = f"<w:tbl>{row('System', 'Requires', 'Replaces')}{row('Redis', 'Pager', skipped=1)}</w:tbl>"
    assert read("a.docx", make_docx(table))[0].text.endswith("\n | Redis | Pager")


def test_the_boxes_of_a_printed_form_count_if_one_is_marked(read, make_pdf):
    page = ["70 699 9 9 re S 70 669 9 9 re S", (88, 700, KEPT), (88, 670, "It burns coal.")]
    assert read("a.pdf", make_pdf(page))[1] == [KEPT, "It burns coal."]
    assert read("a.pdf", make_pdf([*page, "71 703 m 74 700 l 78 707 l S"]))[1] == [KEPT]


def test_slides_are_read_column_by_column_without_struck_runs(read):
    deck = Presentation()
    shapes = deck.slides.add_slide(deck.slide_layouts[6]).shapes
    for left, top, text in [(5, 2, "a door"), (0, 2, "a vent"), (5, 1, "Ovens need:"), (0, 1, "Kilns need:")]:
        frame = shapes.add_textbox(left * 900000, top * 900000, 4000000, 800000).text_frame
        frame.text = text
    struck = frame.paragraphs[0].add_run()
    struck.text = " coal"
    struck.font._element.set("strike", "sngStrike")
    document, said = read("a.pptx", saved(deck))
    assert said == ["Kilns need:", "a vent", "Ovens need:", "a door"]
    assert document.left_out == ("Struck-out text was left out (slide 1).",)


def test_the_rules_of_a_pdf_table_tell_its_merged_and_wrapped_cells(read, make_pdf):
    rules = [f"{x} 600 m {x} 700 l S" for x in (70, 150, 300)]
    rules += [f"{left} {y} m 300 {y} l S" for left, y in [(70, 700), (70, 680), (150, 660), (70, 640), (70, 600)]]
    words = [(74, 686, "System"), (154, 686, "Requires"), (74, 656, "Mail"), (154, 666, "Postfix"), (154, 646, "Clam")]
    words += [(74, 622, "Order and stock"), (74, 610, "service"), (154, 622, "Solr"), (154, 610, "Vault")]
    document, _ = read("a.pdf", make_pdf(rules + words))
    assert document.text == "System | Requires\nMail | Postfix\nMail | Clam\nOrder and stock service | Solr; Vault"


def test_a_pdf_loses_only_the_words_that_are_struck_or_invisible(read, make_pdf):
    page = [
        (72, 700, "The kiln needs a coal vent."),
        "147.5 702.6 19 0.6 re f 72 698 m 190 698 l S",
        *("1 g", (72, 660, "It burns peat."), "0 g 70 615 200 16 re f 1 g", (72, 620, "It is lit."), "0 g"),
        *((72, 580, "It is hot."), "20 583 m 570 583 l S"),
    ]
    document, said = read("a.pdf", make_pdf(page))
    assert said == [KEPT, "It is lit.", "It is hot."]
    assert document.left_out == ("Hidden text was left out (page 1).", "Struck-out text was left out (page 1).")
