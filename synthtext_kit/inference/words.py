"""From maps of text to separate word polygons."""

import cv2
import numpy as np
from numpy.typing import NDArray

from synthtext_kit.core.labels import Points
from synthtext_kit.inference.detection import Found

CORE_INSET = 0.25
"""A word's core is what lies further than this share of its thickness from its outline."""

_CELL = np.array([[0, 0], [1, 0], [1, 1], [0, 1]], np.float32)


def _reading_box(cells: Points) -> Points:
    """The smallest rectangle around (n, 2) cells, clockwise from the top-left of its long side."""
    corners = (cells.reshape(-1, 1, 2).astype(np.float32) + _CELL).reshape(-1, 2)
    centre, (length, height), angle = cv2.minAreaRect(corners)
    low, high = corners.min(0), corners.max(0)
    # The smallest rectangle around a round patch has any angle, and most text is level.
    if (high - low).prod() < 1.15 * length * height:
        centre, (length, height), angle = (low + high) / 2, high - low, 0.0
    quarters = round(angle / 90)
    angle -= 90 * quarters
    if quarters % 2:
        length, height = height, length
    if height > 2.5 * length and angle:
        length, height, angle = height, length, angle - np.copysign(90, angle)
    cos, sin = np.cos(np.radians(angle)), np.sin(np.radians(angle))
    return (_CELL - 0.5) * (length, height) @ np.array([[cos, sin], [-sin, cos]]) + centre


def _grown(labels: NDArray, kept: NDArray, text: NDArray) -> tuple[NDArray, NDArray]:
    """The kept core that owns each cell, or 0, and how many cells beyond itself each reaches."""
    seeds = kept[labels]
    distance, nearest = cv2.distanceTransformWithLabels(
        (~seeds).view(np.uint8), cv2.DIST_L2, 3, labelType=cv2.DIST_LABEL_PIXEL
    )
    owners = labels[seeds][nearest - 1]
    depth = cv2.distanceTransform(seeds.view(np.uint8), cv2.DIST_L2, 3)
    reach = np.zeros(len(kept), np.float32)
    np.maximum.at(reach, labels[seeds], depth[seeds].clip(max=max(text.shape)))
    reach = reach * (1.6 * CORE_INSET / (0.5 - CORE_INSET)) + 1
    owners[~(seeds | text) | (distance > reach[owners])] = 0
    return owners, reach


def find_words(
    text: NDArray[np.bool_],
    cores: NDArray[np.bool_],
    scores: NDArray[np.float32],
    size: tuple[int, int],
    least_score: float = 0.0,
    least_cells: int = 1,
) -> list[Found]:
    """One word for each core, grown over the text that is nearest to it.

    The three maps have one shape, and cover a photo of (width, height) `size`.
    """
    count, labels, stats, _ = cv2.connectedComponentsWithStats(cores.view(np.uint8), connectivity=4)
    strength = np.bincount(labels[cores], scores[cores], count) / stats[:, 4].clip(1)
    kept = (strength >= least_score) & (stats[:, 4] >= least_cells)
    kept[0] = False
    if not kept.any():
        return []
    owners, reach = labels, np.zeros(count, np.float32)
    if text is not cores or not kept[1:].all():
        owners, reach = _grown(labels, kept, text)
    words, cell = [], np.divide(size, text.shape[::-1])
    for label in np.flatnonzero(kept):
        margin = int(reach[label]) + 1
        x, y = (stats[label, :2] - margin).clip(0)
        right, bottom = stats[label, :2] + stats[label, 2:4] + margin
        patch = (owners[y:bottom, x:right] == label).view(np.uint8)
        outlines, _ = cv2.findContours(patch, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
        box = _reading_box(np.add(max(outlines, key=cv2.contourArea), (x, y)))
        words.append(Found((box * cell).clip(0, size), float(strength[label])))
    return words
