"""The errors that users see."""


class RelkgError(Exception):
    """A failure whose message is one sentence naming the cause and the remedy."""


class StaleDecisionError(RelkgError):
    """Someone else decided the item after it was shown."""


class StorageError(RelkgError):
    """The database could not be read or written. What was committed is safe."""
