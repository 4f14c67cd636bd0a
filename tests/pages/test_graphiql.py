from playwright.async_api import expect

from shelflist_actions.tokens import admin_token
from shelflist_gateway.access import Access
from shelflist_gateway.signing import Signer
from tests.support.instance import lay_out


async def test_graphiql_runs_a_query_and_a_subscription_from_the_gateway_alone(
    gateway, page, shelflist, tmp_path
):
    await shelflist.scan(movies=lay_out(tmp_path / "Movies", ["Gale (2001).mkv"]))
    signer, token = await Signer.load(shelflist.context), await admin_token(shelflist.context)
    cookie = {
        "name": Access(shelflist.context.catalog, signer).cookie_name,
        "value": signer.seal("session", token.id, 600),
        "url": gateway.url,
    }
    await page.context.add_cookies([cookie])
    await page.goto(f"{gateway.url}/graphql")
    run, result = page.locator(".graphiql-execute-button"), page.locator(".result-window")
    await run.click()
    await expect(result).to_contain_text('"Gale"')

    await page.locator(".graphiql-query-editor .CodeMirror").evaluate(
        "it => it.CodeMirror.setValue('subscription { scanProgress { name } }')"
    )
    await page.wait_for_function("() => localStorage['graphiql:query']?.startsWith('sub')")
    await run.click()
    await expect(result).to_contain_text('"Movies"')
