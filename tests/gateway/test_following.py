"""The change feed and the subscriptions."""

import shutil

import pytest
from websockets.exceptions import ConnectionClosed

from shelflist_actions.tokens import admin_token, revoke_token
from shelflist_gateway.access import CSRF_HEADER, Access
from shelflist_gateway.signing import Signer
from tests.gateway.sample import find, open_socket
from tests.support.instance import lay_out

FIELDS = "reset changed { id title } removed cursor hasMore"
CHANGES = f"query($since: String) {{ changes(since: $since, first: 2) {{ {FIELDS} }} }}"


class Player:
    """Keeps a copy of the catalog, as the manual says to."""

    def __init__(self, client):
        self.client, self.cursor, self.items = client, None, {}

    async def sync(self):
        """Return the titles held, and how many entries it took."""
        entries = 0
        while True:
            page = (await self.client.query(CHANGES, since=self.cursor))["changes"]
            self.cursor = page["cursor"]
            kept = {} if page["reset"] else self.items
            self.items = {key: it for key, it in kept.items() if key not in page["removed"]}
            self.items |= {it["id"]: it["title"] for it in page["changed"]}
            entries += len(page["changed"]) + len(page["removed"])
            if not page["hasMore"]:
                return "".join(sorted(self.items.values())), entries


def films(root, letters):
    return lay_out(root, [f"{letter} (2001)/{letter}.mkv" for letter in letters])


async def test_a_player_keeps_its_copy_right(gateway, shelflist, tmp_path):
    root = films(tmp_path / "Movies", "BCDEF")
    await shelflist.scan(movies=[root, films(tmp_path / "More", "X")])
    player, limited = Player(gateway.admin), Player(await gateway.viewer("Movies"))
    assert await player.sync() == ("BCDEFX", 6)
    assert await limited.sync() == ("BCDEF", 5)

    await shelflist.scan()
    assert await player.sync() == ("BCDEFX", 0)

    shutil.rmtree(root / "C (2001)")
    await shelflist.scan(movies=films(root, "G"))
    rename = 'mutation($id: ID!) { editItem(id: $id, values: {title: "Z"}) { id } }'
    await gateway.admin.query(rename, id=await find(gateway.admin, "B"))
    assert await player.sync() == ("DEFGXZ", 3)
    assert await limited.sync() == ("DEFGZ", 3)

    more = next(it.id for it in await shelflist.libraries() if it.name == "More")
    await gateway.admin.query("mutation($id: ID!) { removeLibrary(libraryId: $id) }", id=str(more))
    assert (await player.sync())[0] == "DEFGZ"
    assert await limited.sync() == ("DEFGZ", 0)

    shutil.rmtree(root / "D (2001)")
    await shelflist.scan()
    await shelflist.rebuild()
    assert (await player.sync())[0] == "EFGZ"


async def test_a_viewer_follows_its_own_libraries_until_it_is_revoked(gateway, shelflist, tmp_path):
    mine, other = films(tmp_path / "Movies", "B"), films(tmp_path / "More", "X")
    await shelflist.scan(movies=[mine, other])
    sent = {"Authorization": f"Bearer {await gateway.viewer_secret('Movies')}"}
    async with open_socket(gateway, sent) as changes, open_socket(gateway, None, sent) as progress:
        await changes.subscribe("subscription { catalogChanged { changed { title } } }")
        await progress.subscribe("subscription { scanProgress { name titles } }")
        assert await changes.event() == {"changed": [{"title": "B"}]}
        assert await progress.event() == {"name": "Movies", "titles": 1}

        await shelflist.scan(movies=[films(mine, "C"), films(other, "Y")])
        assert await changes.event() == {"changed": [{"title": "C"}]}
        while (status := await progress.event())["titles"] < 2:
            assert status["name"] == "Movies"

        await revoke_token(shelflist.context, "viewer 1")
        assert "revoked" in str((await changes.receive())["payload"])
        await changes.send(type="subscribe", id="2", payload={"query": "{ movies { totalCount } }"})
        while (message := await changes.receive())["id"] != "2":
            assert message["type"] == "complete"
        assert "revoked" in str(message["payload"])


async def test_a_socket_needs_a_token_or_a_cookie_with_its_csrf_token(gateway, shelflist):
    signer, token = await Signer.load(shelflist.context), await admin_token(shelflist.context)
    access = Access(shelflist.context.catalog, signer)
    cookie = {"Cookie": f"{access.cookie_name}={signer.seal('session', token.id, 60)}"}
    async with open_socket(gateway, {CSRF_HEADER: access.csrf_token(token)}, cookie) as socket:
        await socket.subscribe("{ movies { totalCount } }")
        assert await socket.event() == {"totalCount": 0}
    for sent, headers in [({}, None), ({"Authorization": "Bearer nope"}, None), ({}, cookie)]:
        with pytest.raises(ConnectionClosed, match="4403"):
            async with open_socket(gateway, sent, headers):
                pass


async def test_a_refused_subscription_is_told_why(gateway):
    async with open_socket(gateway, {"Authorization": f"Bearer {gateway.secret}"}) as socket:
        for query, code, cause in [
            ("subscription {", "BAD_REQUEST", "Syntax"),
            ("subscription { __typename }" + " " * 100_000, "LIMIT_EXCEEDED", "characters"),
        ]:
            await socket.send(type="subscribe", id=code, payload={"query": query})
            message = await socket.receive()
            assert message["type"] == "error"
            (error,) = message["payload"]
            assert (error["extensions"]["code"], cause in error["message"]) == (code, True)
    assert "WebSocket" in await gateway.admin.refusal("subscription { scanProgress { name } }")
