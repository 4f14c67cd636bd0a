"""GraphiQL, from files that ship with Shelflist. NOTICE says whose they are."""

from pathlib import Path

from litestar import MediaType, Response, get
from litestar.exceptions import NotFoundException
from litestar.params import FromPath

from shelflist_gateway.access import ADMINS

_FOLDER = Path(__file__).parent
_ASSETS = {
    "react.js": "react.js.gz",
    "react-dom.js": "react-dom.js.gz",
    "graphiql.js": "graphiql.js.gz",
    "graphiql.css": "graphiql.css.gz",
    "start.js": "start.js",
}
_POLICY = (
    "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; "
    "base-uri 'none'; frame-ancestors 'none'"
)


def page(csrf_token: str) -> Response[str]:
    html = (_FOLDER / "page.html").read_text(encoding="utf-8").replace("{csrf}", csrf_token)
    headers = {"content-security-policy": _POLICY, "cache-control": "no-store"}
    return Response(html, media_type=MediaType.HTML, headers=headers)


@get("/graphql/{name:str}", opt=ADMINS, sync_to_thread=True)
def asset(name: FromPath[str]) -> Response[bytes]:
    if not (file := _ASSETS.get(name)):
        raise NotFoundException
    return Response(
        (_FOLDER / file).read_bytes(),
        media_type="text/css" if name.endswith(".css") else "text/javascript",
        headers={"content-encoding": "gzip"} if file.endswith(".gz") else {},
    )
