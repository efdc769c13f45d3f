"""The preset `words`: one word or short line an image, cropped as a detector would."""

import math
from collections.abc import Sequence
from typing import Annotated, NamedTuple

import numpy as np
from pydantic import Field

from synthtext_kit.assets.text import Token
from synthtext_kit.core.seeding import Draws
from synthtext_kit.core.settings import Settings, Share, within
from synthtext_kit.effects.colours import Colour, contrasting, luma, mix, muted_colour, sign_colour
from synthtext_kit.effects.kinds import Frame, Lettering
from synthtext_kit.effects.table import CameraSettings, PaintSettings, draw_steps, with_changes
from synthtext_kit.synthesis.blocks import draw_spacing
from synthtext_kit.synthesis.kit import Kit
from synthtext_kit.synthesis.legibility import CALM, CALM_CONTRAST, ContrastSettings
from synthtext_kit.synthesis.plan import Line, Plan, Run, Shape
from synthtext_kit.synthesis.sections import Recipe
from synthtext_kit.synthesis.shaping import Shaped
from synthtext_kit.synthesis.typefaces import TypefaceSettings
from synthtext_kit.synthesis.viewpoint import ViewpointSettings, draw_viewpoint
from synthtext_kit.synthesis.warp import Warp, after
from synthtext_kit.synthesis.wording import WordingSettings, draw_case, draw_words, owed_token

_ROWS_A_PHOTO = 32
"""Neighbouring rows take their texture from one photo, since decoding costs more than a row."""
_SLIVER_DOWN, _SLIVER_ACROSS = 0.3, 0.1
"""What may show of a neighbour, too little to read: a share of its height, or em of its end."""
_NOTHING = (Shape(None, (0, 0, 0)),)


class CropSettings(Settings):
    """What a word image shows."""

    height: Annotated[tuple[int, int], within(16, 512)] = (32, 32)
    """Pixels. For stacked letters it is the width."""
    margin: Annotated[tuple[float, float], within(0.005, 2)] = (0.01, 0.42)
    """Em of room on each side of the ink. Narrow margins are the likelier."""
    lines: Share = 0.01
    """Share of the images that hold a short line of a language's words."""
    words: Annotated[tuple[int, int], within(2, 20)] = (2, 3)
    """Words in such a line."""
    slivers: Share = 0.3
    """Share of the images whose edges show slivers of neighbouring text."""
    edges: Share = 0.35
    """Share of the others that show the edges of a plate, or rules beside the word."""
    curved: Share = 0.025
    """Share of the words on an arc."""
    vertical: Share = 0.03
    """Share of the Chinese, Japanese and Korean words that run downwards."""
    texture: Share = 0.6
    """Share of the images whose ground takes its texture from a background."""
    bare: Share = 0.4
    """Share of those that show the background in its own colours, where it is calm enough."""


class _Crop(NamedTuple):
    """A word about the origin, and the image around it. `size` is the em in pixels."""

    run: Run
    warp: Warp
    size: float
    width: int
    height: int


def _slivers(draws: Draws, run: Run, warp: Warp, width: int, height: int) -> list[Run]:
    """Copies of a centred word just outside the crop, of which only an edge shows."""
    corners = np.array([[(0, 0), (width, 0), (width, height), (0, height)]], np.float32)
    xs, ys = (values.ravel().tolist() for values in warp.sources(corners))
    left, top, right, bottom = run.shaped.box
    wide, high = right - left, bottom - top
    # A thin first or last letter would show whole.
    ends = min(box[2] - box[0] for box in (run.shaped.boxes[0], run.shaped.boxes[-1]))
    slivers = []
    for way, edge in ((-1, -min(ys)), (1, max(ys))):
        y = edge + high / 2 - high * _SLIVER_DOWN * draws.random()
        if draws.chance(0.55) and y > high + 0.06:
            x = run.x + wide * draws.uniform(-0.5, 0.5)
            slivers.append(Run(run.shaped, x, run.y + way * y, False))
    for way, edge in ((-1, -min(xs)), (1, max(xs))):
        x = edge + wide / 2 - _SLIVER_ACROSS * draws.random()
        if draws.chance(0.5) and x > wide + 0.15 and ends > 3 * _SLIVER_ACROSS:
            slivers.append(Run(run.shaped, run.x + way * x, run.y, False))
    return slivers


def _edges(draws: Draws, warp: Warp, across: float, down: float, ground: Colour) -> list[Shape]:
    """Rules, or what lies beyond a plate, on some sides of a centred word."""
    colour = mix(ground, muted_colour(draws), draws.uniform(0.4, 1))
    width, boxes = draws.choice((0.04, 0.1, 1.0, 1.0)), []
    for way in (-1, 1):
        if draws.chance(0.6):
            y = way * (down + draws.uniform(0.06, 0.3))
            boxes.append((-across - 1, y, across + 1, y + way * width))
        if draws.chance(0.25):
            # A thin upright rule would read as I or l.
            x = way * (across + draws.uniform(0.1, 0.35))
            boxes.append((x, -down - 1, x + way, down + 1))
    return [Shape(outline[None], colour) for outline in warp.bands(boxes)] if boxes else []


def _is_square_script(text: str) -> bool:
    return not text.isascii() and all("\u2e80" <= c <= "\ud7af" or c > "\U0001ffff" for c in text)


class WordsRecipe(Recipe):
    """One word or short line an image, for recognisers."""

    view = "words"
    together = 32
    preset: str = "words"
    wording: WordingSettings = WordingSettings(
        capitals=0.58,
        title_case=0.55,
        frequent=0.36,
        numbers=0.1,
        codes=0.015,
        scrambles=0.07,
        punctuation=0.04,
    )
    typefaces: TypefaceSettings = TypefaceSettings(
        condensed=1,
        serif=1,
        slab=0.45,
        display=0.4,
        script=0.2,
        monospace=0.12,
        light=0.2,
        bold=2.2,
    )
    crop: CropSettings = CropSettings()
    viewpoint: ViewpointSettings = ViewpointSettings(
        wobble=1, turned=0.07, turn=12, depth=0.14, slope=0.035
    )
    contrast: ContrastSettings = ContrastSettings(painted=(30, 110))
    paint: PaintSettings = Field(
        default_factory=lambda: with_changes(
            PaintSettings,
            thicken={"chance": 0.25},
            wear={"chance": 0.07},
            shadow={"chance": 0.3, "distance": (0.03, 0.11)},
            gradient={"chance": 0.1},
            texture={"chance": 0.08},
            emboss={"chance": 0.12},
        )
    )
    camera: CameraSettings = Field(
        default_factory=lambda: with_changes(
            CameraSettings,
            roughness={"chance": 0.0},
            light={"chance": 0.3},
            shade={"chance": 0.08},
            glare={"chance": 0.12},
            tone={"chance": 0.3, "contrast": (0.55, 1.2)},
            defocus={"chance": 0.6, "sigma": (0.45, 1.7)},
            motion={"length": (2, 4)},
            resolution={"chance": 0.3, "scale": (0.3, 0.8)},
            sharpen={"chance": 0.2},
            jpeg={"chance": 0.15},
        )
    )

    def _text(self, kit: Kit, draws: Draws, index: int, drops: list[str]) -> Shaped | None:
        text, faces = draws.stage("text"), draws.stage("fonts")
        token = owed_token(kit.text, index)
        if token is None:
            several = text.chance(self.crop.lines) and kit.text.allows(" ")
            count, case = (
                text.integer(*self.crop.words) if several else 1,
                draw_case(self.wording, text),
            )
            token, *others = draw_words(kit.text, self.wording, text, count, case)
            if others and (not token.verbatim or any(s.running for s in self.text.sources)):
                token = Token(" ".join(t.text for t in (token, *others)), token.lang, False)
        upright = faces.chance(self.crop.vertical) and _is_square_script(token.text)
        return kit.typeset(faces, token, drops, None, draw_spacing(faces), upright)

    def _framing(self, draws: Draws, shaped: Shaped) -> _Crop:
        left, top, right, bottom = shaped.box
        across, down = (right - left) / 2, (bottom - top) / 2
        run, box = Run(shaped, -left - across, -top - down), (-across, -down, across, down)
        view, bend = draw_viewpoint(self.viewpoint, draws.stage("view"), across, down), 0.0
        draws = draws.stage("layout")
        if draws.chance(self.crop.curved) and not shaped.upright:
            bend = min(draws.uniform(0.1, 0.5) / across, 0.3, 1.5 / across**2) * draws.choice(
                (-1, 1, 1)
            )
        left, top, right, bottom = Warp(view, bend).bounds(box)
        low, high = self.crop.margin
        room = (high - low) * draws.random()
        left, top, right, bottom = (
            edge + way * (low + room * draws.random())
            for edge, way in ((left, -1), (top, -1), (right, 1), (bottom, 1))
        )
        # A full stop or a dash alone is not blown up to fill the image.
        short = max(0.5 - (bottom - top), 0) / 2
        top, bottom = top - short, bottom + short
        side = draws.integer(*self.crop.height)
        size = side / (right - left if shaped.upright else bottom - top)
        width, height = (
            math.ceil((right - left) * size - 1e-6),
            math.ceil((bottom - top) * size - 1e-6),
        )
        return _Crop(
            run, Warp(after(view, -left * size, -top * size, size), bend), size, width, height
        )

    def _colours(
        self, kit: Kit, draws: Draws, index: int, size: tuple[int, int], drops: list[str]
    ) -> tuple[Colour, Colour, Shape]:
        """The ink, the mean colour under it, and the backdrop."""
        colours, backgrounds = draws.stage("colours"), kit.backgrounds
        contrast = colours.uniform(*self.contrast.painted)
        given, ground = self.contrast.pair(colours) or (None, sign_colour(colours))
        ink = given or contrasting(colours, ground, contrast)
        if not colours.chance(self.crop.texture):
            return ink, ground, Shape(None, ground)
        if backgrounds.photos:
            source = kit.shared_photo(draws.key.rsplit("/", 2)[0], index // _ROWS_A_PHOTO)
        else:
            source = backgrounds.choose(colours, drops, surface=colours.chance(0.4))
        swatch = backgrounds.swatch(colours, source, *size)
        deviation, mean = backgrounds.look(swatch)
        if colours.chance(self.crop.bare) and deviation <= CALM and not given:
            ink = contrasting(colours, mean, max(contrast, CALM_CONTRAST * deviation))
            return ink, mean, Shape(None, None, swatch)
        roughness = abs(luma(ink) - luma(ground)) * colours.uniform(0.02, 0.25)
        return ink, ground, Shape(None, ground, swatch, min(roughness / deviation, 2))

    def _finished(self, kit: Kit, draws: Draws, index: int, crop: _Crop, drops: list[str]) -> Plan:
        run, warp, size, width, height = crop
        colour, ground, backdrop = self._colours(kit, draws, index, (width, height), drops)
        paint = draw_steps(self.paint, draws.stage("paint"), Lettering(size, colour, ground))
        if rim := sum([getattr(step, "growth", 0) for step in paint]):
            # The side that the recipe fixes stays, so the word shrinks to make room.
            shrink = 1 - 2 * rim / (width if run.shaped.upright else height)
            width, height = (math.ceil(side * shrink - 1e-6) + 2 * rim for side in (width, height))
            warp, size = Warp(after(warp.matrix, rim, rim, shrink), warp.bend), size * shrink
        runs, edges, around = [run], [], draws.stage("surround")
        if around.chance(self.crop.slivers) and not warp.bend and not run.shaped.upright:
            runs += _slivers(around, run, warp, width, height)
        elif around.chance(self.crop.edges) and not warp.bend:
            edges = _edges(around, warp, *run.box[2:], ground)
        frame = Frame(width, height, min(size / 32, self.crop.height[1] / 26))
        return Plan(
            width,
            height,
            (backdrop,),
            tuple(edges),
            (Line(tuple(runs), size, warp, colour, 1.0, paint),),
            camera=draw_steps(self.camera, draws.stage("camera"), frame),
            least_contrast=self.contrast.legible,
            drops=tuple(drops),
            tight=True,
        )

    def plans(self, kit: Kit, rows: Sequence[tuple[Draws, int]]) -> list[Plan]:
        """Stage by stage, for the reason that `render` gives."""
        begun = [(draws, index, list[str]()) for draws, index in rows]
        texts = [self._text(kit, *row) for row in begun]
        crops = [
            text and self._framing(row[0], text) for row, text in zip(rows, texts, strict=True)
        ]
        return [
            self._finished(kit, draws, index, crop, drops)
            if crop
            else Plan(1, 1, _NOTHING, drops=tuple(drops))
            for (draws, index, drops), crop in zip(begun, crops, strict=True)
        ]
