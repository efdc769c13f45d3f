"""Things on signs and in streets that look like writing and are not.

Each is (n, k, 2) polygons within -1 to 1, filled by the even-odd rule.
"""

import math

import numpy as np

from synthtext_kit.core.geometry import turned
from synthtext_kit.core.labels import Points
from synthtext_kit.core.seeding import Draws

SQUARE = np.array([[-1.0, -1], [1, -1], [1, 1], [-1, 1]])


def ring(corners: int, start: float = -math.pi / 2) -> Points:
    """(corners, 2) on the unit circle."""
    angles = start + np.arange(corners) * (math.tau / corners)
    return np.stack([np.cos(angles), np.sin(angles)], axis=-1)


CIRCLE = ring(32)


def arrow(draws: Draws) -> Points:
    shaft, neck, head = draws.uniform(0.1, 0.3), draws.uniform(0, 0.4), draws.uniform(0.45, 0.8)
    half = [(-1, shaft), (neck, shaft), (neck - draws.uniform(0, 0.2), head)]
    outline = [*half, (1, 0), *((x, -y) for x, y in reversed(half))]
    return turned(np.array([outline]), math.pi / 4 * draws.choice((0, 0, 0, 4, 4, 4, 2, 6, 5, 7)))


def badge(draws: Draws) -> Points:
    """A frame with a solid core, which no letter has."""
    outline = draws.choice((CIRCLE, CIRCLE, ring(3), ring(4), ring(6), SQUARE))
    rim = draws.uniform(0.65, 0.88)
    return np.array([outline, outline * rim, outline * rim * draws.uniform(0.3, 0.8)])


def star(draws: Draws) -> Points:
    points = draws.integer(4, 12)
    return (ring(2 * points) * np.array([[1], [draws.uniform(0.25, 0.7)]] * points))[None]


def figure(draws: Draws) -> Points:
    """Overlapping lumps, like a pictogram or a crest."""
    rng, count = draws.generator(), draws.integer(2, 6)
    lumps = (
        CIRCLE[::2] * rng.uniform(0.12, 0.55, (count, 1, 2)) * rng.uniform(0.6, 1.1, (count, 16, 1))
    )
    lumps += rng.uniform(-0.4, 0.4, (count, 1, 2))
    return np.vstack([lumps, lumps * (-1, 1)]) if draws.chance(0.4) else lumps


def stripes(draws: Draws) -> Points:
    """A bar code, or the slats of a vent."""
    edges = draws.generator().uniform(0.3, 1.5, (draws.integer(4, 14), 2)).cumsum().reshape(-1, 2)
    edges = 2 * (edges - edges[0, 0]) / (edges[-1, 1] - edges[0, 0]) - 1
    outlines = np.repeat(SQUARE[None], len(edges), axis=0)
    outlines[..., 0] = edges[:, [0, 1, 1, 0]]
    return turned(outlines, draws.choice((0, 0, math.pi / 2)))


def lattice(draws: Draws, columns: int, rows: int) -> Points:
    """Windows, keys, holes or railings: one cell, repeated."""
    cell = SQUARE if rows == 1 or draws.chance(0.7) else CIRCLE[::3]
    cell = cell * (draws.uniform(0.15, 0.88) / columns, draws.uniform(0.5, 0.92) / rows)
    centres = np.mgrid[:columns, :rows].reshape(2, -1).T * 2 + 1
    return cell + (centres / (columns, rows) - 1)[:, None]


def draw_icon(draws: Draws) -> Points:
    return draws.choice((arrow, arrow, badge, badge, star, figure, figure, stripes))(draws)
