"""Reading in another process, so that a file that hangs or crashes its parser fails alone."""

from __future__ import annotations

from collections.abc import Callable

from relkg import fault_log
from relkg.domain.text import DocumentText
from relkg.errors import RelkgError
from relkg.fault_log import CrashError
from relkg.processes import Pool
from relkg.reading import read_document

TIME_LIMIT = 900.0
_REUSE_UNDER = 2**21
"""After a larger file, the process is ended, to give its memory back."""

_readers = Pool(2)


def read_in_isolation(
    name: str, data: bytes, reader: Callable[[str, bytes], DocumentText] = read_document, limit: float = TIME_LIMIT
) -> DocumentText:
    with _readers.child() as child:
        try:
            return child.call(reader, name, data, limit=limit)
        except TimeoutError as error:
            raise RelkgError(f"Reading the file took over {limit:g} seconds; split it, or save it anew.") from error
        except CrashError as error:
            remedy = f"save it anew or in another format, or {fault_log.record(error)}"
            raise RelkgError(f"The file crashed its reader ({error}); {remedy}.") from error
        finally:
            if len(data) > _REUSE_UNDER:
                child.end()
