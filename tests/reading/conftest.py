"""Builders for the files that the reading tests use."""

import io
import zipfile

import pytest

from relkg.reading import read_document

WORD = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"


@pytest.fixture
def read():
    """Reads a file, checks what must hold of every document, and lists its sentences."""

    def _read(name, data):
        document = read_document(name, data.encode() if isinstance(data, str) else data)
        end = 0
        for index, sentence in enumerate(document.sentences):
            assert end <= sentence.start < sentence.end
            assert sentence.lead_in is None or sentence.lead_in < index
            assert "\n" not in document.text[sentence.start : sentence.end]
            end = sentence.end
        covered = [at for passage in document.passages for at in range(passage.first, passage.stop)]
        assert covered == list(range(len(document.sentences)))
        return document, [document.text[s.start : s.end] for s in document.sentences]

    return _read


@pytest.fixture
def make_pdf():
    """Each page is a list of (x, y, text[, size[, font]]) and of PDF operators, or "scan" for a picture."""

    def draw(x, y, text, size=10, font="R"):
        return f"BT /{font} {size} Tf {x} {y} Td <{text.replace('ﬁ', chr(1)).encode('cp1252').hex()}> Tj ET"

    def _make(*pages, trailer=""):
        encoding = "/Encoding<</BaseEncoding/WinAnsiEncoding/Differences[1/fi]>>"
        fonts = "".join(
            f"/{key}<</Type/Font/Subtype/Type1/BaseFont/{name}{encoding}>>"
            for key, name in (("R", "Helvetica"), ("B", "Helvetica-Bold"))
        )
        kids = " ".join(f"{3 + 2 * at} 0 R" for at in range(len(pages)))
        objects = ["<</Type/Catalog/Pages 2 0 R>>", f"<</Type/Pages/Count {len(pages)}/Kids[{kids}]>>"]
        for page in pages:
            if page == "scan":
                content = "q 595 0 0 842 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G /F /AHx ID 80> EI Q"
            else:
                content = "\n".join(line if isinstance(line, str) else draw(*line) for line in page)
            objects.append(
                f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]/Resources<</Font<<{fonts}>>>>"
                f"/Contents {len(objects) + 2} 0 R>>"
            )
            objects.append(f"<</Length {len(content)}>>\nstream\n{content}\nendstream")
        body = io.StringIO()
        body.write("%PDF-1.4\n")
        table = f"xref\n0 {len(objects) + 1}\n0000000000 65535 f \n"
        for number, source in enumerate(objects, 1):
            table += f"{body.tell():010} 00000 n \n"
            body.write(f"{number} 0 obj\n{source}\nendobj\n")
        end = f"trailer\n<</Size {len(objects) + 1}/Root 1 0 R{trailer}>>\nstartxref\n{body.tell()}\n%%EOF\n"
        return (body.getvalue() + table + end).encode()

    return _make


@pytest.fixture
def make_docx():
    def _make(body, footnotes="", styles="", numbering=""):
        file = io.BytesIO()
        with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as package:
            package.writestr("word/document.xml", f'<w:document xmlns:w="{WORD}"><w:body>{body}</w:body></w:document>')
            package.writestr("word/footnotes.xml", f'<w:footnotes xmlns:w="{WORD}">{footnotes}</w:footnotes>')
            package.writestr("word/styles.xml", f'<w:styles xmlns:w="{WORD}">{styles}</w:styles>')
            package.writestr("word/numbering.xml", f'<w:numbering xmlns:w="{WORD}">{numbering}</w:numbering>')
        return file.getvalue()

    return _make
