import random
import textwrap

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from relkg.reading import read_text
from relkg.reading.sentences import MAX_SENTENCE

WESTERN = "The café’s till requires Orbit Ledger and a well-kept log. Orbit Ledger replaced Abacus in 2021."
CHINESE = "账本服务依赖消息队列。消息队列取代了旧的调度器。"


def spans(text):
    document = read_text(text)
    return [document.text[s.start : s.end] for s in document.sentences]


def items(text):
    said = spans(text)
    return {
        said[at]: None if s.lead_in is None else said[s.lead_in]
        for at, s in enumerate(read_text(text).sentences)
        if s.kind == "item"
    }


@pytest.mark.parametrize(
    ("text", "encoding"),
    [(WESTERN, e) for e in ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252")]
    + [(CHINESE, e) for e in ("gbk", "utf-16", "utf-8")]
    + [("Größere Dienste benötigen Öl.", "cp1252"), ("账本依赖队列。", "gbk")]
    + [("Служба учёта зависит от очереди сообщений и базы данных.", "cp1251")]
    + [("Zaměstnanci musí hlásit každý bezpečnostní incident do čtyř hodin.", "cp1250")]
    + [("A szerződés előírja a kétlépcsős hitelesítést.", "cp1250")]
    + [("Le système nécessite une file très fiable, où les données sont protégées.", "cp1252")],
)
def test_encodings_give_the_same_text(read, text, encoding):
    assert read("NOTE.TXT", text.encode(encoding))[0] == read_text(text)


@pytest.mark.parametrize("width", [24, 31, 40, 55, 72])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_hard_wraps_are_joined(width, newline):
    assert spans(newline.join(textwrap.wrap(WESTERN, width))) == spans(WESTERN)


def test_wrapped_chinese_gains_no_spaces():
    assert read_text("\n".join(textwrap.wrap(CHINESE, 7))).text == CHINESE


def test_lines_without_full_stops_stay_apart():
    lines = ["Orbit requires Abacus", "Abacus replaced Tally"]
    assert spans("\n".join(lines)) == lines


def test_text_is_cleaned():
    assert read_text("The ﬁ\x00le\ud800 is un\xadread\u200b.\x07").text == "The file is unread."


@pytest.mark.parametrize(
    "sentences",
    [
        ["See Art. 5 and No. 7, e.g. Annex I.", "It applies."],
        ["Orbit left in 1.24.", "containerd stayed."],
        ["Dr. Ana M. Ruiz joined Acme Inc. in May.", "She left the U.S.", "The rest stayed."],
        ["Orbit is written in C.", "Abacus uses it."],
        ["He said “stop.”", "Did it?", "Yes!"],
        ["🙂 数据 comes first.", "Orbit needs Node.js and .NET."],
    ],
)
def test_sentences(sentences):
    assert spans(" ".join(sentences)) == sentences


def test_chinese_sentences():
    assert spans(CHINESE) == ["账本服务依赖消息队列。", "消息队列取代了旧的调度器。"]


@pytest.mark.parametrize("unit", ["word ", "x", "字", ".", "a | "])
def test_no_sentence_is_unbounded(unit):
    assert max(map(len, spans(unit * 20_000))) <= MAX_SENTENCE


@pytest.mark.parametrize("gap", [" ", "\n", "\n\n"])
def test_items_have_their_lead_in(gap):
    lines = ["1. A keeper shall have:", "(a) a lamp;", "(b) a log of:", "(i) ships;", "(ii) storms; and"]
    assert items(gap.join([*lines, "(c) a boat."])) == {
        "a lamp;": "A keeper shall have:",
        "a log of:": "A keeper shall have:",
        "ships;": "a log of:",
        "storms; and": "a log of:",
        "a boat.": "A keeper shall have:",
    }


def test_the_ninth_letter_is_not_a_numeral():
    text = "Bring:\n" + "\n".join(f"({letter}) thing {letter};" for letter in "abcdefghij")
    assert list(items(text).values()) == ["Bring:"] * 10


def test_nested_bullets():
    text = "Orbit needs:\n- stores:\n  - Redis\n- Abacus\n\nThat is all.\n\n- Tally"
    assert items(text) == {
        "stores:": "Orbit needs:",
        "Redis": "stores:",
        "Abacus": "Orbit needs:",
        "Tally": None,
    }


def test_citations_and_numbered_paragraphs_are_not_items():
    assert items("1. Points (a) and (b) apply.\n\n2. So do points (c), (d) and (e).") == {}
    assert spans("(12) Lamps matter.") == ["Lamps matter."]


def test_an_edit_leaves_other_passages_alone():
    words = random.Random(1)
    paragraphs = [
        " ".join(f"Unit {words.randrange(10**6)} feeds the main line." for _ in range(words.randrange(3, 15)))
        for _ in range(200)
    ]

    def passages():
        document = read_text("\n\n".join(paragraphs))
        return [document.text[p.start : p.end] for p in document.passages]

    before = passages()
    paragraphs[20] += " A new sentence is added at this place."
    assert len(set(passages()) - set(before)) == 1
    assert 3400 < sum(map(len, before)) / len(before) < 5000


PIECES = ["(a) ", "(b) ", "1. ", "- ", "•", ": ", "; ", ". ", "\n", "\n\n", " | ", "# ", "---", "word", "\0"]


@settings(deadline=None, max_examples=300)
@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=4), max_size=20).map("".join))
def test_any_text_is_read(text):
    document = read_text(text)
    end = 0
    for sentence in document.sentences:
        assert end <= sentence.start < sentence.end <= len(document.text)
        end = sentence.end
    assert bool(document.passages) == bool(document.sentences)


def test_a_preamble_is_cited_by_recital():
    text = "Whereas:\n\n(1) Pumps matter.\n\n(2) Filters clog.\n\n(1) A footnote.\n\nArticle 1\n\n(3) Valves leak."
    document = read_text(text)
    cited = [document.heading_at(document.text.index(word)) for word in ("Pumps", "Filters", "footnote", "Valves")]
    assert cited == ["Recital 1", "Recital 2", "Recital 2", "Article 1"]
