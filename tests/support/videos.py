"""Small generated clips, for any test that needs a real video file."""

import shlex
import subprocess
import tempfile
from functools import cache
from pathlib import Path

H264 = "-c:v libx264 -preset ultrafast -pix_fmt yuv420p"
AAC = "-c:a aac -b:a 24k"
_CODECS = {
    ".avi": "-c:v mpeg4 -c:a libmp3lame",
    ".webm": "-c:v libvpx-vp9 -deadline realtime -pix_fmt yuv420p -c:a libopus",
    ".mpg": "-r 25",
    ".vob": "-r 25 -c:a ac3",
}


def ffmpeg(options, target):
    """Run ffmpeg in the target's folder, so that options can name its neighbours."""
    target.parent.mkdir(parents=True, exist_ok=True)
    command = ["ffmpeg", "-nostdin", "-v", "error", "-y", *shlex.split(options)]
    subprocess.run([*command, "-threads", "1", f"file:{target}"], cwd=target.parent, check=True)
    return target


def make_video(path, *, seconds=2, size="160x90", rate=10, options=None, chapters=(), subtitles=()):
    """Write a test pattern with a tone, in the container that the path's extension names.

    `options` replaces the encoders' options. `chapters` is their starts in seconds, and
    `subtitles` is (language, SRT text) pairs. Equal requests are encoded only once.
    """
    path = Path(path)
    request = (seconds, size, rate, options, tuple(chapters), tuple(subtitles))
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(_encode(path.suffix.lower(), *request))
    return path


def srt(*cues):
    """Return SRT text for (start second, end second, text) cues."""
    blocks = (
        f"{number}\n{_timestamp(start)} --> {_timestamp(end)}\n{text}\n\n"
        for number, (start, end, text) in enumerate(cues, 1)
    )
    return "".join(blocks)


def _timestamp(seconds):
    whole, ms = divmod(round(seconds * 1000), 1000)
    return f"{whole // 3600:02}:{whole // 60 % 60:02}:{whole % 60:02},{ms:03}"


@cache
def _encode(suffix, seconds, size, rate, options, chapters, subtitles):
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "chapters.txt").write_text(_chapter_list(chapters, seconds))
        inputs = [
            f"-f lavfi -i testsrc2=size={size}:rate={rate}:duration={seconds}",
            f"-f lavfi -i sine=sample_rate=48000:duration={seconds}",
            "-f ffmetadata -i chapters.txt",
        ]
        outputs = ["-map 0 -map 1 -map_chapters 2"]
        for number, (language, text) in enumerate(subtitles):
            (folder / f"{number}.srt").write_text(text, encoding="utf-8")
            inputs.append(f"-i {number}.srt")
            outputs.append(f"-map {number + 3} -metadata:s:s:{number} language={language}")
        if subtitles:
            outputs.append("-c:s mov_text" if suffix == ".mp4" else "-c:s srt")
        outputs.append(options or _CODECS.get(suffix, f"{H264} -g {rate} {AAC}"))
        return ffmpeg(" ".join(inputs + outputs), folder / f"clip{suffix}").read_bytes()


def _chapter_list(starts, seconds):
    chapters = (
        f"[CHAPTER]\nTIMEBASE=1/1000\nSTART={start * 1000:.0f}\nEND={end * 1000:.0f}\n"
        f"title=Chapter {number}\n"
        for number, (start, end) in enumerate(zip(starts, (*starts[1:], seconds), strict=False), 1)
    )
    return ";FFMETADATA1\n" + "".join(chapters)
