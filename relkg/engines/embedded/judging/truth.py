"""How much of a statement survives the words around it."""

from enum import IntEnum


class Truth(IntEnum):
    """What one link does to the clause under it. Of several links, the highest decides."""

    PASSED = 0
    HEDGED = 1
    DENIED = 2
    UNSAID = 3
