"""The few short videos and tracks of which every media file is a copy."""

import base64
import io
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from mutagen import id3
from mutagen.flac import FLAC, Picture
from mutagen.mp4 import MP4, MP4Cover
from mutagen.oggvorbis import OggVorbis

X264 = "-c:v libx264 -preset veryfast -crf 38"
X265 = "-c:v libx265 -preset ultrafast -crf 38 -x265-params log-level=none:pools=none"
AAC = "-c:a aac -b:a 32k"
MKV = "-write_crc32 0"  # a checksum would no longer match once the copy is stamped
MP4_CUT = "-bf 0"  # ffprobe versions disagree on the length of an MP4 cut among B-frames
# (share, extension, picture size, encoder options, muxer options)
VIDEO_RECIPES = [
    (30, "mkv", "1280x720", f"{X264} {AAC}", MKV),
    (25, "mkv", "640x360", f"-map 1:a -map 2 -map_chapters 3 {X264} -c:a ac3 -b:a 48k", MKV),
    (15, "mkv", "640x360", f"{X265} -c:a libopus -b:a 24k", MKV),
    (15, "mp4", "640x360", f"{X264} {MP4_CUT} {AAC}", "-movflags +faststart"),
    (10, "mp4", "854x480", f"{X264} {MP4_CUT} {AAC}", ""),
    (5, "avi", "512x288", "-c:v mpeg4 -q:v 20 -g 96 -c:a libmp3lame -b:a 32k", ""),
]
AUDIO_RECIPES = [
    (25, "mp3", "", "-c:a libmp3lame -b:a 128k", ""),
    (20, "mp3", "", "-c:a libmp3lame -q:a 5", ""),
    (30, "flac", "", "-c:a flac -sample_fmt s16", ""),
    (15, "m4a", "", "-c:a aac -b:a 96k", ""),
    (10, "ogg", "", "-c:a libvorbis -q:a 3", ""),
]
VIDEO_SECONDS = (9, 12, 16)
AUDIO_SECONDS = (3, 4, 6)
STAMP = b"0123456789abcdefFEDCBA9876543210"  # a comment tag, overwritten in each copy


@dataclass(frozen=True)
class Template:
    extension: str
    data: bytes
    duration_ms: int


def ffmpeg(work: Path, options: str, name: str) -> None:
    exact = "-threads 1 -fflags +bitexact -flags +bitexact"
    command = f"ffmpeg -nostdin -v error {options} {exact} {name}"
    subprocess.run(command.split(), cwd=work, check=True)


def load_template(path: Path) -> Template:
    command = "ffprobe -v error -show_entries format=duration -of csv=p=0".split()
    seconds = float(subprocess.check_output([*command, path]))
    return Template(path.suffix[1:], path.read_bytes(), round(seconds * 1000))


def encode(recipe: tuple[int, str, str, str, str]) -> list[Template]:
    """Return the recipe's template at each of the three lengths."""
    _, extension, size, encoder, muxer = recipe
    tone = "-f lavfi -i sine=frequency=330:beep_factor=3:sample_rate="
    with tempfile.TemporaryDirectory() as folder:
        work = Path(folder)
        if size:
            (work / "s.srt").write_text("1\n00:00:01,000 --> 00:00:03,000\nHello.\n")
            chapter = "[CHAPTER]\nTIMEBASE=1/1\nSTART={}\nEND={}\n"
            (work / "c.txt").write_text(f";FFMETADATA1\n{chapter * 2}".format(0, 4, 4, 8))
            inputs = f"-f lavfi -i testsrc=size={size}:rate=12 {tone}48000 -i s.srt -i c.txt"
            streams = "-map 0 -map 1" + ("" if "chapters" in encoder else " -map_chapters -1")
            options = f"{inputs} {streams} {encoder} -pix_fmt yuv420p -ac 2"
            ffmpeg(work, f"{options} -t {max(VIDEO_SECONDS)}", f"master.{extension}")
            stamp = f"-metadata comment={STAMP.decode()}"
            cut = f"-i master.{extension} -map 0 -c copy {stamp} {muxer}"
        else:
            cut = f"{tone}44100 -ac 2 {encoder}"
        templates = []
        for seconds in VIDEO_SECONDS if size else AUDIO_SECONDS:
            ffmpeg(work, f"{cut} -t {seconds}", f"{seconds}.{extension}")
            templates.append(load_template(work / f"{seconds}.{extension}"))
        return templates


def tagged(template: Template, tags: dict[str, str], cover: bytes | None) -> bytes:
    """Return the template with these tags, given by their Vorbis comment names."""
    buffer = io.BytesIO(template.data)
    audio: Any
    if template.extension == "mp3":
        audio = id3.ID3()
        frames = "TIT2 TPE1 TALB TPE2 TDRC TCON TRCK TPOS".split()
        for frame, value in zip(frames, tags.values(), strict=True):
            audio.add(id3.Frames[frame](encoding=3, text=value))
        if cover:
            audio.add(id3.APIC(encoding=3, mime="image/jpeg", type=3, data=cover))
    elif template.extension == "m4a":
        audio = MP4(buffer)
        atoms = "©nam ©ART ©alb aART ©day ©gen trkn disk".split()
        for atom, value in zip(atoms, tags.values(), strict=True):
            audio[atom] = [(int(value), 0)] if atom in ("trkn", "disk") else [value]
        if cover:
            audio["covr"] = [MP4Cover(cover)]
    else:
        audio = FLAC(buffer) if template.extension == "flac" else OggVorbis(buffer)
        audio.update(tags)
        if cover:
            picture = Picture()
            picture.type, picture.mime, picture.data = 3, "image/jpeg", cover
            if template.extension == "flac":
                audio.add_picture(picture)
            else:
                audio["metadata_block_picture"] = base64.b64encode(picture.write()).decode()
    buffer.seek(0)
    audio.save(buffer)
    return buffer.getvalue()
