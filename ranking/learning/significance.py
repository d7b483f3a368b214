"""The correction for making several tests at once."""

from collections.abc import Hashable, Mapping
from typing import TypeVar

Key = TypeVar("Key", bound=Hashable)


def holm(p_values: Mapping[Key, float | None]) -> dict[Key, float]:
    """Holm's adjusted p-values: the chance of any false finding among them all stays within the chosen level.

    Tests that are undefined are left out. Our own, since SciPy has only the corrections for the false discovery rate.
    """
    rising = sorted(((key, p) for key, p in p_values.items() if p is not None), key=lambda test: test[1])
    adjusted, highest = {}, 0.0
    for place, (key, p) in enumerate(rising):
        adjusted[key] = highest = max(highest, min((len(rising) - place) * p, 1.0))
    return adjusted
