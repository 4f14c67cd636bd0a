import gzip
import logging
import traceback
from datetime import UTC, datetime

import pytest

from shelflist_enricher.tmdb.client import credentials
from shelflist_enricher.web.addresses import is_public
from shelflist_enricher.web.errors import AwayError, KeyRefusedError, UnusableError
from shelflist_enricher.web.site import Site, retry_after
from shelflist_enricher.web.wire import Wire, user_agent
from tests.support.http_stand_in import Reply, StandIn, html, redirect

SECRET = "f00dfeedf00dfeed"


@pytest.fixture
def server():
    server = StandIn()
    yield server
    server.close()


@pytest.fixture
def neighbour():
    server = StandIn()
    server.override = lambda request: Reply({"private": True})
    yield server
    server.close()


@pytest.fixture
def site(server, wire, pace):
    return Site(
        wire=wire, pace=pace, base_url=server.url, key_params={"api_key": SECRET}, backoff_s=(0, 0)
    )


@pytest.mark.parametrize(
    "address",
    [
        *(
            "127.0.0.1",
            "127.8.9.1",
            "0.0.0.0",
            "10.1.2.3",
            "172.16.0.1",
            "192.168.1.1",
            "100.64.0.1",
        ),
        *("169.254.1.1", "192.0.0.192", "198.18.0.1", "224.0.0.1", "255.255.255.255", "240.0.0.1"),
        *("::", "::1", "fe80::1", "fe80::1%eth0", "fd00::1", "fec0::1", "ff02::1", "ff0e::1"),
        *("::ffff:10.0.0.1", "::10.0.0.1", "64:ff9b::a00:1", "64:ff9b:1::1", "2002:a00:1::1"),
        "2001:0:4136:e378:8000:63bf:3fff:fdd2",
    ],
)
def test_address_is_not_public(address):
    assert not is_public(address)


@pytest.mark.parametrize(
    "address", ["1.2.3.4", "2a02:1:2::3", "::ffff:1.2.3.4", "64:ff9b::102:304"]
)
def test_address_is_public(address):
    assert is_public(address)


async def test_request_names_the_product_and_its_operator(site, server):
    server.scripted = [Reply({"a": 1})]
    assert await site.look_up("/thing", dict, q="a&b +c") == {"a": 1}
    (request,) = server.requests
    assert request.query == {"q": "a&b +c", "api_key": SECRET}
    assert request.headers["User-Agent"].startswith("Shelflist/")
    assert request.headers["User-Agent"].endswith(" (keeper@example.org)")


def test_contact_cannot_break_its_header():
    assert user_agent("zoë@example.org\r\nX: (1)").endswith(
        "(zo%C3%AB@example.org%0D%0AX: %281%29)"
    )


def test_key_goes_in_the_query_and_token_in_a_header():
    assert credentials("abc123") == ({"api_key": "abc123"}, {})
    assert credentials("a.b.c") == ({}, {"Authorization": "Bearer a.b.c"})


async def test_redirects_are_followed_and_each_takes_a_turn(site, server, pace):
    server.scripted = [redirect("/a/moved", 301), redirect("again", 307), Reply({"a": 1})]
    assert await site.look_up("/thing", dict) == {"a": 1}
    assert server.paths() == ["/thing", "/a/moved", "/a/again"]
    assert pace.turns == 3


async def test_request_that_missed_its_turn_takes_another(site, server, pace):
    pace.punctual = False
    await site.look_up("/thing", dict)
    assert (pace.turns, len(server.requests)) == (2, 1)


async def test_busy_provider_is_retried_and_obeyed(site, server, pace):
    server.scripted = [Reply(status=429, headers={"Retry-After": "7"}), html(503), Reply({"a": 1})]
    assert await site.look_up("/thing", dict) == {"a": 1}
    assert pace.holds == [7]


@pytest.mark.parametrize(
    ("reply", "error"),
    [
        (html(500), AwayError),
        (Reply(status=429), AwayError),
        (html(403), AwayError),
        (html(200), AwayError),
        (Reply(b""), AwayError),
        (Reply([1, 2]), AwayError),
        (Reply(b'{"a": "\xff"}'), AwayError),
        (Reply(b'{"a":' * 100_000), AwayError),
        (Reply(b"not gzip", headers={"Content-Encoding": "gzip"}), AwayError),
        (Reply(b"{}", headers={"Content-Length": "many"}), AwayError),
        (Reply(status=302), AwayError),
        (redirect("/thing"), AwayError),
        (Reply({"status_message": SECRET}, 401), KeyRefusedError),
        (Reply(status=422), UnusableError),
        (redirect("file:///no/such/file"), UnusableError),
        (redirect("http://127.0.0.1:port/"), UnusableError),
    ],
)
async def test_failure_is_never_an_empty_answer_and_never_shows_the_key(
    site, server, caplog, reply, error
):
    caplog.set_level(logging.DEBUG)
    server.override = lambda request: reply
    with pytest.raises(error) as raised:
        await site.look_up("/thing", dict)
    assert SECRET not in "".join(traceback.format_exception(raised.value)) + caplog.text + repr(
        site
    )


async def test_missing_record_is_none_but_a_missing_search_is_a_fault(site):
    assert await site.look_up("/thing", dict) is None
    with pytest.raises(AwayError, match="URL setting"):
        await site.ask("/search", dict)


async def test_page_from_a_proxy_does_not_mean_that_a_record_is_missing(server, wire, pace):
    site = Site(wire=wire, pace=pace, base_url=server.url, missing_is_json=True)
    with pytest.raises(AwayError):
        await site.look_up("/thing", dict)


async def test_stopped_provider_is_away(site, server):
    server.close()
    with pytest.raises(AwayError, match="cannot be reached"):
        await site.look_up("/thing", dict)


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost", "[::ffff:127.0.0.1]", "2130706433"])
async def test_reply_cannot_lead_to_another_private_host(site, server, neighbour, host):
    address = neighbour.url.replace("127.0.0.1", host) + "/secret"
    server.override = lambda request: redirect(address)
    for attempt in (site.download(address), site.download(server.url), site.look_up("/a", dict)):
        with pytest.raises(UnusableError, match="private host"):
            await attempt
    assert neighbour.requests == []


@pytest.mark.parametrize(
    "reply",
    [
        Reply(b"x" * 5000),
        Reply(gzip.compress(b"x" * 500_000), headers={"Content-Encoding": "gzip"}),
    ],
)
async def test_download_is_bounded_in_size(server, pace, reply):
    server.scripted = [reply]
    wire = Wire("", max_bytes=1000)
    with pytest.raises(UnusableError, match="larger than 1,000 bytes"):
        await Site(wire=wire, pace=pace, base_url=server.url).download(server.url)
    await wire.aclose()


async def test_trickling_reply_is_bounded_in_time(server, pace):
    server.scripted = [Reply(b"x" * 5000, trickle=True)]
    wire = Wire("", max_seconds=0.2)
    with pytest.raises(AwayError, match="too long"):
        await Site(wire=wire, pace=pace, base_url=server.url).download(server.url)
    await wire.aclose()


async def test_compressed_reply_is_read(site, server):
    server.scripted = [Reply(gzip.compress(b'{"a": 1}'), headers={"Content-Encoding": "gzip"})]
    assert await site.look_up("/thing", dict) == {"a": 1}


@pytest.mark.parametrize(
    ("headers", "seconds"),
    [
        ({}, None),
        ({"retry-after": "12"}, 12),
        ({"retry-after": "soon"}, None),
        ({"retry-after": "-3"}, None),
        ({"retry-after": "nan"}, None),
        ({"retry-after": "1e99"}, 6 * 3600),
        ({"retry-after": "Wed, 01 Jan 2025 00:00:30 GMT"}, 30),
        (
            {
                "retry-after": "Fri, 01 Jan 2021 00:00:09 GMT",
                "date": "Fri, 01 Jan 2021 00:00:00 GMT",
            },
            9,
        ),
    ],
)
def test_retry_after(headers, seconds):
    assert retry_after(headers, datetime(2025, 1, 1, tzinfo=UTC)) == seconds
