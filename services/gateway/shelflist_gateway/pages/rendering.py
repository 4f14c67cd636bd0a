"""Templates into responses. Everything is escaped, and no inline script or style would run."""

from functools import cache
from http import HTTPStatus
from pathlib import Path
from typing import TYPE_CHECKING

from litestar import MediaType, Response

from shelflist_catalog import holdings
from shelflist_gateway.pages.assets import asset
from shelflist_gateway.pages.wording import FILTERS

if TYPE_CHECKING:
    from jinja2 import Environment

Html = Response[str]

_HEADERS = {
    "content-security-policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
        "media-src 'self'; connect-src 'self'; form-action 'self'; base-uri 'none'; "
        "frame-ancestors 'none'"
    ),
    "x-content-type-options": "nosniff",
    "referrer-policy": "same-origin",
    "cache-control": "private, no-cache",
}


def render(template: str, status: int = HTTPStatus.OK, /, **values: object) -> Html:
    text = _environment().get_template(template).render(values)
    return Response(text, media_type=MediaType.HTML, status_code=status, headers=_HEADERS)


def error_page(status: int, reason: str) -> Html:
    heading = HTTPStatus(status).phrase.capitalize()
    return render("error.html", status, heading=heading, reason=reason)


def redirect(address: str) -> Html:
    return Response("", status_code=HTTPStatus.SEE_OTHER, headers={"location": address})


@cache
def _environment() -> "Environment":
    """Any package of the gateway can bring a `templates` folder."""
    from jinja2 import Environment, FileSystemLoader, StrictUndefined  # Players never need it.

    environment = Environment(
        loader=FileSystemLoader(sorted(Path(__file__).parents[1].glob("*/templates"))),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.filters.update(FILTERS)
    environment.globals.update(asset=asset, holdings=holdings, zip=zip)
    return environment
