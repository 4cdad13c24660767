"""The errors that users see."""

import errno


class RelkgError(Exception):
    """A failure whose message is one sentence naming the cause and the remedy."""


class NotFoundError(RelkgError):
    """The workspace has nothing of that name or id."""


class StaleDecisionError(RelkgError):
    """Someone else decided the item after it was shown."""


class StorageError(RelkgError):
    """The database could not be read or written. What was committed is safe."""


class PassageError(RelkgError):
    """One passage could not be read. The others can go on."""


class ServerError(RelkgError):
    """The model's server cannot be used until the user acts, so all work for it stops."""


class PausedError(ServerError):
    """The token cap is reached."""


def is_disk_full(error: BaseException | None) -> bool:
    """Whether a lack of space lies behind this error, however many libraries have wrapped it."""
    while error:
        if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            return True
        if getattr(error, "sqlite_errorname", "").startswith(
            ("SQLITE_FULL", "SQLITE_IOERR_WRITE", "SQLITE_IOERR_SHMS")
        ):
            return True
        # lxml keeps only the error's name, and tempfile only its own conclusion.
        if any(words in str(error) for words in ("IO_ENOSPC", "IO_EFBIG", "No usable temporary directory")):
            return True
        error = error.__cause__ or error.__context__
    return False
