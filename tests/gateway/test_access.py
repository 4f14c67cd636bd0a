import stat

import pytest

from shelflist_actions.tokens import admin_token, revoke_token
from shelflist_gateway.access import CSRF_HEADER, Access
from shelflist_gateway.signing import Signer
from tests.support.gateway import running_gateway

QUERY = {"query": "{ libraries { name } }"}


async def status_of(client, **options):
    return (await client.post("/graphql", json=QUERY, **options)).status_code


async def test_only_a_valid_token_is_let_in(gateway):
    assert await status_of(gateway.admin) == 200
    assert await status_of(gateway.anonymous, auth=("anyone", gateway.secret)) == 200
    assert await status_of(gateway.anonymous) == 401
    for wrong in ("Bearer", "Bearer nope", "Basic ???", gateway.secret, "Bearer é".encode()):
        assert await status_of(gateway.anonymous, headers={"Authorization": wrong}) == 401


async def test_the_admin_token_is_private_hashed_and_lasting(gateway, shelflist):
    path = shelflist.settings.data / "admin-token"
    assert stat.S_IMODE(path.stat().st_mode) == 0o600
    log = [stored.body for stored in await shelflist.log()]
    assert not any(gateway.secret.encode() in body for body in log)
    signature = (await Signer.load(shelflist.context)).sign("test")

    await shelflist.stop("gateway")
    await shelflist.rebuild()
    async with running_gateway(shelflist) as again:
        assert again.secret == gateway.secret
        assert await status_of(again.admin) == 200
    assert [stored.body for stored in await shelflist.log()] == log
    assert (await Signer.load(shelflist.context)).sign("test") == signature


async def test_a_revoked_admin_token_ends_at_once_and_is_replaced_on_start(gateway, shelflist):
    await revoke_token(shelflist.context, "admin-token")
    assert await status_of(gateway.admin) == 401
    await shelflist.stop("gateway")
    async with running_gateway(shelflist) as again:
        assert await status_of(again.admin) == 200
        assert await status_of(again.client(gateway.secret)) == 401


async def test_a_cookie_needs_its_csrf_token(gateway, shelflist):
    signer, token = await Signer.load(shelflist.context), await admin_token(shelflist.context)
    access, browser = Access(shelflist.context.catalog, signer), gateway.client()
    browser.cookies[access.cookie_name] = signer.seal("session", token.id, 60)
    assert await status_of(browser) == 403
    assert await status_of(browser, headers={CSRF_HEADER: "wrong"}) == 403
    assert await status_of(browser, headers={CSRF_HEADER: access.csrf_token(token)}) == 200

    for stale in (signer.seal("session", token.id, -1), signer.sign_in_code(token.id), "a.b.c"):
        browser.cookies[access.cookie_name] = stale
        assert await status_of(browser, headers={CSRF_HEADER: access.csrf_token(token)}) == 401


@pytest.mark.parametrize(
    ("origins", "allowed"), [((), None), (("https://Player.example/",), "https://player.example")]
)
async def test_cors_is_off_until_configured(shelflist, origins, allowed):
    shelflist.configure(cors_origins=origins)
    async with running_gateway(shelflist) as gateway:
        headers = {"Origin": "https://player.example", "Access-Control-Request-Method": "POST"}
        reply = await gateway.anonymous.options("/graphql", headers=headers)
    assert reply.headers.get("access-control-allow-origin") == allowed
    assert "access-control-allow-credentials" not in reply.headers
