"""Small tagged audio files."""

import base64
import io
import struct
import subprocess
import tempfile
from functools import cache
from pathlib import Path

import mutagen
from mutagen import apev2, asf, flac, id3, mp4

ENCODERS = {
    "mp3": "libmp3lame", "flac": "flac", "m4a": "aac", "m4b": "aac", "ogg": "libvorbis",
    "opus": "libopus", "wav": "pcm_s16le", "aiff": "pcm_s16be", "wma": "wmav2", "wv": "wavpack",
    "aac": "aac", "mka": "flac", "tta": "tta", "oga": "flac", "caf": "alac",
    "au": "pcm_s16be", "w64": "pcm_s16le", "rm": "ac3",
}  # fmt: skip
# Each Vorbis comment's name in ID3, MP4 and ASF, as MusicBrainz Picard writes it.
_NAMES = {
    "title": ("TIT2", "©nam", "Title"),
    "artist": ("TPE1", "©ART", "Author"),
    "album": ("TALB", "©alb", "WM/AlbumTitle"),
    "albumartist": ("TPE2", "aART", "WM/AlbumArtist"),
    "composer": ("TCOM", "©wrt", "WM/Composer"),
    "date": ("TDRC", "©day", "WM/Year"),
    "genre": ("TCON", "©gen", "WM/Genre"),
    "tracknumber": ("TRCK", "trkn", "WM/TrackNumber"),
    "discnumber": ("TPOS", "disk", "WM/PartOfSet"),
    "compilation": ("TCMP", "cpil", "WM/IsCompilation"),
    "artists": ("ARTISTS", "ARTISTS", "WM/ARTISTS"),
    "musicbrainz_trackid": ("UFID", "MusicBrainz Track Id", "MusicBrainz/Track Id"),
    "musicbrainz_albumid": (*["MusicBrainz Album Id"] * 2, "MusicBrainz/Album Id"),
    "musicbrainz_artistid": (*["MusicBrainz Artist Id"] * 2, "MusicBrainz/Artist Id"),
}


@cache
def tone(extension, *options, seconds=1, metadata=""):
    """Return an encoded tone. `metadata` is in FFmpeg's own text format."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "metadata").write_text(f";FFMETADATA1\n{metadata}")
        inputs = ["-f", "lavfi", "-i", f"sine=duration={seconds}", "-i", "metadata"]
        output = [
            "-map_metadata",
            "1",
            "-ac",
            "2",
            "-c:a",
            ENCODERS[extension],
            *options,
            f"a.{extension}",
        ]
        subprocess.run(
            ["ffmpeg", "-nostdin", "-v", "error", *inputs, *output], cwd=folder, check=True
        )
        return Path(folder, f"a.{extension}").read_bytes()


def write_audio(path, *, cover=None, **tags):
    """Write a one-second file of the path's format. Tags go by their Vorbis comments' names."""
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(tone(path.suffix[1:]))
    lists = {name: value if isinstance(value, list) else [value] for name, value in tags.items()}
    if lists or cover:
        audio = mutagen.File(path)
        if audio.tags is None:
            audio.add_tags()
        writers = {id3.ID3: _id3, mp4.MP4Tags: _mp4, asf.ASFTags: _asf, apev2.APEv2: _ape}
        write = next((it for kind, it in writers.items() if isinstance(audio.tags, kind)), _vorbis)
        write(audio, {name: list(map(str, values)) for name, values in lists.items()}, cover)
        audio.save()
    return path


def _name(name, column):
    return _NAMES[name][column] if name in _NAMES else name


def _id3(audio, tags, cover):
    for name, values in tags.items():
        key = _name(name, 0)
        if key == "UFID":
            audio.tags.add(id3.UFID(owner="http://musicbrainz.org", data=values[0].encode()))
        elif key in id3.Frames:
            audio.tags.add(id3.Frames[key](encoding=3, text=values))
        else:
            audio.tags.add(id3.TXXX(encoding=3, desc=key, text=values))
    if cover:
        audio.tags.add(id3.APIC(mime="image/jpeg", type=3, data=cover))


def _mp4(audio, tags, cover):
    for name, values in tags.items():
        key = _name(name, 1)
        if key in ("trkn", "disk"):
            audio[key] = [(int(values[0].partition("/")[0]), 0)]
        elif key == "cpil":
            audio[key] = True
        elif key.startswith(("©", "aART")):
            audio[key] = values
        else:
            audio[f"----:com.apple.iTunes:{key}"] = [value.encode() for value in values]
    if cover:
        audio["covr"] = [mp4.MP4Cover(cover)]


def _asf(audio, tags, cover):
    audio.update({_name(name, 2): values for name, values in tags.items()})
    if cover:
        head = struct.pack("<BI", 3, len(cover)) + "image/jpeg\0\0".encode("utf-16-le")
        audio["WM/Picture"] = [asf.ASFByteArrayAttribute(head + cover)]


def _ape(audio, tags, cover):
    audio.update(tags)
    if cover:
        audio["Cover Art (Front)"] = apev2.APEValue(b"cover.jpg\0" + cover, apev2.BINARY)


def _vorbis(audio, tags, cover):
    audio.update(tags)
    if cover:
        picture = flac.Picture()
        picture.type, picture.data = 3, cover
        if isinstance(audio, flac.FLAC):
            audio.add_picture(picture)
        else:
            audio["metadata_block_picture"] = base64.b64encode(picture.write()).decode()


def with_id3(contents, *frames, **options):
    """Return a stream's bytes behind an ID3 tag of these frames."""
    tag, file = id3.ID3(), io.BytesIO(contents)
    for frame in frames:
        tag.add(frame)
    tag.save(file, **options)
    return file.getvalue()
