"""Points and polygons. x runs right and y runs down, so clockwise on screen has positive area."""

import math

import numpy as np

from synthtext_kit.core.labels import Points


def box_quad(x0: float, y0: float, x1: float, y1: float) -> Points:
    """The (4, 2) corners of a level box, clockwise from the top-left."""
    return np.array([[x0, y0], [x1, y0], [x1, y1], [x0, y1]], np.float64)


def signed_area(polygon: Points) -> float:
    """In square pixels; positive if the polygon runs clockwise."""
    x, y = (polygon - polygon[0]).astype(np.float64).T
    return float(x[:-1] @ y[1:] - x[1:] @ y[:-1]) / 2


def word_size(polygon: Points) -> tuple[float, float]:
    """(length, height) of a word whose polygon runs along its top and back along its bottom."""
    half = len(polygon) // 2
    sides = np.hypot(*(np.roll(polygon, -1, axis=0) - polygon).T)
    length = float(sides.sum() - sides[half - 1] - sides[-1]) / 2
    return length, abs(signed_area(polygon)) / length if length else 0.0


def word_angle(polygon: Points) -> float:
    """Degrees clockwise from level, from the first to the last point of the word's top."""
    dx, dy = polygon[max(1, len(polygon) // 2 - 1)] - polygon[0]
    return math.degrees(math.atan2(dy, dx))


def turned(polygon: Points, radians: float, centre: Points | float = 0.0) -> Points:
    """Turned clockwise about `centre`."""
    cos, sin = math.cos(radians), math.sin(radians)
    return (polygon - centre) @ np.array([[cos, sin], [-sin, cos]]) + centre if sin else polygon
