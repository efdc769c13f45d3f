"""The painters of the drawn backgrounds. Each paints one material onto an RGB canvas."""

import math
from collections.abc import Callable
from typing import NamedTuple

import cv2
import numpy as np

from synthtext_kit.core.images import Pixels
from synthtext_kit.core.noise import fractal_noise
from synthtext_kit.core.seeding import Draws

Span = tuple[float, float]


class Material(NamedTuple):
    """One table of backgrounds/drawn.toml, which explains the fields."""

    painter: str
    weight: float
    size: Span
    colours: tuple[str, ...] = ()
    aspect: Span = (1, 1)
    gap: Span = (0, 0)
    pieces: int = 0
    shade: float = 0.0
    grime: float = 0.0
    bumps: float = 0.0
    blur: Span = (0, 0)
    under: str | None = None
    surface: bool = False


def _palette(material: Material, rng: np.random.Generator, count: int) -> np.ndarray:
    if material.colours:
        return rng.choice([list(bytes.fromhex(code)) for code in material.colours], count)
    strength = np.where(rng.random((count, 1)) < 0.15, 0.9, 0.2)
    grey = rng.uniform(15, 240, (count, 1)) * (1.04, 1.0, 0.95)
    return grey * (1 - strength * rng.random((count, 3)))


def _shaded(colours: np.ndarray, material: Material, rng: np.random.Generator) -> list[list[float]]:
    return (colours * np.exp(rng.normal(0, material.shade, (len(colours), 1)))).tolist()


def stain(canvas: Pixels, material: Material, draws: Draws) -> None:
    """Two colours that flow into each other."""
    height, width = canvas.shape[:2]
    rng, aspect = draws.generator(), draws.log_uniform(*material.aspect)
    across, down = width / 2 / max(aspect, 1), height / 2 * min(aspect, 1)
    cell = down * draws.log_uniform(*material.size)
    field = fractal_noise(rng, int(across), int(down), max(cell, 4), draws.uniform(0.4, 0.7))
    first, second = _palette(material, rng, 2)
    change = (second - first) * draws.uniform(0.15, 0.3) + 3
    colours = cv2.transform(field, np.column_stack([change, first]).astype(np.float32))
    cv2.resize(colours.clip(0, 255).astype(np.uint8), (width, height), canvas)


def folds(canvas: Pixels, material: Material, draws: Draws) -> None:
    """Smooth bands of light and shade that bend, crowd and break off."""
    height, width = canvas.shape[:2]
    rng, aspect = draws.generator(), draws.log_uniform(*material.aspect)
    across, down = width / max(aspect, 1), height * min(aspect, 1)
    cell = down * draws.log_uniform(*material.size)
    field = cv2.resize(fractal_noise(rng, int(across), int(down), cell, 0.3), (width, height))
    colours = np.array(_shaded(_palette(material, rng, 3)[rng.integers(3, size=24)], material, rng))
    stops = np.sort(rng.uniform(0, 255, len(colours)))
    table = np.column_stack([np.interp(np.arange(256), stops, band) for band in colours.T])
    levels = cv2.cvtColor(cv2.convertScaleAbs(field, alpha=40, beta=128), cv2.COLOR_GRAY2RGB)
    cv2.LUT(levels, table.clip(0, 255).astype(np.uint8)[None], canvas)


def courses(canvas: Pixels, material: Material, draws: Draws) -> None:
    """Rows of blocks, each with a shadow along its lower edge."""
    height, width = canvas.shape[:2]
    rng, down = draws.generator(), height * draws.log_uniform(*material.size)
    across, joint = down * draws.uniform(*material.aspect), down * draws.uniform(*material.gap)
    stagger = across / 2 if across > 2 * down else 0
    corners = [
        (x - stagger * (row % 2), y)
        for row, y in enumerate(np.arange(0, height, down + joint))
        for x in np.arange(0, width + across, across + joint)
    ]
    main, odd = _palette(material, rng, 2)
    colours = np.array([odd, main])[(rng.random(len(corners)) < 0.85).astype(int)]
    edge = 1 + int(joint / 5)
    for (x, y), colour in zip(corners, _shaded(colours, material, rng), strict=True):
        left, top, right, bottom = int(x), int(y), int(x + across), int(y + down)
        cv2.rectangle(canvas, (left, top), (right + edge, bottom + edge), (main / 3).tolist(), -1)
        cv2.rectangle(canvas, (left, top), (right, bottom), colour, -1)


def scatter(canvas: Pixels, material: Material, draws: Draws) -> None:
    """Things that hide each other, with sizes in a power law, as in photos. `gap` makes frames."""
    height, width = canvas.shape[:2]
    rng, count = draws.generator(), material.pieces
    low, high = material.size
    low *= draws.uniform(1, 2.5)
    sizes = height / rng.uniform(1 / high, 1 / low, count)
    thinnest, widest = np.log(material.aspect)
    aspects = np.exp(rng.uniform(thinnest, widest, count) / 2)
    halves = np.stack([sizes * aspects, sizes / aspects], axis=-1)[:, None] / 2
    if boxes := material.gap[1] > 0:
        outlines = halves * np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]])
        turns = rng.normal(0, 0.03, count) + (rng.random(count) < 0.06) * rng.normal(0, 1, count)
    else:
        around = np.linspace(0, math.tau, 9)[:-1] + rng.normal(0, 0.2, (count, 8))
        outlines = halves * np.stack([np.cos(around), np.sin(around)], axis=-1)
        outlines *= rng.uniform(0.7, 1.2, (count, 8, 1))
        turns = rng.uniform(0, math.tau, count)
    points = (outlines @ (1, 1j)) * np.exp(1j * turns)[:, None]
    points += (rng.random((count, 2)) @ (width, 1j * height))[:, None]
    # Small things gather in a few places, which leaves the others calm.
    heaps = rng.random((12, 2)) @ (width, 1j * height)
    pull = np.exp(-sizes / (3 * low * height)) * draws.uniform(0.3, 1)
    points += ((rng.choice(heaps, count) - points.mean(axis=1)) * pull)[:, None]
    polygons = np.stack([points.real, points.imag], axis=-1).astype(np.int32)
    colours = _shaded(_palette(material, rng, count), material, rng)
    frames = (sizes * rng.uniform(*material.gap, count)).clip(1, 12).astype(int).tolist()
    for number, (polygon, colour) in enumerate(zip(polygons, colours, strict=True)):
        cv2.fillConvexPoly(canvas, polygon, colour)
        if boxes and number % 4 == 0:
            cv2.polylines(canvas, [polygon], True, colours[number - 1], frames[number])


def bars(canvas: Pixels, material: Material, draws: Draws) -> None:
    """Upright and level bars, each with a lit edge."""
    height, width = canvas.shape[:2]
    pitch, aspect = height * draws.log_uniform(*material.size), draws.log_uniform(*material.aspect)
    thickness = max(int(pitch * (1 - draws.uniform(*material.gap))), 1)
    colour = _palette(material, draws.generator(), 1)[0]
    for ink, inset in ((colour * 0.6, 0), (colour * 1.1 + 8, thickness // 3)):
        for x in np.arange(0, width, pitch * max(aspect, 1)).astype(int):
            canvas[:, x : x + thickness - inset] = ink.clip(0, 255)
        for y in np.arange(0, height, pitch / min(aspect, 1)).astype(int):
            canvas[y : y + thickness - inset] = ink.clip(0, 255)


def twigs(canvas: Pixels, material: Material, draws: Draws) -> None:
    """Wandering strokes, the longer the thicker."""
    height, width = canvas.shape[:2]
    rng = draws.generator()
    for colour in _palette(material, rng, material.pieces).tolist():
        length = height / draws.uniform(1 / material.size[1], 1 / material.size[0])
        headings = rng.normal(0, 0.35, 7).cumsum() + draws.normal(0.9) - math.pi / 2
        steps = np.stack([np.cos(headings), np.sin(headings)], axis=-1) * length / 4
        path = steps.cumsum(axis=0) + rng.random(2) * (width, height)
        cv2.polylines(canvas, [path.astype(np.int32)], False, colour, 1 + int(length / 40))


PAINTERS: dict[str, Callable[[Pixels, Material, Draws], None]] = {
    painter.__name__: painter for painter in (stain, folds, courses, scatter, bars, twigs)
}
