"""Writing video and audio in formats that every browser plays."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import av
import numpy as np
from av.audio.stream import AudioStream
from av.container import OutputContainer
from PIL import Image

from shelflist_cli.demo.sound import RATE, Samples

FRAME = WIDTH, HEIGHT = 480, 270

_FRAMES_PER_S = 10
_PAN_PX = 2  # Per frame. Colour is stored for every second pixel.


class Shot(NamedTuple):
    """A picture wider than the frame is panned across. A lower one gets black bars."""

    picture: Image.Image
    sound: Samples


def write_video(path: Path, shots: Sequence[Shot]) -> None:
    with av.open(str(path), "w", options={"movflags": "faststart"}) as container:
        video = container.add_stream(
            "libx264", _FRAMES_PER_S, {"preset": "ultrafast", "crf": "24", "g": "20"}
        )
        video.width, video.height, video.pix_fmt = WIDTH, HEIGHT, "yuv420p"
        audio = container.add_stream("aac", RATE, {"aac_coder": "fast"}, layout="mono")
        audio.bit_rate, audio.metadata["language"] = 40_000, "eng"
        _write_sound(container, audio, np.concatenate([shot.sound for shot in shots]))
        for frame in (frame for shot in shots for frame in _frames(shot)):
            container.mux(video.encode(frame))
        container.mux(video.encode())


def write_flac(path: Path, sound: Samples) -> None:
    with av.open(str(path), "w") as container:
        _write_sound(container, container.add_stream("flac", RATE, layout="mono"), sound)


def _write_sound(container: OutputContainer, stream: AudioStream, sound: Samples) -> None:
    frame = av.AudioFrame.from_ndarray(sound[None], "fltp", "mono")
    frame.sample_rate, frame.pts = RATE, 0
    container.mux([*stream.encode(frame), *stream.encode()])


def _frames(shot: Shot) -> Iterator[av.VideoFrame]:
    """Convert the picture's colours once, and cut each frame from the planes."""
    width = shot.picture.width
    boxed = Image.new("RGB", (width, HEIGHT))
    boxed.paste(shot.picture, (0, (HEIGHT - shot.picture.height) // 4 * 2))
    planes = av.VideoFrame.from_ndarray(np.asarray(boxed)).to_ndarray(format="yuv420p")
    luma, chroma = planes[:HEIGHT], planes[HEIGHT:].reshape(HEIGHT, width // 2)
    for count in range(len(shot.sound) * _FRAMES_PER_S // RATE):
        left = min(count * _PAN_PX, width - WIDTH)
        colours = chroma[:, left // 2 : (left + WIDTH) // 2].reshape(-1, WIDTH)
        cut = np.concatenate([luma[:, left : left + WIDTH], colours])
        yield av.VideoFrame.from_ndarray(cut.astype(np.uint8, copy=False), "yuv420p")
