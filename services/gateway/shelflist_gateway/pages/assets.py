"""The stylesheet, scripts and icon, at addresses that change with their contents."""

import hashlib
from functools import cache
from pathlib import Path

from litestar import Response, get
from litestar.exceptions import NotFoundException
from litestar.params import FromPath

from shelflist_gateway.access import PUBLIC

_TYPES = {".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}


def asset(name: str) -> str:
    return f"/static/{name}?v={_version()}"


@get("/static/{name:str}", opt=PUBLIC, sync_to_thread=False)
def static(name: FromPath[str]) -> Response[bytes]:
    if name not in _contents():
        raise NotFoundException
    headers = {"cache-control": "max-age=31536000, immutable"}
    return Response(_contents()[name], media_type=_TYPES[Path(name).suffix], headers=headers)


@cache
def _contents() -> dict[str, bytes]:
    files = sorted(Path(__file__).parents[1].glob("*/static/*"))
    return {file.name: file.read_bytes() for file in files if file.suffix in _TYPES}


@cache
def _version() -> str:
    return hashlib.sha256(b"".join(_contents().values())).hexdigest()[:12]
