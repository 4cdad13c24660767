"""The spaCy model: where it is, fetching it once, and loading it."""

from __future__ import annotations

import os
import sys
import tempfile
from collections.abc import Awaitable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from threading import Lock
from typing import TYPE_CHECKING

from platformdirs import user_cache_path

from relkg.errors import RelkgError

if TYPE_CHECKING:
    from spacy.language import Language

MODEL = "en_core_web_md"
SERIES = "3.8"
SILENT_SECONDS = 30
_loading = Lock()


def ensure_model() -> None:
    """Fetch the model unless it is already here."""
    if find_spec(MODEL) or _folder().is_dir():
        return
    folder = _folder()
    print(f"Fetching the English language model (30 MB, once) into {folder.parent} ...", file=sys.stderr)
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder.parent, prefix=".fetching-", ignore_cleanup_errors=True) as scratch:
            _publish(_fetch(Path(scratch)), folder)
    except Exception as error:  # rattler's errors share no base class
        cause = (str(error).strip().splitlines() or [type(error).__name__])[0].rstrip(".")
        raise RelkgError(
            f"The English language model could not be fetched into {folder.parent} ({cause}); offline, "
            f"install spaCy's {MODEL} {SERIES} package, or set RELKG_MODELS to a copy of that folder "
            "from a connected machine."
        ) from error


def load_model() -> Language:
    """The one pipeline of this process. It is not safe to call from two threads at once."""
    with _loading:
        return _load()


@cache
def _load() -> Language:
    ensure_model()
    with _without_torch():
        import spacy

    source = MODEL if find_spec(MODEL) else _folder()
    try:
        return spacy.load(source, exclude=["ner", "senter"])
    except (OSError, ValueError) as error:
        raise RelkgError(f"The language model {source} is damaged; remove it to fetch it again.") from error


@contextmanager
def _without_torch() -> Iterator[None]:
    """spaCy imports PyTorch wherever it is installed, at a cost of 180 MB and over a second for nothing."""
    hidden = sys.modules.setdefault("torch", None) is None  # type: ignore[arg-type]
    try:
        yield
    finally:
        if hidden:
            del sys.modules["torch"]


def models_folder() -> Path:
    models = os.environ.get("RELKG_MODELS")
    return Path(models).expanduser() if models else user_cache_path("relkg")


def _folder() -> Path:
    return models_folder() / f"{MODEL}-{SERIES}"


def _fetch(scratch: Path) -> Path:
    """Download and unpack the package, and return the folder in it that spaCy loads."""
    import asyncio

    # A thread of its own, because the caller's may already be running an event loop.
    with ThreadPoolExecutor(1) as pool:
        pool.submit(asyncio.run, _unless_stalled(_download(scratch), scratch)).result()
    for config in (scratch / "package").rglob("config.cfg"):
        return config.parent
    raise LookupError("the package holds no model")


async def _unless_stalled(download: Awaitable[None], scratch: Path) -> None:
    """Gives up once nothing more arrives in `scratch`. A limit on the whole would cut off a slow line too."""
    import asyncio

    task, arrived = asyncio.ensure_future(download), 0
    while not (await asyncio.wait([task], timeout=SILENT_SECONDS))[0]:
        before, arrived = arrived, _bytes_in(scratch)
        if arrived == before:
            raise TimeoutError(f"nothing arrived for {SILENT_SECONDS} seconds")
    task.result()


def _bytes_in(folder: Path) -> int:
    total = 0
    for path in folder.rglob("*"):
        with suppress(OSError):  # The download renames its files.
            total += path.stat().st_size if path.is_file() else 0
    return total


async def _download(scratch: Path) -> None:
    from rattler import Gateway
    from rattler.networking import Client
    from rattler.package_streaming import download_and_extract

    gateway = Gateway(cache_dir=scratch / "index")
    found = await gateway.query(["conda-forge"], ["noarch"], [f"spacy-model-{MODEL} {SERIES}.*"], recursive=False)
    records = [record for channel in found for record in channel]
    if not records:
        raise LookupError("the channel does not list it")
    newest = max(records, key=lambda record: (record.version, record.build_number))
    await download_and_extract(Client(), newest.url, scratch / "package", newest.sha256)


def _publish(model: Path, folder: Path) -> None:
    """Rename the whole model into place. If another process got there first, its copy stands."""
    try:
        model.rename(folder)
    except OSError:
        if not folder.is_dir():
            raise
