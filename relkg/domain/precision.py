"""How sure a share is, given a sample."""

from __future__ import annotations

from math import sqrt

_Z = 1.959964


def wilson_interval(right: int, judged: int) -> tuple[float, float]:
    """The 95% Wilson score interval."""
    share, spread = right / judged, _Z**2 / judged
    centre, reach = share + spread / 2, _Z * sqrt(share * (1 - share) / judged + spread / (4 * judged))
    return max(0.0, (centre - reach) / (1 + spread)), min(1.0, (centre + reach) / (1 + spread))
