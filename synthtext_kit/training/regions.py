"""Random squares of scenes, with maps of where their words are."""

from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np
import shapely
import torch
from numpy.typing import NDArray

from synthtext_kit.core.geometry import box_quad
from synthtext_kit.core.samples import Sample
from synthtext_kit.inference.words import CORE_INSET
from synthtext_kit.models.devices import as_input
from synthtext_kit.models.network import Crops
from synthtext_kit.training.augment import add_reflections, colour_changes, shape_changes
from synthtext_kit.training.pool import make_pool
from synthtext_kit.training.scenes import Scene, decode_scene, shrinking
from synthtext_kit.training.threads import in_threads

SCENE_AREA = 800 * 600
"""Larger photos are shrunk to this many pixels: the squares are smaller still."""
_THINNEST_WORD = 4
_BACKGROUND, _TEXT, _CORE, _UNKNOWN = (0, 0, 255), (255, 0, 255), (255, 255, 255), (0, 0, 0)


class _Outlines(NamedTuple):
    """A scene's words. Polygon k is `points[ends[k]:ends[k + 1]]`; the cores follow the words."""

    points: NDArray
    ends: list[int]
    bounds: NDArray
    thickness: NDArray
    ignore: NDArray
    complete: bool


def _outlines(scene: Scene, cores: bool) -> _Outlines:
    words = scene.annotations.words
    polygons = [word.polygon for word in words]
    owners = np.repeat(np.arange(len(words)), [len(polygon) for polygon in polygons])
    points = np.concatenate([np.zeros((0, 2)), *polygons])
    shapes = shapely.polygons(shapely.linearrings(points, indices=owners)) if words else []
    # The short side of the rectangle with the word's area and perimeter.
    area, quarter = shapely.area(shapes), shapely.length(shapes) / 4
    thickness = quarter - np.sqrt((quarter**2 - area).clip(0))
    counts = np.bincount(owners, minlength=len(words))
    if cores and words:
        inner = shapely.buffer(shapes, -CORE_INSET * thickness, join_style="mitre")
        rings = shapely.get_exterior_ring(shapely.get_geometry(inner, 0))
        points = np.concatenate([points, shapely.get_coordinates(rings)])
        counts = np.concatenate([counts, shapely.get_num_coordinates(rings)])
    return _Outlines(
        points,
        [0, *np.cumsum(counts).tolist()],
        shapely.bounds(shapes).reshape(-1, 4),
        thickness,
        np.array([word.ignore for word in words], bool),
        scene.annotations.complete,
    )


def scene_bytes(sample: Sample) -> int:
    return 3 * min(sample.width * sample.height, SCENE_AREA)


class Regions:
    """A feed of (pixels, maps). The maps are (n, 3, size / cell, size / cell): the share of each
    cell that is in a word, that is in a word's core, and whose label is known."""

    def __init__(
        self, samples: Sequence[Sample], crops: Crops, cell: int, cores: bool, device: torch.device
    ) -> None:
        self._crops, self._cell, self._cores, self._device = crops, cell, cores, device
        scenes = in_threads(lambda row: decode_scene(row, shrinking(row, SCENE_AREA)), samples)
        self._words = [_outlines(scene, cores) for scene in scenes]
        self._sizes = np.array([scene.pixels.shape[1::-1] for scene in scenes])
        self._cut = make_pool([scene.pixels for scene in scenes], device)

    def _place(
        self, generator: np.random.Generator, indices: NDArray, augment: bool
    ) -> NDArray[np.float64]:
        crops, count, sizes = self._crops, len(indices), self._sizes[indices]
        if crops.augment:
            spans = crops.span[0] * (crops.span[1] / crops.span[0]) ** generator.random(count)
        else:
            spans = generator.uniform(*crops.span, count)
        sides = (spans * sizes.min(1))[:, None]
        slack = np.abs(sizes - sides) / 2
        centres = sizes / 2 + generator.uniform(-1, 1, (count, 2)) * slack
        lots = generator.random((count, 4))
        for n in np.flatnonzero(lots[:, 0] < crops.on_text):
            words = self._words[indices[n]]
            # Words that are a speck at this scale teach little.
            chances = np.cumsum(np.minimum(words.thickness, sides[n]) ** 2 * ~words.ignore)
            if len(chances) and chances[-1]:
                box = words.bounds[np.searchsorted(chances, lots[n, 1] * chances[-1])]
                centres[n] = box[:2] + (box[2:] - box[:2]) * lots[n, 2:]
                centres[n] += generator.uniform(-0.25, 0.25, 2) * sides[n]
        centres = centres.clip(sizes / 2 - slack, sizes / 2 + slack)
        shapes = shape_changes(generator, count) if augment else np.eye(2)
        linear = shapes * sides[..., None] / crops.size
        return np.dstack([linear, centres - linear.sum(2) * crops.size / 2])

    def _maps(self, indices: NDArray, matrices: NDArray) -> torch.Tensor:
        size, cell = self._crops.size, self._cell
        maps = np.zeros((len(indices), size, size, 3), np.uint8)
        inverses = np.linalg.inv(matrices[:, :, :2]).mT
        offsets = -(matrices[:, None, :, 2] @ inverses) - 0.5
        corners = box_quad(0, 0, size, size) @ matrices[:, :, :2].mT + matrices[:, None, :, 2]
        reach = np.hstack([corners.max(1), -corners.min(1)])
        frames = self._sizes[indices][:, None] * box_quad(0, 0, 1, 1) @ inverses + offsets
        frames = np.rint(frames * 16).astype(np.int32)
        thinnest = _THINNEST_WORD * self._crops.augment / np.sqrt(np.linalg.det(inverses))
        for n, canvas in enumerate(maps):
            words = self._words[indices[n]]
            if words.complete:
                cv2.fillConvexPoly(canvas, frames[n], _BACKGROUND, shift=4)
            seen = np.flatnonzero((words.bounds * (1, 1, -1, -1) < reach[n]).all(1))
            if not len(seen):
                continue
            points = np.rint((words.points @ inverses[n] + offsets[n]) * 16).astype(np.int32)
            unsure = words.ignore[seen] | (words.thickness[seen] < thinnest[n])
            sure = seen[~unsure]
            cores = sure + len(words.ignore) if self._cores else sure[:0]
            for colour, chosen in ((_UNKNOWN, seen[unsure]), (_TEXT, sure), (_CORE, cores)):
                for k in chosen.tolist():
                    if len(polygon := points[words.ends[k] : words.ends[k + 1]]):
                        cv2.fillPoly(canvas, [polygon], colour, shift=4)
        cells = maps.reshape(-1, size, 3)
        for _ in range(cell.bit_length() - 1):
            cells = cv2.resize(cells, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
        return as_input(cells.reshape(len(maps), -1, size // cell, 3), self._device) / 255

    def __call__(
        self, generator: np.random.Generator, count: int, augment: bool
    ) -> tuple[torch.Tensor, torch.Tensor]:
        augment = augment and self._crops.augment
        indices = generator.integers(len(self._words), size=count)
        matrices = self._place(generator, indices, augment)
        colours = colour_changes(generator, count) if augment else None
        pixels = self._cut(indices, matrices, self._crops.size, colours)
        maps = self._maps(indices, matrices)
        if augment and self._crops.reflected:
            clear = ((maps[:, 0] == 0) & (maps[:, 2] == 1)).flatten(1).all(1)
            add_reflections(generator, pixels, clear, self._crops.reflected)
        return pixels, maps
