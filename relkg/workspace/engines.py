"""What pages and commands may know of the engines. It is quick to import."""

from __future__ import annotations

from relkg.engines import ENGINES, kind_of
from relkg.engines.llm import keys
from relkg.engines.llm.presets import PRESETS, preset_of

__all__ = ["ENGINES", "PRESETS", "fetch_models", "keys", "kind_of", "preset_of"]


def fetch_models() -> None:
    """Download what the embedded engine needs, to work offline later."""
    from relkg.engines.embedded.model import ensure_model

    ensure_model()
