import shutil

from playwright.async_api import async_playwright, expect

from shelflist_actions.tokens import admin_token
from shelflist_gateway.access import Access
from shelflist_gateway.signing import Signer
from tests.support.instance import lay_out


async def test_graphiql_runs_a_query_and_a_subscription_from_the_gateway_alone(
    gateway, shelflist, tmp_path
):
    await shelflist.scan(movies=lay_out(tmp_path / "Movies", ["Gale (2001).mkv"]))
    signer, token = await Signer.load(shelflist.context), await admin_token(shelflist.context)
    cookie = {
        "name": Access(shelflist.context.catalog, signer).cookie_name,
        "value": signer.seal("session", token.id, 600),
        "url": gateway.url,
    }
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page, asked = await browser.new_page(), []
        page.on("request", lambda request: asked.append(request.url))
        await page.context.add_cookies([cookie])
        await page.goto(f"{gateway.url}/graphql")
        run, result = page.locator(".graphiql-execute-button"), page.locator(".result-window")
        await run.click()
        await expect(result).to_contain_text('"Gale"', timeout=30_000)

        await page.locator(".graphiql-query-editor .CodeMirror").evaluate(
            "it => it.CodeMirror.setValue('subscription { scanProgress { name } }')"
        )
        await page.wait_for_function("() => localStorage['graphiql:query']?.startsWith('sub')")
        await run.click()
        await expect(result).to_contain_text('"Movies"', timeout=30_000)
        await browser.close()
    assert all(url.startswith(gateway.url) for url in asked)
