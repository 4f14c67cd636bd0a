"""Which frames of an ID3 tag are parsed, and what they hold."""

from collections.abc import Container, Iterable, Iterator
from typing import Any

from mutagen import id3

_ENCODINGS = ("latin-1", "utf-16", "utf-16-be", "utf-8")


class _PlainText:
    """Decodes an ordinary text frame in one step, at a fifth of the cost. mutagen does the rest."""

    @classmethod
    def _fromData(cls, header: Any, flags: int, data: bytes) -> Any:  # noqa: N802
        if not (flags or header.f_unsynch):
            try:
                text = data[1:].decode(_ENCODINGS[data[0]]).rstrip("\0")
            except (IndexError, UnicodeDecodeError):
                text = ""
            if text and "\0" not in text:
                frame = object.__new__(cls)
                vars(frame).update(encoding=data[0], text=[text])
                return frame
        return super()._fromData(header, flags, data)  # type: ignore[misc]


def frames_to_parse(fields: Container[str]) -> dict[str, Any]:
    """Lyrics, pictures and players' private frames are most of a tag's bulk, and stay unparsed."""
    texts = {name for name in id3.Frames if name.lower() in fields}
    frames = {name: type(name, (_PlainText, id3.Frames[name]), {}) for name in texts}
    frames |= {name: id3.Frames[name] for name in ("TXXX", "UFID", "CHAP")}
    return frames | {
        name: it for name, it in id3.Frames_2_2.items() if it.__base__.__name__ in frames
    }


def frame_entries(tags: Any) -> Iterator[tuple[str, Iterable[object]]]:
    for frame in tags.values():
        name = frame.FrameID
        if name == "TXXX":
            yield frame.desc, frame.text
        elif name == "TCON":
            yield name, frame.genres  # Spells out numbers such as "(17)".
        elif name == "UFID":
            yield frame.owner, (frame.data,)
        else:
            yield name, getattr(frame, "text", ())
