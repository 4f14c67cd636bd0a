"""Synthetic episodes: tunes and babble that share nothing unless a test makes them."""

import wave
from functools import cache
from pathlib import Path

import numpy as np

from shelflist_segments.fingerprint import RATE
from tests.support.videos import ffmpeg


def silence(seconds):
    return np.zeros(round(seconds * RATE), np.float32)


@cache
def tune(seed, seconds):
    """Return chords that change a few times a second."""
    rng, out, at = np.random.default_rng([1, seed]), silence(seconds), 0
    while at < len(out):
        time = np.arange(round(rng.uniform(0.15, 0.5) * RATE), dtype=np.float32) / RATE
        pitches = np.outer(rng.uniform(60, 380, 4), [1, 2, 3, 4]).astype(np.float32).reshape(-1, 1)
        chord = np.sin(2 * np.pi * pitches * time).sum(axis=0) * np.exp(-2 * time) * 0.04
        out[at : at + len(time)] = chord[: len(out) - at]
        at += len(time)
    return out


def talk(seed, seconds, longest_pause=1.5):
    """Return phrases of a gliding, buzzing voice, over faint room noise."""
    rng, at = np.random.default_rng([2, seed]), 0
    out = (rng.random(round(seconds * RATE), np.float32) - 0.5) * 0.002
    while at < len(out):
        time = np.arange(round(rng.uniform(0.8, 2.5) * RATE), dtype=np.float32) / RATE
        pitch = rng.uniform(100, 220) + 30 * np.sin(rng.uniform(3, 9) * time)
        sawtooth = np.modf(np.cumsum(pitch / RATE))[0] - 0.5
        phrase = sawtooth * (0.6 + 0.4 * np.sin(rng.uniform(15, 30) * time)) * 0.45
        out[at : at + len(time)] += phrase[: len(out) - at]
        at += len(time) + round(rng.uniform(0.05, longest_pause) * RATE)
    return out


def under(bed, voice, start=0):
    """Return the bed with the voice laid over it from `start` seconds on."""
    out = bed.copy()
    out[round(start * RATE) :][: len(voice)] += voice
    return out


class Episode:
    """Built from start to end. `truth` holds the marked parts, in milliseconds."""

    def __init__(self, seed):
        self.truth = {}
        self._seed = seed
        self._parts = []

    @property
    def seconds(self):
        return sum(map(len, self._parts)) / RATE

    @property
    def pcm(self):
        return (np.concatenate(self._parts).clip(-1, 1) * 32767).astype("<i2")

    def voice(self, seconds, longest_pause=1.5):
        return talk(self._seed * 100 + len(self._parts), seconds, longest_pause)

    def scene(self, seconds):
        return self.add(self.voice(seconds))

    def until(self, seconds):
        return self.scene(seconds - self.seconds)

    def add(self, *parts, mark=None):
        start = self.seconds
        self._parts += parts
        if mark:
            self.truth[mark] = (start * 1000, self.seconds * 1000)
        return self


def usual_episode(number, cold_open=None, length=120):
    """Return a cold open, a theme of 22 s, a story, and credits of 21 s."""
    episode = Episode(number).scene(cold_open or 6 + 1.37 * number).add(tune(1, 22), mark="INTRO")
    return episode.until(length - 21).add(tune(2, 21), mark="OUTRO")


def write_episode(path, *tracks, before="", options="-c:a flac"):
    """Write a video with a blank picture, and an audio track for each row of samples."""
    path = Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    sources = [path.with_name(f".{number}.wav") for number in range(len(tracks))]
    for source, pcm in zip(sources, tracks, strict=True):
        with wave.open(str(source), "wb") as file:
            file.setparams((1, 2, RATE, 0, "NONE", ""))
            file.writeframes(pcm.tobytes())
    inputs = " ".join(f"-i {source.name}" for source in sources)
    maps = " ".join(f"-map {number}" for number in range(len(tracks) + 1))
    picture = f"-f lavfi -i color=c=gray:s=32x32:r=1:d={len(tracks[0]) // RATE}"
    ffmpeg(f"{picture} {inputs} {before} {maps} -c:v mpeg4 -g 5 {options}", path)
    for source in sources:
        source.unlink()
    return path


def assert_near(found, truth, within_ms=150):
    assert found.keys() == truth.keys()
    for kind, span in truth.items():
        assert np.abs(np.subtract(found[kind], span)).max() <= within_ms, (kind, found[kind], span)
