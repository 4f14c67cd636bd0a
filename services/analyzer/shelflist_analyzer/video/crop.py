"""Crop detection: the part of the frame that holds all the picture."""

from shelflist_analyzer.video.bars import Bars, agreed_picture, bars_of
from shelflist_analyzer.video.frames import FrameSampler
from shelflist_events.frames import Crop, CropSpec
from shelflist_media.cache import Cache
from shelflist_media.containers import open_container
from shelflist_media.errors import BadMediaError

# A film with a fifth of its scenes in a taller ratio shows one of them 199 times in 200.
SAMPLES = 24


def sample_moments(duration_ms: int) -> list[int]:
    return [duration_ms * (2 * sample + 1) // (2 * SAMPLES) for sample in range(SAMPLES)]


def detect_crop(location: str, spec: CropSpec, _cache: Cache) -> Crop:
    if spec.duration_ms is None:
        return Crop()
    with open_container(location) as container:
        sampler = FrameSampler(container)
        decoder = sampler.film.codec_context
        decoder.options = {"skip_loop_filter": "all"}
        size = decoder.width, decoder.height
        measured: list[Bars | None] = []
        for frame in sampler.frames_near(sample_moments(spec.duration_ms), spec.duration_ms // 5):
            bars = bars_of(frame)
            if (frame.width, frame.height) != size or (bars and bars.are_absent):
                return Crop()
            measured.append(bars)
        if not measured:
            raise BadMediaError(
                "No frame can be decoded: the video is damaged, or protected by DRM."
            )
    return Crop(agreed_picture([bars for bars in measured if bars], *size))
