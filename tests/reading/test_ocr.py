import io
from types import SimpleNamespace

import numpy as np
import pypdfium2
import pytest

from relkg.domain.config import EngineOptions
from relkg.errors import RelkgError
from relkg.reading import isolated, read_document, scans, unread_pages_note
from relkg.reading.pdf import ocr
from relkg.store import documents
from relkg.workspace.documents import extraction, library
from tests.support import derived_rows, document, graph, ingest, work

KAFKA, GRAFANA = "Kafka requires ZooKeeper.", "Grafana uses Prometheus."


@pytest.fixture
def seen(monkeypatch):
    """Stands in for the models. Each entry is one page's (x, y, text), in pixels from the top left."""
    pages = []

    def engine(_):
        lines = pages.pop(0) if pages else []
        boxes = [[(x, y), (x + 11 * len(t), y), (x + 11 * len(t), y + 30), (x, y + 30)] for x, y, t in lines]
        return SimpleNamespace(boxes=np.array(boxes), txts=[text for _, _, text in lines])

    monkeypatch.delenv("RELKG_OCR", raising=False)
    monkeypatch.setattr(scans, "ocr_is_installed", lambda: True)
    monkeypatch.setattr(ocr, "_engine", lambda: engine)
    monkeypatch.setattr(extraction, "read_in_isolation", read_document)
    return pages


@pytest.mark.skipif(not scans.ocr_is_installed(), reason="The ocr extra is not installed.")
def test_real_ocr(read, make_pdf, monkeypatch):
    monkeypatch.delenv("RELKG_OCR", raising=False)
    lines = ["The harbour office keeps a regis-", "ter of all vessels. The register is", "open to the public."]
    source = pypdfium2.PdfDocument(make_pdf([(72, 600 - 15 * at, text, 12) for at, text in enumerate(lines)]))
    picture = source[0].render(scale=2).to_pil().rotate(1.5, fillcolor="white")
    scan, file = io.BytesIO(), io.BytesIO()
    picture.save(scan, "PDF", resolution=144)
    both = pypdfium2.PdfDocument(make_pdf([(72, 600, KAFKA, 12)]))
    both.import_pages(pypdfium2.PdfDocument(scan.getvalue()))
    both.save(file)
    text, said = read("a.pdf", file.getvalue())
    assert said == [KAFKA, "The harbour office keeps a register of all vessels.", "The register is open to the public."]
    assert (text.page_at(text.text.index("harbour")), text.unread_pages) == (2, ())


def test_recognised_pages_go_through_the_layout(read, make_pdf, seen):
    seen.append([(170, 60, "Harbour Handbook"), (170, 900, "The harbour office keeps a register of")])
    seen.append([(171, 62, "Harbour Handbook"), (172, 400, "all vessels."), (700, 1900, "2")])
    text, said = read("a.pdf", make_pdf("scan", "scan", "scan"))
    assert said == ["The harbour office keeps a register of all vessels."]
    assert (text.page_at(text.text.index("vessels")), text.unread_pages) == (2, (3,))


def test_a_long_scan_stops_in_time(make_pdf, seen, monkeypatch):
    assert scans.OCR_SECONDS <= isolated.TIME_LIMIT - 240
    seen += [[(170, 400, KAFKA)], [(170, 400, GRAFANA)]]
    monkeypatch.setattr(ocr, "time", SimpleNamespace(monotonic=lambda: 0 if len(seen) == 2 else float("inf")))
    text = read_document("a.pdf", make_pdf("scan", "scan", "scan"))
    assert (text.text.strip(), text.unread_pages) == (KAFKA, (2, 3))
    assert "shorter or sharper PDF" in unread_pages_note(text.unread_pages)


def test_the_note_says_how_to_switch_ocr_on(make_pdf, seen, monkeypatch):
    seen.append([(170, 400, KAFKA)])
    monkeypatch.setenv("RELKG_OCR", "off")
    with pytest.raises(RelkgError, match=r"Page 1 .* without RELKG_OCR=off"):
        read_document("a.pdf", make_pdf("scan"))
    monkeypatch.delenv("RELKG_OCR")
    monkeypatch.setattr(scans, "ocr_is_installed", lambda: False)
    with pytest.raises(RelkgError, match=r'Page 1 .*pip install "\.\[ocr\]".* retry'):
        read_document("a.pdf", make_pdf("scan"))


def test_a_broken_install_is_not_blamed_on_the_file(make_pdf, monkeypatch):
    monkeypatch.setattr(scans, "ocr_is_on", lambda: True)
    monkeypatch.setattr(ocr, "import_module", lambda _: __import__("relkg.absent"))
    with pytest.raises(RelkgError, match=r"OCR failed .*RELKG_OCR=off"):
        read_document("a.pdf", make_pdf("scan"))


def retry(store):
    library.retry(store, "a.pdf", EngineOptions())
    work(store)
    return document(store, "a.pdf")


def test_a_retry_reads_the_unread_pages(store, make_pdf, seen):
    assert ingest(store, "a.pdf", make_pdf([(72, 600, KAFKA)], "scan")).status == "partial"
    seen.append([(170, 400, GRAFANA)])
    after = retry(store)
    assert (after.status, after.error, len(graph(store))) == ("done", None, 2)


@pytest.mark.parametrize("again", [[[(170, 400, GRAFANA)]], [], [[], [(170, 400, "Orbit runs.")]]])
def test_a_retry_that_gains_nothing_or_loses_a_page_replaces_nothing(store, make_pdf, seen, monkeypatch, again):
    seen.append([(170, 400, GRAFANA)])
    first = ingest(store, "a.pdf", make_pdf([(72, 600, KAFKA)], "scan", "scan"))
    before = derived_rows(store)
    seen += again
    monkeypatch.delattr(documents, "save_text")
    after = retry(store)
    assert (after.status, after.error, after.unread_pages, derived_rows(store)) == ("partial", first.error, [3], before)
