from uuid import uuid4

import pytest
from hypothesis import given
from hypothesis import strategies as st

from shelflist_gateway.files.ranges import wanted_span
from shelflist_gateway.files.urls import PERIOD_S, FileUrls, cached_width, read_grant
from shelflist_gateway.signing import Signer

SIGNER, TOKEN, FILE = Signer(b"secret"), uuid4(), uuid4()


def signed_at(now):
    return FileUrls(SIGNER, TOKEN, now).image(FILE).split("/")[2]


@given(st.floats(0, 4e9))
def test_an_address_lasts_at_least_six_hours_and_at_most_twelve(now):
    grant = read_grant(SIGNER, signed_at(now), FILE)
    assert grant.token_id == TOKEN
    assert 6 * 3600 <= grant.expires - now <= 12 * 3600


def test_an_address_stays_the_same_for_a_period():
    assert signed_at(PERIOD_S) == signed_at(2 * PERIOD_S - 1) != signed_at(2 * PERIOD_S)


@given(st.integers(0, 60), st.characters())
def test_a_changed_address_grants_nothing(position, character):
    signed = signed_at(0)
    changed = signed[:position] + character + signed[position + 1 :]
    assert (read_grant(SIGNER, changed, FILE) is None) == (changed != signed)


def test_an_address_is_for_one_file_and_one_instance():
    assert read_grant(SIGNER, signed_at(0), uuid4()) is None
    assert read_grant(Signer(b"another"), signed_at(0), FILE) is None


def test_a_media_address_shows_the_name_but_no_folder():
    url = FileUrls(SIGNER, TOKEN, 0, "http://nas:8484").media(FILE, "Private/Why? #1.mkv")
    assert url.startswith("http://nas:8484/files/")
    assert url.endswith(f"/{FILE.hex}/media/Why%3F%20%231.mkv")


@pytest.mark.parametrize(
    ("wanted", "width"), [(1, 160), (320, 320), (321, 640), (None, 1920), (9999, 1920)]
)
def test_a_width_rounds_up(wanted, width):
    assert cached_width(wanted) == width


@pytest.mark.parametrize(
    ("header", "span"),
    [
        ("bytes=0-0", range(1)),
        ("Bytes=10-", range(10, 100)),
        ("bytes=90-500", range(90, 100)),
        ("bytes=-10", range(90, 100)),
        ("bytes=-500", range(100)),
        ("bytes=100-", range(0)),
        ("bytes=-0", range(0)),
        ("bytes=5-4", None),
        ("bytes=-", None),
        ("bytes=0-1,5-6", None),
        ("pages=1-2", None),
        ("", None),
    ],
)
def test_a_range_header_names_a_span(header, span):
    assert wanted_span(header, 100) == span
