"""Opening a video or audio container, so that it can reach nothing but itself."""

import errno
import io
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import av
import av.error
from av.container import InputContainer

from shelflist_media.errors import BadMediaError

# Formats that hold all their own data. Playlists and scripts (hls, concat, sdp, vobsub, image2)
# name other files and hosts, whatever the extension says.
_SELF_CONTAINED = (
    "matroska,mov,avi,mpegts,mpeg,asf,flv,ogg,rm,wtv,mxf,nut,nsv,nuv,dv,ivf,ty,pva,"
    "mpegvideo,m4v,h264,hevc,vc1,obu,"
    "mp3,flac,wav,aac,ac3,eac3,dts,dtshd,truehd,aiff,au,caf,w64,amr,aa,shn"
)
# From PyAV 19, which needs Python 3.12, this is the only behaviour and no longer an argument.
_LENIENT_TAGS: dict[str, Any] = (
    {"metadata_errors": "surrogateescape"} if av.__version__.startswith("18.") else {}
)
_NO_OPTIONS: Mapping[str, str] = {}


@contextmanager
def open_container(
    location: str, *, demuxer: str | None = None, options: Mapping[str, str] = _NO_OPTIONS
) -> Iterator[InputContainer]:
    """Open a path or an http(s) URL, with FFmpeg's format and decoder `options`.

    Inside the block too, FFmpeg's errors become `BadMediaError` if the contents are at fault,
    and `OSError` if the volume or the other node is.
    """
    with _open(location) as file, _watched(file) as source:
        container = av.open(
            source,
            "r",
            format=demuxer,
            options=dict(options),
            container_options={"format_whitelist": _SELF_CONTAINED, "protocol_whitelist": "none"},
            **_LENIENT_TAGS,
        )
        with container:
            yield container


def _open(location: str) -> io.RawIOBase:
    """FFmpeg never sees a URL: it would take a broken connection for the end of the file."""
    if location.startswith(("http://", "https://")):
        from shelflist_media.remote import RemoteFile  # Only a helper needs an HTTP client.

        return RemoteFile(location)
    return io.FileIO(location)


class _WatchedFile:
    """Keeps a fault of the volume, which FFmpeg would report as bad data or as the file's end."""

    name = "media"  # FFmpeg reads protocols and patterns into a name.

    def __init__(self, file: io.RawIOBase) -> None:
        self.fault: OSError | None = None
        self.tell = file.tell
        self._file = file

    def read(self, size: int, /) -> bytes:
        try:
            return b"" if self.fault else self._file.read(size) or b""
        except OSError as fault:
            self.fault = fault
            return b""

    def seek(self, offset: int, whence: int = 0, /) -> int:
        try:
            return self._file.seek(offset, whence)
        except OSError as fault:
            if fault.errno != errno.EINVAL:  # A damaged index can name any offset.
                self.fault = fault
            return -1


@contextmanager
def _watched(file: io.RawIOBase) -> Iterator[Any]:
    watched = _WatchedFile(file)
    try:
        yield watched
    except av.FFmpegError as error:
        raise _bad_media(error) from error
    finally:
        if watched.fault:
            raise watched.fault


def _bad_media(error: av.FFmpegError) -> BadMediaError:
    if isinstance(error, EOFError):
        return BadMediaError("The file ends too early: it is truncated or still being copied.")
    if isinstance(error, av.error.InvalidDataError | av.error.ArgumentError):
        return BadMediaError("The file is damaged, or is not in a known video format.")
    return BadMediaError(f"The file cannot be decoded: {error.strerror}.")
