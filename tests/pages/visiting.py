"""Using the pages as a person does."""

import lxml.html

from shelflist_catalog.tokens import token_by_secret
from shelflist_gateway.signing import Signer

HOSTILE = """<img src=x onerror=alert(1)> "Q" & 'A' </title></textarea> {{7*7}}"""


async def ready_address(gateway):
    context = gateway.shelflist.context
    token = await token_by_secret(context.catalog, gateway.secret)
    return f"/?signin={(await Signer.load(context)).sign_in_code(token.id)}"


async def item_address(shelflist, title):
    (item,) = await shelflist.query("SELECT id FROM items WHERE title = %(it)s AND live", it=title)
    return f"/items/{item['id']}"


class Visitor:
    """Follows links and sends forms, with a cookie but without a browser."""

    def __init__(self, gateway):
        self.client = gateway.client()
        self.client.follow_redirects = True

    @classmethod
    async def signed_in(cls, gateway, secret=None):
        visitor = cls(gateway)
        await visitor.open("/sign-in")
        await visitor.press("Sign in", token=secret or gateway.secret)
        return visitor

    async def open(self, address):
        return self._show(await self.client.get(address))

    async def follow(self, text):
        links = self.document.xpath("//a[contains(., $text)]", text=text)
        return await self.open(links[0].get("href"))

    async def press(self, label, **typed):
        button = self.document.xpath("//button[contains(., $label)]", label=label)[0]
        form = next(button.iterancestors("form"))
        pressed = {button.get("name"): button.get("value")} if button.get("name") else {}
        fields = dict(form.form_values()) | pressed | typed
        return self._show(await self.client.post(form.action, data=fields))

    def texts(self, path):
        return [" ".join(it.text_content().split()) for it in self.document.xpath(path)]

    @property
    def tiles(self):
        return self.texts("//a[@class='tile']/strong")

    def _show(self, reply):
        self.reply = reply
        self.document = lxml.html.fromstring(reply.text)
        self.document.make_links_absolute(str(reply.url))
        (self.text,) = self.texts("//main")
        return reply.status_code
