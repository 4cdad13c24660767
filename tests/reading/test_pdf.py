from concurrent.futures import ThreadPoolExecutor

import pytest

from relkg.reading import read_document, unread_pages_note

LEFT = [
    "The harbour office keeps a register of",
    "every vessel that enters the bay and",
    "sends a copy of it each week to the",
]
RIGHT = [
    "coast guard. The coast guard checks",
    "the register against its own radar",
    "records before the month ends.",
]


def column(lines, x=72, y=700):
    return [(x, y - 12 * at, line) for at, line in enumerate(lines)]


def framed(number, lines):
    return [(72, 800, "Harbour Handbook", 9), *lines, (280, 40, f"Page {number} of 3", 9)]


def test_a_sentence_crosses_a_footnote_and_a_page(read, make_pdf):
    first = [
        (72, 730, "Duties", 14, "B"),
        *column(
            [
                "Keepers tend the lamp. The harbour ofﬁce shall keep a regis-",
                "ter of all vessels that carry high-",
            ]
        ),
        (72, 80, "1 Tugs are exempt.", 8),
    ]
    second = column(["risk cargo. Pilots guide them."])
    document, said = read("a.pdf", make_pdf(framed(1, first), framed(2, second), framed(3, column(["That is all."]))))
    assert said == [
        "Duties",
        "Keepers tend the lamp.",
        "The harbour office shall keep a register of all vessels that carry high-risk cargo.",
        "Pilots guide them.",
        "Tugs are exempt.",
        "That is all.",
    ]
    assert [document.page_at(s.start) for s in document.sentences] == [1, 1, 1, 2, 1, 3]
    assert document.headings == ((0, "Duties"),)


def test_footnote_marks_are_dropped(read, make_pdf):
    assert read("a.pdf", make_pdf([(72, 700, "Orbit"), (94.5, 704, "3", 6), (101, 700, "needs Abacus.")]))[1] == [
        "Orbit needs Abacus."
    ]


@pytest.mark.parametrize("order", ["by column", "by row", "right first"])
def test_two_columns(read, make_pdf, order):
    left, right = column(LEFT), column(RIGHT, x=300)
    by_row = [line for pair in zip(left, right, strict=True) for line in pair]
    lines = {"by column": left + right, "by row": by_row, "right first": right + left}[order]
    assert read("a.pdf", make_pdf(lines))[0].text == " ".join(LEFT + RIGHT)


def test_a_list_crosses_a_page(read, make_pdf):
    first = [*column(["A keeper shall have:", "(a) a lamp, and"]), (72, 80, "1 See the annex.", 8)]
    document, said = read("a.pdf", make_pdf(first, column(["(b) a boat."])))
    assert said == ["A keeper shall have:", "a lamp, and", "a boat.", "See the annex."]
    assert [s.lead_in for s in document.sentences] == [None, 0, 0, None]


def test_table(read, make_pdf):
    cells = [(72, 700, "Name"), (200, 700, "Note"), (72, 680, "Tally"), (200, 680, "Abacus replaced")]
    assert read("a.pdf", make_pdf([*cells, (200, 668, "Tally last year.")]))[1] == [
        "Name | Note",
        "Tally",
        "Abacus replaced Tally last year.",
    ]


def test_a_fact_on_page_300(read, make_pdf):
    pages = [[(72, 780, f"Berth {number} is free.")] for number in range(299)]
    document, said = read("a.pdf", make_pdf(*pages, [(72, 780, "Orbit requires Abacus.")]))
    assert len(said) == 300
    assert document.page_at(document.text.index("Orbit")) == 300


def test_half_scanned(read, make_pdf, monkeypatch):
    monkeypatch.setenv("RELKG_OCR", "off")
    document, _ = read("a.pdf", make_pdf("scan", "scan", column(["Orbit runs."]), [], "scan"))
    assert document.unread_pages == (1, 2, 5)
    note = unread_pages_note(document.unread_pages)
    assert "1–2 and 5" in note
    assert "switch on OCR" in note


def test_threads(make_pdf):
    data = make_pdf(*[column(LEFT + RIGHT)] * 5)
    with ThreadPoolExecutor(6) as pool:
        assert len(set(pool.map(lambda _: read_document("a.pdf", data), range(24)))) == 1


def test_rows_that_differ_only_in_numbers_are_not_running_headers(read, make_pdf):
    pages = [
        [(72, 800 - 20 * row, f"Berth {30 * page + row} holds Tug {7 * page + row}") for row in range(4)]
        for page in range(4)
    ]
    assert read("a.pdf", make_pdf(*pages))[0].text.count("Berth") == 16


def test_a_header_set_like_the_body(read, make_pdf):
    first = column(["Harbour Handbook", "The office keeps a register of", "Page 1"], y=790)
    second = column(["Harbour Handbook", "Orbit vessels.", "Page 2"], y=790)
    assert read("a.pdf", make_pdf(first, second))[1] == ["The office keeps a register of Orbit vessels."]
