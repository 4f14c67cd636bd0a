"""Signing in and out."""

from http import HTTPStatus

from litestar import get, post
from litestar.di import NamedDependency
from litestar.exceptions import PermissionDeniedException

from shelflist_catalog.tokens import Token
from shelflist_gateway.access import PUBLIC, Access, AnyRequest
from shelflist_gateway.pages.rendering import Html, redirect, render
from shelflist_gateway.pages.visits import local_address


@get("/sign-in", opt=PUBLIC)
async def sign_in_form(request: AnyRequest, access: NamedDependency[Access]) -> Html:
    back = local_address(request.query_params.get("back"))
    if not (code := request.query_params.get("code")):
        return render("sign_in.html", back=back, problem=None)
    if token := await access.by_sign_in_code(code) or await access.identify(request):
        return _signed_in(request, access, token, back)
    return _refused(back, "That sign-in address has expired. Paste a token instead.")


@post("/sign-in", opt=PUBLIC)
async def sign_in(request: AnyRequest, access: NamedDependency[Access]) -> Html:
    if request.headers.get("sec-fetch-site", "same-origin") not in ("same-origin", "none"):
        raise PermissionDeniedException("Sign in from Shelflist's own page.")
    form = await request.form()
    back = local_address(form.get("back"))
    if token := await access.by_secret(str(form.get("token", ""))):
        return _signed_in(request, access, token, back)
    return _refused(back, "That token is unknown or revoked. Check that all of it was pasted.")


@post("/sign-out")
async def sign_out(access: NamedDependency[Access]) -> Html:
    response = redirect("/sign-in")
    response.delete_cookie(access.cookie_name)
    return response


def _signed_in(request: AnyRequest, access: Access, token: Token, back: str) -> Html:
    response = redirect(back)
    response.set_cookie(access.session_cookie(request, token))
    return response


def _refused(back: str, problem: str) -> Html:
    return render("sign_in.html", HTTPStatus.FORBIDDEN, back=back, problem=problem)
