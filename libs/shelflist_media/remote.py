"""A file on another node, read through its ranged URL as if it were local."""

import errno
import io
import os
import ssl
from collections.abc import Iterator
from functools import cache
from http import HTTPStatus

import httpx

_SILENCE_LIMIT_S = 60
# A request grows while reading goes straight on, so that a seek wastes little.
_FIRST_REQUEST_BYTES, _LARGEST_REQUEST_BYTES = 256 * 1024, 8 * 1024 * 1024


class RemoteFile(io.RawIOBase):
    """Every fault is an `OSError` that leaves out the URL, which holds a credential."""

    def __init__(self, url: str) -> None:
        self._url = url
        self._position = 0
        self._held, self._held_from = b"", 0
        answer = self._request("HEAD", {}, HTTPStatus.OK)
        self._size = int(answer.headers["content-length"])
        self._etag = answer.headers.get("etag")

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = os.SEEK_SET, /) -> int:
        origin = {os.SEEK_SET: 0, os.SEEK_CUR: self._position, os.SEEK_END: self._size}.get(whence)
        if origin is None or origin + offset < 0:
            raise OSError(errno.EINVAL, os.strerror(errno.EINVAL))
        self._position = origin + offset
        return self._position

    def read(self, size: int | None = -1, /) -> bytes:
        end = self._size if size is None or size < 0 else min(self._position + size, self._size)
        return b"".join(self._pieces(end))

    def _pieces(self, end: int) -> Iterator[bytes]:
        while self._position < end:
            if not 0 <= self._position - self._held_from < len(self._held):
                self._fetch()
            piece = self._held[self._position - self._held_from : end - self._held_from]
            self._position += len(piece)
            yield piece

    def _fetch(self) -> None:
        goes_on = self._position == self._held_from + len(self._held)
        count = max(_FIRST_REQUEST_BYTES, 2 * len(self._held) * goes_on)
        count = min(count, _LARGEST_REQUEST_BYTES, self._size - self._position)
        wanted = {"range": f"bytes={self._position}-{self._position + count - 1}"}
        answer = self._request("GET", wanted, HTTPStatus.PARTIAL_CONTENT)
        if answer.headers.get("etag") != self._etag or len(answer.content) != count:
            raise OSError(errno.ESTALE, "The file changed while it was read.")
        self._held, self._held_from = answer.content, self._position

    def _request(self, method: str, headers: dict[str, str], expected: int) -> httpx.Response:
        try:
            answer = _client().request(method, self._url, headers=headers)
        except httpx.HTTPError:
            raise OSError(errno.EIO, "The owning node stopped answering.") from None
        if answer.status_code == HTTPStatus.NOT_FOUND:
            raise FileNotFoundError(errno.ENOENT, "The owning node no longer has the file.")
        if answer.status_code != expected:
            cause = f"{answer.status_code} {answer.reason_phrase}"
            raise OSError(errno.EIO, f"The owning node cannot send the file: {cause}.")
        return answer


@cache
def _client() -> httpx.Client:
    return httpx.Client(
        verify=ssl.create_default_context(),
        trust_env=False,
        timeout=_SILENCE_LIMIT_S,
        headers={"accept-encoding": "identity"},
    )
