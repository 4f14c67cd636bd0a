import pytest

from shelflist_cli.demo.screen import COLD_OPENS_S, EPISODE_S, SCOPE_HEIGHT, THEME_S
from tests.demo.library import demo_roots


def test_the_demo_is_made_only_once(tmp_path_factory):
    def listing():
        roots = demo_roots(tmp_path_factory).values()
        return {path: path.stat().st_mtime_ns for root in roots for path in root.rglob("*")}

    assert listing() == listing()


async def test_the_pipeline_finds_all_that_the_demo_holds(shelflist, tmp_path_factory):
    await shelflist.start("analyzer", "segments")
    await shelflist.scan("analyzed", **demo_roots(tmp_path_factory))
    rows, status = await shelflist.export(), await shelflist.status()

    assert {it.type: (it.titles, it.waiting, it.failed) for it in status.libraries} == {
        "movies": (12, 1, {}),
        "shows": (3, 0, {}),
        "music": (4, 0, {}),
        "books": (4, 0, {}),
        "comics": (2, 0, {}),
    }
    assert [it["path"] for it in rows if it.get("error") or not it.get("item_id")] == []
    assert all(it["blurhash"] for it in rows if it["kind"] == "image")

    books = {it["title"]: it.get("series") for it in rows if it.get("role") == "book"}
    assert books["The Glass Orchard"] == books["Thaw Wardens"] == "The Winter Harvest"

    films = [it for it in rows if it.get("role") == "feature"]
    assert all(it["plot"] and len(it["people"]) == 5 for it in films)
    assert [it["crop"] for it in films if it.get("crop")] == [[480, SCOPE_HEIGHT, 0, 34]] * 6

    found = {
        (segment["episode"], segment["type"]): (segment["start_ms"], segment["end_ms"])
        for row in rows
        for segment in row.get("segments") or ()
    }
    expected = {}
    for episode, cold_open_s in enumerate(COLD_OPENS_S, 1):
        start_s = EPISODE_S if episode == 5 else 0  # It is the second in its file.
        for kind, at_s in (("INTRO", cold_open_s), ("OUTRO", EPISODE_S - THEME_S)):
            bounds = (start_s + at_s) * 1000, (start_s + at_s + THEME_S) * 1000
            expected[episode, kind] = pytest.approx(bounds, abs=1000)
    assert found == expected
