"""The `chars` view: patches with a character in the centre, and hard ones without.

A *frame* is a patch's place in its scene, (3, 2): its centre, its top side and its left side.
"""

from collections.abc import Iterator
from typing import Annotated

import cv2
import numpy as np
import shapely
from pydantic import Field

from synthtext_kit.core.images import Pixels, encode_jpeg
from synthtext_kit.core.labels import Points, Word
from synthtext_kit.core.samples import Sample, TextCrop
from synthtext_kit.core.seeding import Draws
from synthtext_kit.core.settings import Settings, Share
from synthtext_kit.store.shards import Tally
from synthtext_kit.views.coverage import shapes
from synthtext_kit.views.rails import is_stacked, word_rails
from synthtext_kit.views.resampling import patch
from synthtext_kit.views.words import CROP_QUALITY

_CORNERS = np.array([[1, -0.5, -0.5], [1, 0.5, -0.5], [1, 0.5, 0.5], [1, -0.5, 0.5]])
_MARGINS = (0.02, 0.15)
"""The space above and below a patch's word or character, as a share of its height."""
_PUSHES = (0.15, 0.55), (0.35, 0.6)
"""How far an `edge` negative is from its character, across or down, as a share of its side."""
_WIDEST = 1.15
"""A character that is wider than this many heights of its word is squeezed into its patch."""
_WIDE = 0.85
"""A character that fills this share of its patch's width gets more `edge` negatives."""
_BETWEEN = (0.25, 0.75)
"""How far a `gap` negative is on the way from one character's centre to the next."""
_OFF_CENTRE = 0.09, 0.3
"""A negative's centre is this share of its width, or of its height, from every character."""
_LEAST_HEIGHT = 12
"""Pixels. A lower word may be legible, but seldom is one of its characters alone."""


class CharSettings(Settings):
    """The options of `synthkit chars`."""

    size: Annotated[int, Field(ge=8, le=256)] = 32
    """The side of a patch, in pixels."""
    close_ups: Share = 0.25
    """The share of letters and digits that fill their patch, as in sets of cropped characters.

    The rest are shown as a window that slides along their word sees them.
    """
    negatives: Share = 0.4
    """The `edge` and the `gap` negatives tried for one character. It gets half as many `free`."""


def _lengths(vectors: Points) -> Points:
    return np.maximum(np.hypot(vectors[..., 0], vectors[..., 1]), 1e-6)


def _own_frames(quads: Points) -> Points:
    a, b, c, d = quads.astype(np.float64).transpose(1, 0, 2)
    return np.stack([(a + b + c + d) / 4, (b - a + c - d) / 2, (d - a + c - b) / 2], axis=1)


def _line_frames(word: Word, own: Points) -> Points:
    """Squares as high as the word, on its centre line. A wider character widens its frame."""
    if is_stacked(word):
        centres = own[:, 0]
        down = own[:, 2] * (_lengths(own[:, 1:]).max() / _lengths(own[:, 2]))[:, None]
    else:
        top, bottom = word_rails(word)
        line, rungs = (top + bottom) / 2, bottom - top
        steps = np.diff(line, axis=0)
        # Each character slides along its own upright to the centre line: perspective leans it.
        normals = own[:, 2, ::-1] * (1, -1)
        offsets = own[:, None, 0] - line[:-1]
        rates = normals @ steps.T
        shares = (offsets * normals[:, None]).sum(axis=2) / np.where(rates, rates, 1)
        shares = shares.clip(0, 1)[..., None]
        nearest = _lengths(offsets - shares * steps).argmin(axis=1)
        share = shares[np.arange(len(own)), nearest]
        centres = line[nearest] + share * steps[nearest]
        down = rungs[nearest] + share * np.diff(rungs, axis=0)[nearest]
    widths = _lengths(own[:, 1])
    along = own[:, 1] * (np.maximum(widths / _WIDEST, _lengths(down)) / widths)[:, None]
    return np.stack([centres, along, down], axis=1)


def _grown(frame: Points, margin: float) -> Points:
    return frame * [[1], [1 + 2 * margin], [1 + 2 * margin]]


def _close_up(own: Points, draws: Draws) -> Points:
    sides = _lengths(own[1:])
    growth = 1 + 2 * sides.max() / sides * [draws.uniform(*_MARGINS) for _ in sides]
    return own * [[1], *growth[:, None]]


def _pushed(frame: Points, draws: Draws) -> Points:
    moved, axis = frame.copy(), draws.choice((0, 0, 1))
    moved[0] += frame[1 + axis] * draws.choice((-1, 1)) * draws.uniform(*_PUSHES[axis])
    return moved


def _meeting(frames: Points, geometries: np.ndarray) -> np.ndarray:
    hits = shapely.STRtree(geometries).query(shapely.polygons(_CORNERS @ frames), "intersects")[0]
    return np.bincount(hits, minlength=len(frames)) > 0


def _centred_on_any(frames: Points, centres: Points) -> np.ndarray:
    """Whether one of the `centres` is in the middle of each frame."""
    middles = frames * [[1], [2 * _OFF_CENTRE[0]], [2 * _OFF_CENTRE[1]]]
    return _meeting(middles, shapely.points(centres))


def _touching(frames: Points, words: list[Word]) -> np.ndarray:
    return _meeting(frames, shapes([word.polygon for word in words]))


def _text_free(
    sample: Sample, pixels: Pixels, sides: Points, count: int, size: int, draws: Draws
) -> list[Pixels]:
    """The busier half of twice as many patches away from every word: a flat one teaches little."""
    random = draws.generator()
    side = random.choice(sides, 4 * count)[:, None]
    room = (sample.width, sample.height) - side
    centres = side / 2 + random.random(room.shape) * room
    frames = np.stack([centres, side * (1, 0), side * (0, 1)], axis=1)[(room >= 0).all(axis=1)]
    # Blur and shadows reach a little beyond a word's polygon.
    free = frames[~_touching(_grown(frames, 0.1), list(sample.annotations.words))][: 2 * count]
    patches = [patch(pixels, frame, size) for frame in free]
    return sorted(patches, key=lambda each: -cv2.meanStdDev(each[::2, ::2, 1])[1].item())[:count]


def char_crops(
    sample: Sample, settings: CharSettings, seed: int, tally: Tally
) -> Iterator[TextCrop]:
    """The rows that a scene gives. Each id ends in the row's kind, which `tally.counts` gains.

    The kinds are `character` and the negatives `edge` (a character pushed to an edge), `gap`
    (between two characters) and `free` (no text). A word with no character polygons gives none.
    """
    draws = Draws(seed, sample.id, "chars")
    shown: list[tuple[Points, str, str | None]] = []
    tried: list[tuple[Points, str]] = []
    centres, unknown = [], []
    for word in sample.annotations.words:
        if word.ignore or not word.char_texts:
            reason = "word marked ignore" if word.ignore else "word without character polygons"
            tally.drops[reason] += 1
            unknown.append(word)
            continue
        owns = _own_frames(word.char_polygons)
        lines = _line_frames(word, owns)
        inked = [n for n, text in enumerate(word.char_texts) if not text.isspace()]
        centres += [owns[inked, 0], lines[inked, 0]]
        widths, heights = _lengths(lines[:, 1:]).T
        wide = _lengths(owns[:, 1]) > _WIDE * widths
        for n in inked:
            if heights[n] < _LEAST_HEIGHT:
                tally.drops["character too small"] += 1
                continue
            text, margin = word.char_texts[n], draws.uniform(*_MARGINS)
            frame = _grown(lines[n], margin)
            close = draws.chance(settings.close_ups) and text.isalnum()
            shown.append((_close_up(owns[n], draws) if close else frame, text, word.font))
            if draws.chance(settings.negatives):
                tried.append((_pushed(frame, draws), "edge"))
            if wide[n] and draws.chance(2 * settings.negatives):
                # Half of an m is an n, and half of a W a V.
                flank = owns[n, 1] * draws.choice((-1, 1)) * draws.uniform(0.2, 0.3)
                tried.append((frame + np.outer((1, 0, 0), flank), "edge"))
            if draws.chance(settings.negatives) and n + 1 in inked:
                between = lines[n] + draws.uniform(*_BETWEEN) * (lines[n + 1] - lines[n])
                tried.append((_grown(between, margin), "gap"))
    if not shown:
        return

    pixels, size = sample.pixels(), settings.size
    rows = [(patch(pixels, frame, size), "character", text, font) for frame, text, font in shown]
    if not sample.annotations.complete:
        tally.drops["scene only partly labelled"] += len(tried)
    else:
        frames = np.array([frame for frame, _ in tried]).reshape(-1, 3, 2)
        unsafe = _centred_on_any(frames, np.concatenate(centres)) | _touching(frames, unknown)
        tally.drops["negative too near a character"] += int(unsafe.sum())
        rows += [
            (patch(pixels, frame, size), kind, "", None)
            for (frame, kind), dropped in zip(tried, unsafe, strict=True)
            if not dropped
        ]
        sides = _lengths(np.array([frame[2] for frame, _, _ in shown]))
        count = int(len(shown) * settings.negatives / 2 + draws.random())
        free = _text_free(sample, pixels, sides, count, size, draws)
        rows += [(square, "free", "", None) for square in free]
    for number, (square, kind, text, font) in enumerate(rows):
        tally.counts[kind] += 1
        image = encode_jpeg(square, CROP_QUALITY)
        yield TextCrop(f"{sample.id}-{number:04d}-{kind}", image, text, sample.id, font)
