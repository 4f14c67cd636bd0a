"""Crop detection's error on generated clips, and its CPU beside ffmpeg's cropdetect.

python -m benchmarks.crop [--seconds N]

cropdetect looks at the same moments, 24 frames each, in one single-threaded ffmpeg per moment.
What it costs to start those processes is measured and taken off its time.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from shelflist_analyzer.video.crop import detect_crop, sample_moments
from shelflist_events.frames import CropSpec, Rectangle
from tests.support.videos import ffmpeg

WIDTH, HEIGHT = 1920, 1080
MOST_ERROR_PX, MOST_CPU_SHARE = 4, 0.25
X264 = "-c:v libx264 -preset veryfast -crf 23 -pix_fmt yuv420p"
X265 = "-c:v libx265 -preset ultrafast -pix_fmt yuv420p10le -x265-params log-level=none"
DARK = "lutyuv=y=17+val/16:u=128:v=128"
FULL = Rectangle(WIDTH, HEIGHT, 0, 0)
CLIPS = {
    "letterboxed 2.39": (Rectangle(1920, 804, 0, 138), "null", X264),
    "pillarboxed 4:3": (Rectangle(1440, 1080, 240, 0), "null", X264),
    "dark, letterboxed": (Rectangle(1920, 818, 0, 130), DARK, X264),
    "dark, no bars": (FULL, DARK, X264),
    "10-bit HEVC 2.0": (Rectangle(1920, 960, 0, 60), "null", X265),
}


def make_clip(path, picture, grade, encoder, seconds):
    """Encode six grainy seconds with a keyframe every two, and repeat them."""
    source = f"testsrc2=size={picture.width}x{picture.height}:rate=24:duration=6"
    filters = f"noise=alls=6:allf=t,{grade},pad={WIDTH}:{HEIGHT}:{picture.x}:{picture.y}"
    ffmpeg(f"-f lavfi -i {source} -vf {filters} {encoder} -g 48", path.with_name("part.mkv"))
    return ffmpeg(f"-stream_loop -1 -i part.mkv -t {seconds} -c copy", path)


def cpu_seconds():
    return sum(os.times()[:4])


def cropdetect_seconds(path, moments):
    def run(arguments):
        before = cpu_seconds()
        subprocess.run(["ffmpeg", "-v", "error", *arguments], check=True, capture_output=True)
        return cpu_seconds() - before

    detect = ["-vf", "cropdetect", "-frames:v", "24", "-f", "null", "-"]
    seek = ["-nostdin", "-threads", "1", "-noaccurate_seek", "-ss"]
    return sum(run([*seek, f"{ms}ms", "-i", path, *detect]) - run(["-version"]) for ms in moments)


def edges(box):
    return box.x, box.y, box.x + box.width, box.y + box.height


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--seconds", type=int, default=60)
    seconds = parser.parse_args().seconds
    spec = CropSpec(node="", location="", duration_ms=seconds * 1000)
    missed = False
    with tempfile.TemporaryDirectory() as folder:
        for label, (picture, grade, encoder) in CLIPS.items():
            path = str(make_clip(Path(folder, "clip.mkv"), picture, grade, encoder, seconds))
            before = cpu_seconds()
            found = detect_crop(path, spec, None).crop or FULL
            ours = cpu_seconds() - before
            theirs = cropdetect_seconds(path, sample_moments(seconds * 1000))
            error = max(abs(a - b) for a, b in zip(edges(found), edges(picture), strict=True))
            missed |= error > MOST_ERROR_PX or ours > theirs * MOST_CPU_SHARE
            costs = f"{ours:.2f} s of CPU, cropdetect {theirs:.2f} s ({ours / theirs:.0%})"
            print(f"{label:18} off by {error} px, {costs}", flush=True)
    print(f"targets: {MOST_ERROR_PX} px and {MOST_CPU_SHARE:.0%}: {'missed' if missed else 'met'}")
    return missed


if __name__ == "__main__":
    sys.exit(main())
