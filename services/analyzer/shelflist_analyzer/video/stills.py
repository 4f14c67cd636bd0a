"""Backdrop stills: a presentable frame from the middle of a film or an episode."""

import numpy as np
from av.video.frame import VideoFrame
from av.video.reformatter import Interpolation
from PIL import Image, ImageStat

from shelflist_analyzer.video.bars import bars_of, lone_picture
from shelflist_analyzer.video.frames import FrameSampler
from shelflist_analyzer.video.tone_mapping import HDR_TRANSFERS, to_standard_range
from shelflist_events.frames import Still, Stills, StillsSpec
from shelflist_events.slices import episode_slices
from shelflist_media.cache import Cache
from shelflist_media.containers import open_container
from shelflist_media.images import encode_jpeg

_WIDEST = 1_280
_SHARES = (0.5, 0.4, 0.6, 0.3, 0.7, 0.2, 0.8)  # Of the slice, in the order they are tried.
_WELL_LIT = 32  # Mean brightness, out of 255.
_VARIED = 12  # Its standard deviation, which a blank screen of any colour lacks.
_BLACK = 4


def take_stills(location: str, spec: StillsSpec, cache: Cache) -> Stills:
    if not spec.wanted:
        return Stills([])
    slices = episode_slices(spec.duration_ms, spec.chapters, range(spec.slice_count))
    with open_container(location) as container:
        sampler = FrameSampler(container)
        images = {n: take_still(sampler, slices[n].start_ms, slices[n].end_ms) for n in spec.wanted}
    return Stills(
        [Still(n, cache.store(encode_jpeg(image), "jpg")) for n, image in images.items() if image]
    )


def take_still(sampler: FrameSampler, start_ms: int, end_ms: int) -> Image.Image | None:
    """Return the first presentable frame, else the least dull, and None if all are black."""
    length = end_ms - start_ms
    best, best_score = None, 0.0
    for share in _SHARES:
        for frame in sampler.frames_near([start_ms + int(length * share)], length // 6):
            image = _as_displayed(frame, float(sampler.film.sample_aspect_ratio or 1))
            light = ImageStat.Stat(image.convert("L"))
            mean, deviation = light.mean[0], light.stddev[0]
            if mean >= _WELL_LIT and deviation >= _VARIED:
                return image
            score = min(mean, _WELL_LIT) * (1 + deviation)
            if mean >= _BLACK and score > best_score:
                best, best_score = image, score
    return best


def _as_displayed(frame: VideoFrame, pixel_aspect: float) -> Image.Image:
    shown_width = frame.width * pixel_aspect
    scale = min(1, _WIDEST / max(shown_width, frame.height))
    is_hdr = frame.color_trc in HDR_TRANSFERS
    pixels = frame.reformat(
        width=max(1, round(shown_width * scale)),
        height=max(1, round(frame.height * scale)),
        format="rgb48le" if is_hdr else "rgb24",
        interpolation=Interpolation.BICUBIC,
    ).to_ndarray()
    if is_hdr:
        pixels = to_standard_range(pixels.astype(np.uint16, copy=False), frame.color_trc)
    return _without_bars(Image.fromarray(pixels), frame).rotate(frame.rotation, expand=True)


def _without_bars(scaled: Image.Image, frame: VideoFrame) -> Image.Image:
    bars = bars_of(frame)
    if not (picture := bars and lone_picture(bars, frame.width, frame.height)):
        return scaled
    across, down = scaled.width / frame.width, scaled.height / frame.height
    right, bottom = picture.x + picture.width, picture.y + picture.height
    return scaled.crop((picture.x * across, picture.y * down, right * across, bottom * down))
