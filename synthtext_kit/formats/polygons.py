"""Checking and repairing the polygons of annotation files."""

import math
from typing import Any

import numpy as np
import shapely

from synthtext_kit.core.geometry import box_quad, signed_area
from synthtext_kit.core.labels import Points
from synthtext_kit.formats.input_file import FARTHEST, Misread


def is_sound_quad(polygon: Points, width: float, height: float) -> bool:
    """Convex, clockwise and inside the image: nearly every real word, told without shapely."""
    if len(polygon) != 4:
        return False
    (ax, ay), (bx, by), (cx, cy), (dx, dy) = polygon.tolist()
    return (
        0 <= ax <= width
        and 0 <= bx <= width
        and 0 <= cx <= width
        and 0 <= dx <= width
        and 0 <= ay <= height
        and 0 <= by <= height
        and 0 <= cy <= height
        and 0 <= dy <= height
        and (bx - ax) * (cy - by) - (by - ay) * (cx - bx) > 1
        and (cx - bx) * (dy - cy) - (cy - by) * (dx - cx) > 1
        and (dx - cx) * (ay - dy) - (dy - cy) * (ax - dx) > 1
        and (ax - dx) * (by - ay) - (ay - dy) * (bx - ax) > 1
    )


def polygon_fault(polygon: Points, width: int, height: int) -> str | None:
    """What is wrong with a stored polygon, if anything. It may reach outside the image."""
    if is_sound_quad(polygon, width, height):
        return None
    if len(polygon) < 3 or not np.isfinite(polygon).all():
        return "has too few points, or a coordinate that is not a number"
    shape = shapely.Polygon(polygon)
    if not shape.is_valid:
        return "crosses itself or has no area"
    if signed_area(polygon) < 0:
        return "runs counter-clockwise"
    return None if shapely.clip_by_rect(shape, 0, 0, width, height).area else "is outside the image"


def corners(polygon: Points) -> Points:
    """The polygon itself, or the box of which it gives two opposite corners."""
    return box_quad(*polygon.min(0), *polygon.max(0)) if len(polygon) == 2 else polygon


def ellipse(centre: Points, radius_x: float, radius_y: float) -> Points:
    """16 points, clockwise from the left."""
    angles = (np.arange(16) + 0.5) * np.pi / 8
    return centre - np.stack([radius_x * np.cos(angles), radius_y * np.sin(angles)], 1)


def upright(polygon: Points) -> Points:
    """A clockwise quad, started at the side that is most likely the top of its text."""
    if len(polygon) != 4:
        return polygon
    (ax, ay), (bx, by), (cx, cy), (dx, _) = polygon.tolist()
    runs, length = [bx - ax, cx - bx, dx - cx, ax - dx], math.hypot(bx - ax, by - ay)
    start = runs.index(max(runs))
    if not start or (runs[0] > 0.1 * length and length >= math.hypot(cx - bx, cy - by)):
        return polygon
    return np.roll(polygon, -start, 0)


def drawn(polygon: Points) -> Points:
    """A polygon that someone drew, from whichever corner they liked."""
    return upright(polygon) if len(polygon) == 4 and signed_area(polygon) > 0 else polygon


def _outline(shape: shapely.Geometry, first: Points) -> Points:
    """One clockwise ring around `shape`, started near `first`. Slivers are let go."""
    largest = max(shapely.get_parts(shape), key=lambda part: part.area)
    whole = largest if largest.area >= 0.9 * shape.area else shape.convex_hull
    ring = shapely.get_coordinates(shapely.get_exterior_ring(whole))[:-1]
    ring = ring if signed_area(ring) > 0 else ring[::-1]
    return np.roll(ring, -int(np.hypot(*(ring - first).T).argmin()), 0)


def _clockwise(polygon: Points) -> Points:
    if len(polygon) == 4:
        return upright(np.roll(polygon[::-1], 1, 0))
    # It went down the word's left end first, or else along its bottom.
    dx, dy = polygon[1] - polygon[0]
    return np.roll(polygon[::-1], 1, 0) if dy > abs(dx) else polygon[::-1]


def repair(polygon: Points, width: int, height: int) -> Points | None:
    """A simple clockwise polygon inside the image; None if no area of it is there."""
    if is_sound_quad(polygon, width, height):
        return polygon
    if not (np.abs(polygon) < FARTHEST).all():
        raise Misread("a coordinate is not a number, or is far too large")
    # What is valid here must still be so in the float32 of a shard.
    polygon = corners(polygon).astype(np.float32).astype(np.float64)
    if len(polygon) > 3 and (polygon[0] == polygon[-1]).all():
        polygon = polygon[:-1]
    if len(polygon) < 3:
        return None
    shape = shapely.Polygon(polygon)
    if not shape.is_valid:
        shape = shape.convex_hull if len(polygon) == 4 else shapely.make_valid(shape)
        if not shape.area:
            return None
        polygon = _outline(shape.buffer(0) if len(polygon) > 4 else shape, polygon[0])
        shape = shapely.Polygon(polygon)
    elif signed_area(polygon) < 0:
        polygon = _clockwise(polygon)
    clamped = polygon.clip(0, (width, height))
    if (clamped != polygon).any():
        inside, kept = shape & shapely.box(0, 0, width, height), shapely.Polygon(clamped)
        if not inside.area:
            return None
        # Moving the corners in keeps the word's top and bottom, where it changes little.
        close = kept.is_valid and (kept ^ inside).area <= 0.1 * inside.area
        polygon = clamped if close else _outline(inside, polygon[0])
    polygon = polygon.astype(np.float32)
    if polygon_fault(polygon, width, height):
        hull = shapely.MultiPoint(polygon).convex_hull
        return _outline(hull, polygon[0]) if hull.area else None
    return polygon


def as_quad(polygon: Points, width: int, height: int) -> Points:
    """The polygon itself, or the smallest turned box around it, kept inside the image."""
    if len(polygon) == 4:
        return polygon
    box = _outline(shapely.oriented_envelope(shapely.Polygon(polygon)), polygon[0])
    # The corner nearest to the start of an arched word may be at the bottom of its box.
    along = polygon[max(1, len(polygon) // 2 - 1)] - polygon[0]
    sides = np.roll(box, -1, 0) - box
    start = int((sides @ along / np.hypot(*sides.T)).argmax())
    return np.roll(box, -start, 0).clip(0, (width, height))


def rounded(polygon: Points) -> list[Any]:
    """The coordinates to a hundredth of a pixel, as nested lists of the same shape."""
    return (np.rint(polygon.astype(np.float64) * 100) / 100).tolist()


def bounds(flat: list[float]) -> list[float]:
    """x0, y0, x1, y1 of the level box around a flat polygon."""
    xs, ys = flat[::2], flat[1::2]
    return [min(xs), min(ys), max(xs), max(ys)]
