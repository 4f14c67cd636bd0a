"""Audio as a row of small frames that compare alike whatever the loudness or the codec."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

RATE = 4_000
FRAME_MS = 32

FRAME = np.dtype(
    [
        ("peaks", "<u8", 3),  # A bit for each frequency that stands above those around it.
        ("hash", "<u2"),  # How the spectrum's slopes just changed; 0 when nothing moves.
        ("level", "i1"),  # In decibels, where 0 is silence.
    ]
)
Frames = NDArray[np.void]
Pcm = NDArray[np.int16]
Curve = NDArray[np.float32]

_HOP = RATE * FRAME_MS // 1000
# Four hops long, so that two recordings cut half a hop apart still look alike.
_TAPER = np.hanning(4 * _HOP).astype(np.float32)
_BLOCK_FRAMES = 512  # Small enough for the processor's cache.
_PEAK_BITS = 192
_SURROUNDINGS = 9
_BINS = _PEAK_BITS + _SURROUNDINGS - 1  # From 8 Hz to 1.6 kHz, which every codec keeps.
_BAND_EDGES = np.geomspace(12, _BINS, 18).astype(int)
_HASH_LAG = 4
_SILENT_POWER = 1e5  # About -75 dBFS.
_NOISE_FLOOR = 1e-5  # What lies 50 dB under a frame's power is the codec's own noise.
_SMALLEST_CHANGE = 0.5


def frames_in(seconds: float) -> int:
    return round(seconds * 1000 / FRAME_MS)


def samples_in(frames: int) -> int:
    return frames * _HOP


def fingerprint(pcm: Pcm) -> Frames:
    """Return a frame for every whole 32 ms of mono audio."""
    frames = np.zeros(len(pcm) // _HOP, FRAME)
    if not len(frames):
        return frames
    stretches = sliding_window_view(np.pad(pcm, (len(_TAPER) - _HOP) // 2), len(_TAPER))[::_HOP]
    bands = np.empty((len(frames), len(_BAND_EDGES) - 1), np.float32)
    for start in range(0, len(frames), _BLOCK_FRAMES):
        block = slice(start, start + _BLOCK_FRAMES)
        power = np.square(np.abs(np.fft.rfft(stretches[block] * _TAPER)[:, 1 : _BINS + 1]))
        total = power.sum(axis=1).clip(min=_SILENT_POWER)
        power = np.maximum(power, total[:, None] * _NOISE_FLOOR)
        frames["level"][block] = 10 * np.log10(total / _SILENT_POWER)
        frames["peaks"][block] = _peaks(np.log(power))
        bands[block] = np.log(np.add.reduceat(power, _BAND_EDGES[:-1], axis=1))
    frames["hash"][_HASH_LAG:] = _hashes(bands)
    frames[frames["level"] == 0] = 0
    return frames


def similarity(ours: Frames, theirs: Frames) -> Curve:
    """Return the correlation of each pair of frames' peaks: 1 if alike, near 0 if unrelated.

    Silence has no peaks, and so is like nothing.
    """
    a, b = _count(ours["peaks"]), _count(theirs["peaks"])
    both = _count(ours["peaks"] & theirs["peaks"])
    spread = np.sqrt(a * (_PEAK_BITS - a) * b * (_PEAK_BITS - b))
    correlation: Curve = (_PEAK_BITS * both - a * b) / spread.clip(min=1)
    return correlation


def _peaks(spectra: Curve) -> NDArray[np.uint64]:
    around = sum(spectra[:, shift : shift + _PEAK_BITS] for shift in range(_SURROUNDINGS))
    middle = spectra[:, _SURROUNDINGS // 2 :][:, :_PEAK_BITS]
    # The margin keeps rounding errors from raising peaks on the flat noise floor.
    return np.packbits(middle > around / _SURROUNDINGS + 0.1, axis=1).view("<u8")


def _hashes(bands: Curve) -> NDArray[np.uint16]:
    slopes = np.diff(bands, axis=1)
    change = slopes[_HASH_LAG:] - slopes[:-_HASH_LAG]
    hashes = np.packbits(change > 0, axis=1).view("<u2")[:, 0]
    return np.where(np.abs(change).max(axis=1) > _SMALLEST_CHANGE, hashes, 0)


def _count(peaks: NDArray[np.uint64]) -> Curve:
    counts = np.bitwise_count(peaks)
    return np.asarray(counts[:, 0] + counts[:, 1] + counts[:, 2], np.float32)
