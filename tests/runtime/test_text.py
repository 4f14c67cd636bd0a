import os

import msgspec
from hypothesis import given
from hypothesis import strategies as st

from shelflist_events.ordering import sort_key
from shelflist_events.text import clean_name, clean_prose, decode_path, encode_path

PIECES = st.sampled_from([b"\\", b"x", b"e9", b"5c", b"\xe9", b"\xc3", b"\xa9", b"/", b"\n", b"a"])


@given(st.lists(PIECES, max_size=12).map(b"".join))
def test_any_path_survives_json(raw):
    encoded = msgspec.json.decode(msgspec.json.encode(encode_path(os.fsdecode(raw))))
    assert os.fsencode(decode_path(encoded)) == raw


@given(st.text(st.characters(exclude_categories=())))
def test_cleaned_text_can_be_stored(text):
    assert b"\0" not in clean_prose(text).encode()
    assert len(clean_name(text).splitlines()) <= 1


def test_titles_sort_naturally_without_articles_or_accents():
    titles = [
        "2 Tides",
        "10 Tides",
        "Ångström",
        "The Anvil",
        "Éclair 9",
        "eclair 010",
        "A Zebra",
        "霧",
    ]
    assert sorted(set(titles), key=lambda title: sort_key(title).encode()) == titles
