import random

import pytest

from shelflist_events.answers import Entry, Sheet, answer_for
from shelflist_events.base import Outcome
from shelflist_events.enrichment import Match, TmdbMatched
from shelflist_events.items import Credit, Description
from tests.enricher.driving import Enriched
from tests.support.instance import lay_out


def film(number):
    return f"Film {number} (2019) [tmdbid-{number}]/Film.mkv"


def cast_nfo(*actors):
    """Return the files of a film that only its NFO describes."""
    listed = "".join(f"<actor><name>{name}</name>{ids}</actor>" for name, ids in actors)
    return {"Home (2001)/Home.mkv": b"", "Home (2001)/movie.nfo": f"<movie>{listed}</movie>"}


async def test_provider_id_decides_who_is_who(enriched, outside, tmp_path):
    outside.tmdb.add_movie(1, "Film 1", 2019, cast=[(5, "Sam Reed", "A"), (7, "Zoe Marlow", "B")])
    outside.tmdb.add_movie(2, "Film 2", 2019, cast=[(6, "Sam Reed", "C"), (7, "Zoë Marlow", "D")])
    await enriched.scan(movies=lay_out(tmp_path, [film(1), film(2)]))
    one, other = (
        (await enriched.item("Film 1"))["people"],
        (await enriched.item("Film 2"))["people"],
    )
    assert (one[0] != other[0], one[1] == other[1]) == (True, True)
    people = await enriched.query("SELECT library_id FROM items WHERE type = 'person' AND live")
    assert people == [{"library_id": None}] * 3
    await enriched.survives_rebuild()


@pytest.mark.parametrize(
    ("actors", "is_adopted"),
    [
        ([("SAM REED", "")], True),
        ([("Samuel Reed", "<tmdbid>5</tmdbid>")], True),
        ([("Sam Reed", "<tmdbid>6</tmdbid>")], False),
        ([("Sam Reed", f"<imdbid>nm900000{digit}</imdbid>") for digit in "12"], False),
    ],
)
async def test_person_who_comes_later_adopts_the_cast(
    enriched, outside, tmp_path, actors, is_adopted
):
    outside.tmdb.add_movie(1, "Film 1", 2019, cast=[(5, "Sam Reed", "A")])
    await enriched.scan(movies=lay_out(tmp_path, [film(1)]))
    await enriched.scan(movies=lay_out(tmp_path, cast_nfo(*actors)))
    (credited,) = (await enriched.item("Film 1"))["people"]
    assert (credited in (await enriched.item("Home"))["people"]) == is_adopted
    assert [*await enriched.pictures(credited)] == ["poster"]
    await enriched.survives_rebuild()


async def test_namesake_in_a_later_film_undoes_an_adoption_by_name(enriched, outside, tmp_path):
    outside.tmdb.add_movie(1, "Film 1", 2019, cast=[(5, "Sam Reed", "A")])
    outside.tmdb.add_movie(2, "Film 2", 2019, cast=[(6, "Sam Reed", "B")])

    async def sam_reeds():
        return len(await enriched.query("SELECT FROM items WHERE live AND title = 'Sam Reed'"))

    await enriched.scan(movies=lay_out(tmp_path, cast_nfo(("Sam Reed", "")) | {film(1): b""}))
    assert await sam_reeds() == 1
    await enriched.scan(movies=lay_out(tmp_path, [film(2)]))
    assert await sam_reeds() == 3
    await enriched.survives_rebuild()


async def test_cast_member_is_looked_up_only_when_refreshed(enriched, outside, tmp_path):
    outside.tmdb.add_movie(1, "Film 1", 2019, cast=[(5, "Sam Reed", "A")])
    outside.tmdb.add_person(5, "Sam Reed", "Born at sea.")
    await enriched.scan(movies=lay_out(tmp_path, [film(1)]))
    await enriched.refresh()
    assert outside.tmdb.paths("/3/person") == []
    await enriched.refresh("Sam Reed")
    assert (await enriched.item("Sam Reed"))["plot"] == "Born at sea."


@pytest.mark.parametrize("seed", range(2))
async def test_catalog_is_the_same_however_the_two_streams_interleave(shelflist, tmp_path, seed):
    """A rebuild reads only each record's last answer, and all answers before any fact."""
    chance, bus = random.Random(seed), shelflist.context.bus
    await shelflist.scan(movies=lay_out(tmp_path, [film(number) for number in (1, 2, 3)]))
    (library,) = await shelflist.libraries()
    items = [await Enriched(shelflist).id_of(f"Film {number}") for number in (1, 2, 3)]
    for step in range(30):
        record = f"tmdb.movie.{chance.randint(1, 3)}"
        if step in (10, 20):
            await shelflist.scan(movies=lay_out(tmp_path, cast_nfo((chance.choice("AB"), ""))))
        elif chance.random() < 0.5:
            ids = chance.sample("1234", 2)
            cast = tuple(Credit(chance.choice("ABC"), "actor", None, {"tmdb": id_}) for id_ in ids)
            entry = Entry(description=Description(plot=f"Plot {step}", credits=cast))
            await bus.keep_answer(
                answer_for(record, Sheet(entry=chance.choice([entry] * 4 + [None])))
            )
        else:
            match = Match(reason="", records=chance.choice([[record]] * 4 + [[]]))
            outcome = Outcome(chance.choice(items), "", match)
            await shelflist.context.record(TmdbMatched(library_id=library.id, outcomes=[outcome]))
    await shelflist.scan()
    shown = "SELECT * FROM items WHERE live ORDER BY id"
    before = await shelflist.query(shown)
    assert any("plot" in row["description"] for row in before)
    await shelflist.rebuild()
    assert await shelflist.query(shown) == before
