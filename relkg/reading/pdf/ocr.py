"""Recognises scanned pages, with the models that come inside the rapidocr package."""

from __future__ import annotations

import os
import time
from collections.abc import Callable, Iterable
from importlib import import_module
from typing import Any

import pypdfium2

from relkg.errors import RelkgError
from relkg.reading.blocks import clean
from relkg.reading.pdf.boxes import Box, Sheet
from relkg.reading.pdf.glyphs import PDFIUM_LOCK

_PIXELS = 2000
"""Along a page's longer side."""
_SETTINGS = {
    "Global.log_level": "error",
    "Global.max_side_len": _PIXELS,
    "Global.text_score": 0.7,
    "Global.use_cls": False,
    "EngineConfig.onnxruntime.intra_op_num_threads": 2,
}


def recognise(data: bytes, numbers: Iterable[int], deadline: float) -> list[Sheet]:
    """These pages in order, as many as can be begun before `time.monotonic()` reaches the deadline."""
    engine = _engine()
    sheets = []
    with PDFIUM_LOCK:
        document = pypdfium2.PdfDocument(data)
    try:
        for number in numbers:
            if time.monotonic() >= deadline:
                break
            pixels, scale = _render(document, number)
            height = len(pixels) / scale
            found = _look(engine, pixels)
            boxes = [
                Box(text, [complex(x / scale, height - y / scale) for x, y in corners])
                for corners, raw in found
                if (text := clean(raw))
            ]
            sheets.append(Sheet(number, height, boxes))
    finally:
        with PDFIUM_LOCK:
            document.close()
    return sheets


def _engine() -> Callable[[Any], Any]:
    # ONNX Runtime reports usage to its maker unless this is set before it loads.
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    try:
        import_module("onnxruntime")
        return import_module("rapidocr").RapidOCR(params=_SETTINGS)
    except Exception as error:  # Native libraries fail to load in many ways.
        raise _broken(error) from error


def _look(engine: Callable[[Any], Any], pixels: Any) -> list[tuple[list[list[float]], str]]:
    # A sliver holds no text, and the engine would enlarge it without bound.
    if min(pixels.shape[:2]) < _PIXELS / 20:
        return []
    try:
        result = engine(pixels)
    except Exception as error:  # The models load on first use; the file is not at fault.
        raise _broken(error) from error
    texts = getattr(result, "txts", None)
    return list(zip(result.boxes.tolist(), texts, strict=True)) if texts else []


def _broken(error: Exception) -> RelkgError:
    cause = str(error).strip().partition("\n")[0][:200] or type(error).__name__
    return RelkgError(f"OCR failed ({cause}); install the ocr extra again, or set RELKG_OCR=off to skip scanned pages.")


def _render(document: pypdfium2.PdfDocument, number: int) -> tuple[Any, float]:
    """The page's pixels, and how many of them make a point."""
    with PDFIUM_LOCK:
        page = document[number - 1]
        try:
            scale = (_PIXELS - 1) / max(1.0, *page.get_size())
            bitmap = page.render(scale=scale)
            pixels = bitmap.to_numpy().copy()
            bitmap.close()
            return pixels, scale
        finally:
            page.close()
