"""Answering with a file's bytes, by the rules of RFC 9110 for ranges and validators.

Starlette's FileResponse opens the path itself, in a pool of threads that one hung mount fills.
"""

import os
import re
from collections.abc import AsyncIterator, Mapping
from contextlib import suppress
from http import HTTPStatus
from typing import BinaryIO

from starlette.requests import Request
from starlette.responses import Response, StreamingResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from shelflist_gateway.files.body import Body
from shelflist_gateway.files.refusals import RefusalError
from shelflist_gateway.files.volumes import Volume

_CHUNK_BYTES = 512 * 1024
_ONE_RANGE = re.compile(r"bytes=([0-9]{0,30})-([0-9]{0,30})", re.IGNORECASE)


def wanted_span(header: str, size: int) -> range | None:
    """Return the bytes asked for, empty if there are none such, and None to send everything."""
    found = _ONE_RANGE.fullmatch(header.strip())
    first, last = found.groups() if found else ("", "")
    if not first:
        return range(max(0, size - int(last)), size) if last else None
    if last and int(last) < int(first):
        return None
    return range(min(int(first), size), min(int(last) + 1, size) if last else size)


def respond(request: Request, volume: Volume, body: Body, headers: Mapping[str, str]) -> ASGIApp:
    """Return what sends the answer, and then closes the file."""

    async def send_and_close(scope: Scope, receive: Receive, send: Send) -> None:
        try:
            # Once the headers are out, the server says "cut short" by dropping the connection.
            with suppress(RefusalError, EOFError):
                await _response(request, volume, body, headers)(scope, receive, send)
        finally:
            volume.close(body.file)

    return send_and_close


def _response(request: Request, volume: Volume, body: Body, headers: Mapping[str, str]) -> Response:
    headers = {**headers, "etag": body.etag, "accept-ranges": "bytes"}
    held = request.headers.get("if-none-match", "")
    if held == "*" or body.etag in held:
        return Response(None, HTTPStatus.NOT_MODIFIED, headers)

    status, span, size = HTTPStatus.OK, body.span, len(body.span)
    wanted = wanted_span(request.headers.get("range", ""), size)
    if wanted is not None and request.headers.get("if-range", body.etag) == body.etag:
        if not wanted:
            headers["content-range"] = f"bytes */{size}"
            return Response(None, HTTPStatus.REQUESTED_RANGE_NOT_SATISFIABLE, headers)
        headers["content-range"] = f"bytes {wanted[0]}-{wanted[-1]}/{size}"
        status, span = HTTPStatus.PARTIAL_CONTENT, span[wanted.start : wanted.stop]

    # Set as a header, or Starlette would claim UTF-8 for a book's text.
    headers |= {"content-length": str(len(span)), "content-type": body.media_type}
    if request.method == "HEAD":
        return Response(None, status, headers)
    return StreamingResponse(_chunks(volume, body.file, span), status, headers)


async def _chunks(volume: Volume, file: BinaryIO, span: range) -> AsyncIterator[bytes]:
    position = span.start
    while wanted := min(_CHUNK_BYTES, span.stop - position):
        if not (chunk := await volume.call(_read, file, wanted, position)):
            raise EOFError("The file became shorter while it was sent.")
        position += len(chunk)
        yield chunk


def _read(file: BinaryIO, count: int, position: int) -> bytes:
    # Not `pread`: the file's lock keeps it open, and its descriptor unused by others, meanwhile.
    file.seek(position, os.SEEK_SET)
    return file.read(count)
