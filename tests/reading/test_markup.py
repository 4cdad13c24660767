import pytest

MARKDOWN = """---
title: "Orbit: a guide"
date: 2021-03-04T10:00:00Z
---
# Setup {#setup}

<!-- Orbit requires Secrecy. -->
Orbit requires [Abacus](https://example.org/abacus) and
`tallyd`.[^1] It runs in a {{< glossary_tooltip text="sandbox" term_id="box" >}}.

```sh
orbit requires code
```

{{< highlight go >}}
orbit.Requires(code)
{{< /highlight >}}

{{< note >}}
It supports:
{{< /note >}}

* Redis
* Valkey

[^1]: Abacus replaced Tally.
"""


def test_markdown_keeps_only_prose(read):
    document, said = read("guide.md", MARKDOWN)
    assert said == [
        "Setup",
        "Orbit requires Abacus and tallyd.",
        "It runs in a sandbox.",
        "It supports:",
        "Redis",
        "Valkey",
        "Abacus replaced Tally.",
    ]
    assert [s.lead_in for s in document.sentences[4:]] == [3, 3, None]
    assert (document.title, document.date) == ("Orbit: a guide", "2021-03-04")


def test_html_keeps_only_prose(read):
    page = """<nav>Home</nav><div class="breadcrumb">Docs</div><script>let a</script><!-- aside -->
    <p>Orbit <del>still</del><ins>no longer</ins> owns<br>Abacus<sup>2</sup>.</p><pre>code</pre>
    <p>It holds 10<sup>6</sup> rows.</p><footer>Imprint</footer>"""
    assert read("a.html", page)[1] == ["Orbit no longer owns Abacus.", "It holds 10^6 rows."]


@pytest.mark.parametrize("tags", ["<div><font>", "<ul><li>", "<table><tr><td>"])
def test_unclosed_tags_lose_nothing(read, tags):
    assert len(read("a.html", f"{tags}Orbit runs. " * 600)[1]) == 600


def test_lists_set_as_tables(read):
    def point(marker, body):
        return f"<table><tr><td><p>{marker}</p></td><td>{body}</td></tr></table>"

    inner = "<p>a log of:</p>" + point("(i)", "ships;") + point("(ii)", "storms;")
    document, said = read("a.html", "<p>1. Keepers shall have:</p>" + point("(a)", inner) + point("(b)", "a lamp."))
    assert said == ["Keepers shall have:", "a log of:", "ships;", "storms;", "a lamp."]
    assert [s.lead_in for s in document.sentences] == [None, 0, 1, 1, 0]
    assert "\n(b) a lamp." in document.text


def test_a_cell_may_hold_a_sentence(read):
    table = "| Name | Note |\n|---|---|\n| Orbit | fast |\n| Tally | Abacus replaced Tally. |"
    document, said = read("a.md", table)
    assert said == ["Name | Note", "Orbit | fast", "Tally", "Abacus replaced Tally."]
    kinds = [(s.kind, s.lead_in) for s in document.sentences]
    assert kinds == [("row", None), ("row", 0), ("row", 0), ("prose", None)]


@pytest.mark.parametrize(
    ("number", "ending", "title"),
    [
        ("2031/77", " (Lighthouse Act)", "Lighthouse Act"),
        ("2031/77", " and repealing Directive 90/1/EEC", "Regulation (EU) 2031/77"),
        ("2031/…", " and repealing Directive 90/1/EEC", "Regulation on coastal lights"),
    ],
)
def test_a_law_has_one_title_in_html_and_pdf(read, make_pdf, number, ending, title):
    lines = [
        f"REGULATION (EU) {number} OF THE COUNCIL",
        "of 3 May 2031",
        f"on coastal lights{ending}",
        "(Text with EEA relevance)",
        "Keepers shall tend the lamp.",
    ]
    page = read("a.html", "".join(f"<p>{line}</p>" for line in lines))[0]
    pdf = read("a.pdf", make_pdf([(72, 700 - 30 * at, line) for at, line in enumerate(lines)]))[0]
    assert (page.title, page.date) == (pdf.title, pdf.date) == (title, "2031-05-03")
    assert page.text == pdf.text


@pytest.mark.parametrize(
    ("name", "date"),
    [
        ("a.md", None),
        ("2020-02-03-a.md", "2020-02-03"),
        ("a_2020-02.md", "2020-02-01"),
        ("2020-13-45.md", None),
    ],
)
def test_date_from_the_file_name(read, name, date):
    document, _ = read(name, "Orbit shipped on 4 May 2019.")
    assert (document.title, document.date) == ("", date)


@pytest.mark.parametrize("name", ["a.txt", "a.md", "a.html", "a.csv"])
def test_terminal_codes_and_nul_are_dropped(read, name):
    assert read(name, "\x1b[32mOrbit requires Abacus.\x1b[0m\0")[0].text == "Orbit requires Abacus."
