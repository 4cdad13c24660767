"""The errors that users see."""


class RelkgError(Exception):
    """A failure whose message is one sentence naming the cause and the remedy."""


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
