"""Flat landscapes, in the manner of a travel poster."""

from collections.abc import Callable, Sequence
from itertools import pairwise
from math import pi, sin
from random import Random

import numpy as np
from PIL import Image, ImageColor, ImageDraw

Colour = tuple[int, ...]

# The top, middle and bottom of the sky, the sun, and the nearest land.
_PALETTES = {
    "ember": "#3b1036 #c8402f #ffb45c #fff0c4 #220a1c",
    "midnight": "#060a24 #17306b #4f8fc0 #eef4ff #040718",
    "rose": "#41357a #d9718f #ffd0a8 #fff6e0 #1d1638",
    "glacier": "#1b5583 #74b9d8 #eaf7f7 #ffffff #0b2540",
    "neon": "#12052e #6b1580 #ff4f8b #6ff3ff #0a031c",
    "moss": "#113b3a #5d9573 #e9e6a8 #fffbe0 #07191a",
    "honey": "#d9692e #f5ae4a #ffe9ad #fffdf2 #43200f",
    "slate": "#15181e #4a525e #b9bec4 #f4ecd8 #090a0d",
    "dusk": "#1a1347 #6c45a3 #f7a1a1 #ffe9d6 #100b2b",
    "lagoon": "#07485c #1f9fa3 #f7e3b0 #fff9e8 #04212f",
}
_SUPERSAMPLING = 2
_HORIZON = 0.6


class _Canvas:
    """Positions are shares of the width and height. Lengths are shares of the shorter side."""

    def __init__(self, palette: str, size: tuple[int, int], dice: Random) -> None:
        *self.sky, self.sun, self.land = map(ImageColor.getrgb, _PALETTES[palette].split())
        self.width, self.height = (side * _SUPERSAMPLING for side in size)
        self.unit, self.dice = min(self.width, self.height), dice
        rows = np.linspace(0, 1, self.height)
        sky = [np.interp(rows, (0, 0.33, _HORIZON), it) for it in zip(*self.sky, strict=True)]
        column = Image.fromarray(np.stack(sky, axis=1).astype(np.uint8)[:, None])
        self.image = column.resize((self.width, self.height), Image.Resampling.NEAREST)
        self.pen = ImageDraw.Draw(self.image, "RGBA")

    def depth(self, nearness: float) -> Colour:
        """Return the land's colour, hazier the further off it is."""
        haze = _mix(self.sky[2], self.sky[1], min(1, 0.35 + nearness * 1.5))
        return _mix(haze, self.land, 0.12 + 0.88 * nearness)

    def disc(self, x: float, y: float, radius: float, colour: Colour) -> None:
        self.pen.circle((x * self.width, y * self.height), radius * self.unit, colour)

    def shape(
        self, x: float, y: float, corners: Sequence[tuple[float, float]], colour: Colour
    ) -> None:
        left, top = x * self.width, y * self.height
        self.pen.polygon(
            [(left + dx * self.unit, top - dy * self.unit) for dx, dy in corners], colour
        )

    def box(self, x: float, y: float, width: float, height: float, colour: Colour) -> None:
        self.shape(x, y, [(0, 0), (width, 0), (width, height), (0, height)], colour)

    def ridge(self, levels: Sequence[float], colour: Colour) -> None:
        step = self.width / (len(levels) - 1)
        line = [(at * step, level * self.height) for at, level in enumerate(levels)]
        self.pen.polygon([*line, (self.width, self.height), (0, self.height)], colour)

    def waves(self, level: float, swell: float) -> list[float]:
        phase, turns = (
            self.dice.uniform(0, 2 * pi),
            self.dice.uniform(3, 6) * self.width / self.unit,
        )
        return [level + swell * sin(phase + turns * at / 120) for at in range(121)]

    def across(self, per_side: int) -> int:
        return round(per_side * self.width / self.unit)

    def heavens(self, radius: float) -> float:
        """Draw the stars and the sun, and return where across the sun is."""
        for _ in range(self.across(70)):
            y = self.dice.random() ** 2 * 0.4
            glint = (*self.sun, round(220 * (1 - y / 0.4) * self.dice.random()))
            self.disc(self.dice.random(), y, self.dice.uniform(0.001, 0.0035), glint)
        x, y = self.dice.uniform(0.35, 0.7), self.dice.uniform(0.3, 0.42)
        for halo in (2.1, 1.65, 1.28):
            self.disc(x, y, radius * halo, (*self.sun, 20))
        self.disc(x, y, radius, self.sun)
        return x


def paint(look: tuple[str, str], size: tuple[int, int], dice: Random) -> Image.Image:
    scene, palette = look
    canvas = _Canvas(palette, size, dice)
    _SCENES[scene](canvas)
    return canvas.image.reduce(_SUPERSAMPLING)


def _peaks(canvas: _Canvas) -> None:
    canvas.heavens(0.12)
    for layer in range(5):
        level, roughness = 0.5 + layer * 0.075, 0.1 - layer * 0.016
        count = canvas.across(4) + 1
        line = np.array(
            [level + roughness * (-1) ** at * canvas.dice.random() for at in range(count)]
        )
        for fineness in (0.25, 0.12, 0.05):
            line = np.interp(np.arange(len(line) * 2 - 1) / 2, np.arange(len(line)), line)
            line += [canvas.dice.uniform(-1, 1) * roughness * fineness for _ in line]
        canvas.ridge(line.tolist(), canvas.depth(layer / 4))


def _dunes(canvas: _Canvas) -> None:
    canvas.heavens(0.19)
    for layer in range(5):
        levels = canvas.waves(0.52 + layer * 0.065, 0.02 + layer * 0.004)
        canvas.ridge(levels, canvas.depth(layer / 4))
        for at in range(30, 50, 5) if layer == 1 else ():
            cloak = [(-0.009, -0.004), (0.009, -0.004), (0, 0.05)]
            canvas.shape(at / 120, levels[at], cloak, canvas.land)


def _forest(canvas: _Canvas) -> None:
    canvas.heavens(0.13)
    for layer in range(4):
        levels, colour = canvas.waves(0.56 + layer * 0.08, 0.018), canvas.depth(layer / 3)
        canvas.ridge(levels, colour)
        for at in canvas.dice.choices(range(121), k=canvas.across(30 - layer * 7)):
            tall = canvas.dice.uniform(0.6, 1.2) * (0.09 + layer * 0.055)
            for tier in range(4):
                foot, half = tall * (tier * 0.2 - 0.03), tall * (0.21 - tier * 0.04)
                bough = [(-half, foot), (half, foot), (0, foot + tall * 0.42)]
                canvas.shape(at / 120, levels[at], bough, colour)


def _sea(canvas: _Canvas) -> None:
    sun, dice = canvas.heavens(0.14), canvas.dice
    for band in range(12):
        canvas.ridge(canvas.waves(0.55 + band * 0.03, band * 0.0007), canvas.depth(0.2 + band / 14))
    for row in range(16):
        half = dice.uniform(0.03, 0.15) * (1 - row / 22)
        x = sun + (dice.uniform(-0.03, 0.03) - half) * canvas.unit / canvas.width
        canvas.box(x, 0.56 + row * 0.011, 2 * half, 0.004, (*canvas.sun, 200 - row * 11))
    boat = sun - dice.uniform(0.2, 0.26)
    canvas.shape(boat, 0.61, [(-0.07, 0.02), (0.08, 0.02), (0.05, 0), (-0.055, 0)], canvas.land)
    canvas.shape(boat, 0.61, [(0, 0.028), (0, 0.21), (-0.07, 0.028)], canvas.land)
    canvas.shape(boat, 0.61, [(0.008, 0.028), (0.008, 0.18), (0.075, 0.028)], canvas.land)


def _city(canvas: _Canvas) -> None:
    canvas.heavens(0.2)
    dice, stretch = canvas.dice, canvas.unit / canvas.width
    for layer in range(3):
        x, street, colour = -0.02, 0.64 + layer * 0.06, canvas.depth(0.2 + layer * 0.4)
        while x < 1:
            columns, floors = dice.randint(3, 5), dice.randint(4, 14 - layer * 2)
            canvas.box(x, street, columns * 0.022 + 0.012, floors * 0.028 + 0.02, colour)
            for _ in range(layer * columns * floors // 7):
                left = x + (0.012 + dice.randrange(columns) * 0.022) * stretch
                up = (dice.randrange(floors) * 0.028 + 0.012) * canvas.unit / canvas.height
                canvas.box(left, street - up, 0.009, 0.013, (*canvas.sun, dice.randint(70, 230)))
            x += (columns * 0.022 + dice.uniform(0.008, 0.03)) * stretch
        canvas.ridge([street, street], colour)


def _planet(canvas: _Canvas) -> None:
    x = canvas.heavens(0.02)
    canvas.disc(x, 0.36, 0.25, _mix(canvas.sky[2], canvas.sun, 0.45))
    angles = np.linspace(0, 2 * pi, 120)
    for radius, opacity in ((0.36, 150), (0.41, 220), (0.46, 110)):
        ring = radius * (np.cos(angles) + 0.2j * np.sin(angles)) * np.exp(0.3j)
        for start, end in pairwise(ring):
            if abs(start) > 0.25 or (start * np.exp(-0.3j)).imag < 0:
                corners = [(it.real, it.imag) for it in (start, end, end * 1.07, start * 1.07)]
                canvas.shape(x, 0.36, corners, _mix(canvas.sky[1], canvas.sun, opacity / 255))
    for layer in range(3):
        crags = [
            it + canvas.dice.uniform(0, 0.025) for it in canvas.waves(0.6 + layer * 0.07, 0.02)
        ]
        canvas.ridge(crags[::5], canvas.depth(0.3 + layer * 0.35))


def _mix(first: Colour, second: Colour, share: float) -> Colour:
    return tuple(round(a + (b - a) * share) for a, b in zip(first, second, strict=True))


_SCENES: dict[str, Callable[[_Canvas], None]] = {
    "peaks": _peaks,
    "dunes": _dunes,
    "forest": _forest,
    "sea": _sea,
    "city": _city,
    "planet": _planet,
}
