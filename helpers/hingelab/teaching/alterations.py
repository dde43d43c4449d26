"""Changes to an image that look nothing alike, yet move it equally far in pixel space."""

import numpy as np

from hingelab.arrays import Floats, Numbers


def shifted(image: Numbers, pixels: int) -> Numbers:
    """The image moved to the right, with its edge column repeated to fill the gap."""
    width = image.shape[1]
    return image[:, (np.arange(width) - pixels).clip(0, width - 1)]


def three_copies(image: Numbers, pixels: int = 2) -> dict[str, Floats]:
    """Make a shifted, a darkened and a masked copy of an image, all at the same L2 distance from it.

    The shift sets the distance. The other two fall short of it if even a black image is nearer than that.
    """
    original = image.astype(float)
    moved = shifted(original, pixels)
    squared_distance = ((moved - original) ** 2).sum()
    dimming = min(1, np.sqrt(squared_distance / max(1, (original**2).sum())))
    return {"shifted": moved, "darkened": (1 - dimming) * original, "masked": _masked(original, squared_distance)}


def _masked(image: Floats, squared_distance: float) -> Floats:
    rows, columns = np.indices(image.shape)[:2]
    square_ring = np.maximum(abs(2 * rows + 1 - image.shape[0]), abs(2 * columns + 1 - image.shape[1]))
    order = np.argsort(square_ring, axis=None, kind="stable")
    result = image.flatten()
    costs = result[order] ** 2
    # Each pixel is blacked out while the budget lasts; the last is only dimmed, which makes the distance exact.
    result[order] -= np.sqrt((squared_distance - (costs.cumsum() - costs)).clip(0, costs))
    return result.reshape(image.shape)
