"""Tunes plucked at random from a pentatonic scale, so that no two sound alike."""

from random import Random

import numpy as np
from numpy.typing import NDArray

Samples = NDArray[np.float32]

RATE = 16_000

_SCALE = (0, 2, 4, 7, 9, 12, 14, 16, 19, 21)
_RING_S = 1.2


def tune(dice: Random, seconds: float) -> Samples:
    key, beat = dice.uniform(180, 290), dice.uniform(0.17, 0.26)
    notes = [_pluck(key * 2 ** (step / 12)) for step in _SCALE]
    bass = [_pluck(key * 2 ** (step / 12 - 1)) for step in _SCALE[:4]]
    length = round(seconds * RATE)
    mix = np.zeros(length + len(notes[0]), np.float32)
    for count, start in enumerate(range(0, length, round(beat * RATE))):
        note = dice.choice(notes) * dice.uniform(0.6, 1)
        mix[start : start + len(note)] += note if count % 4 else note + dice.choice(bass)
    fade = np.minimum(1, np.arange(length, 0, -1, dtype=np.float32) / (RATE / 10))
    return np.asarray(mix[:length] * fade / 8, np.float32)


def _pluck(pitch: float) -> Samples:
    time = np.arange(round(_RING_S * RATE), dtype=np.float32) / RATE
    overtones = np.arange(1, 7, dtype=np.float32)[:, None]
    partials = np.sin(2 * np.pi * pitch * overtones * time) * np.exp(-(3 + overtones) * time)
    return np.asarray((partials / overtones).sum(axis=0) * np.minimum(1, time * 200), np.float32)
