"""HDR pictures as ordinary ones: near enough that a still is not grey and washed out."""

import numpy as np
from numpy.typing import NDArray

_PQ, _HLG = 16, 18  # ITU-T H.273, table 3.
HDR_TRANSFERS = (_PQ, _HLG)

_BT2020_TO_BT709 = np.array(  # ITU-R BT.2407.
    [[1.6605, -0.5876, -0.0728], [-0.1246, 1.1329, -0.0083], [-0.0182, -0.1006, 1.1187]],
    dtype=np.float32,
)
_WHITE_NITS = 203  # Diffuse white, in ITU-R BT.2408.
_GAMMA = 2.2


def to_standard_range(rgb48: NDArray[np.uint16], transfer: int) -> NDArray[np.uint8]:
    signal = np.linspace(0, 1, 1 << 16)
    nits = _pq_nits(signal) if transfer == _PQ else _hlg_nits(signal)
    light = (nits / _WHITE_NITS).astype(np.float32)[rgb48] @ _BT2020_TO_BT709.T
    rolled_off = np.tanh(light.clip(min=0))
    return np.asarray((rolled_off ** (1 / _GAMMA) * 255).round(), np.uint8)


# Both curves are those of ITU-R BT.2100.
def _pq_nits(signal: NDArray[np.float64]) -> NDArray[np.float64]:
    root = signal ** (1 / 78.84375)
    linear = (root - 0.8359375).clip(min=0) / (18.8515625 - 18.6875 * root)
    return np.asarray(10_000 * linear ** (1 / 0.1593017578125))


def _hlg_nits(signal: NDArray[np.float64]) -> NDArray[np.float64]:
    bright = (np.exp((signal - 0.55991073) / 0.17883277) + 0.28466892) / 12
    return 1_000 * np.where(signal <= 0.5, signal**2 / 3, bright) ** 1.2
