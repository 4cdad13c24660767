"""How large a document may be."""

from __future__ import annotations

from relkg.errors import RelkgError

_MB = 1024 * 1024
MAX_BYTES = 200 * _MB
MAX_UNPACKED_BYTES = 500 * _MB
MAX_PAGES = 5_000


def check_size(size: int) -> None:
    if size > MAX_BYTES:
        raise RelkgError(f"The file is over the limit of {MAX_BYTES // _MB} MB; split it into smaller files.")


def check_unpacked_size(size: int) -> None:
    if size > MAX_UNPACKED_BYTES:
        raise RelkgError(
            f"The file unpacks to more than the limit of {MAX_UNPACKED_BYTES // _MB} MB; split it into smaller files."
        )


def check_pages(count: int) -> None:
    if count > MAX_PAGES:
        raise RelkgError(f"The file has {count:,} pages, over the limit of {MAX_PAGES:,}; split it into smaller files.")
