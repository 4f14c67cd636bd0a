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
_LOCAL = {"protocol_whitelist": "none"}
_REMOTE = {
    "protocol_whitelist": "http,https,tcp,tls",
    "tls_verify": "1",
    "reconnect": "1",
    "reconnect_delay_max": "2",
    "rw_timeout": "30000000",
}
# From PyAV 19, which needs Python 3.12, this is the only behaviour and no longer an argument.
_LENIENT_TAGS: dict[str, Any] = (
    {"metadata_errors": "surrogateescape"} if av.__version__.startswith("18.") else {}
)
_NO_OPTIONS: Mapping[str, str] = {}


def is_url(location: str) -> bool:
    return location.startswith(("http://", "https://"))


@contextmanager
def open_container(
    location: str, *, demuxer: str | None = None, options: Mapping[str, str] = _NO_OPTIONS
) -> Iterator[InputContainer]:
    """Open a path or an http(s) URL, with FFmpeg's format and decoder `options`.

    Inside the block too, FFmpeg's errors become `BadMediaError` if the contents are at fault,
    and `OSError` if the volume or the other node is.
    """
    with _remote(location) if is_url(location) else _local(location) as source:
        limits = _REMOTE if isinstance(source, str) else _LOCAL
        container = av.open(
            source,
            "r",
            format=demuxer,
            options=dict(options),
            container_options={"format_whitelist": _SELF_CONTAINED, **limits},
            **_LENIENT_TAGS,
        )
        with container:
            yield container


class _WatchedFile(io.FileIO):
    """Keeps a fault of the volume, which FFmpeg would report as bad data or as the file's end."""

    fault: OSError | None = None

    def read(self, size: int | None = -1, /) -> bytes:
        try:
            return super().read(size)
        except OSError as fault:
            self.fault = fault
            return b""

    def seek(self, offset: int, whence: int = 0, /) -> int:
        try:
            return super().seek(offset, whence)
        except OSError as fault:
            if fault.errno != errno.EINVAL:  # A damaged index can name any offset.
                self.fault = fault
            return -1


@contextmanager
def _local(path: str) -> Iterator[Any]:
    with _WatchedFile(path) as file:
        file.name = "media"  # FFmpeg reads protocols and patterns into a name.
        try:
            yield file
        except av.FFmpegError as error:
            raise _bad_media(error) from error
        finally:
            if file.fault:
                raise OSError(file.fault.errno, file.fault.strerror, path)


@contextmanager
def _remote(url: str) -> Iterator[Any]:
    # FFmpeg's own messages quote the URL, which may hold a credential.
    try:
        yield url
    except av.error.HTTPNotFoundError:
        raise FileNotFoundError(errno.ENOENT, "The owning node no longer has the file") from None
    except av.FFmpegError as error:
        if isinstance(error, av.error.InvalidDataError | av.error.ArgumentError | EOFError):
            raise _bad_media(error) from None
        raise OSError(errno.EIO, f"Cannot read from the owning node: {error.strerror}") from None


def _bad_media(error: av.FFmpegError) -> BadMediaError:
    if isinstance(error, EOFError):
        return BadMediaError("The file ends too early: it is truncated or still being copied.")
    if isinstance(error, av.error.InvalidDataError | av.error.ArgumentError):
        return BadMediaError("The file is damaged, or is not in a known video format.")
    return BadMediaError(f"The file cannot be decoded: {error.strerror}.")
