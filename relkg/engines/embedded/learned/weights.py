"""Where the learned files are, and loading them once a process."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache
from pathlib import Path
from threading import Lock
from typing import TypeVar

from relkg.engines.embedded.learned.combiner import COMBINER_FILE, Combiner
from relkg.engines.embedded.learned.encoder import NETWORK_FILE, Encoder
from relkg.engines.embedded.model import models_folder
from relkg.errors import RelkgError

T = TypeVar("T")

SHIPPED = Path(__file__).with_name("shipped")
_loading = Lock()


def current_encoder() -> Encoder:
    return _current(Encoder, NETWORK_FILE)


def current_combiner() -> Combiner:
    return _current(Combiner.load, COMBINER_FILE)


def _current(load: Callable[[Path], T], file: str) -> T:
    """What `relkg train` wrote to the folder "relations" of RELKG_MODELS, or else what is shipped."""
    own = models_folder() / "relations"
    folder = own if (own / file).exists() else SHIPPED
    try:
        with _loading:
            return _loaded(load, folder, (folder / file).stat().st_mtime_ns)
    except Exception as error:  # The errors of onnxruntime and tokenizers share no base class.
        remedy = "train it again, or remove that folder" if folder == own else "install relkg again"
        raise RelkgError(f"The model in {folder} cannot be loaded; {remedy}.") from error


@cache
def _loaded(load: Callable[[Path], T], folder: Path, _changed: int) -> T:
    return load(folder)
