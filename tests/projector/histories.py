"""Seeded histories of a real volume, as logs."""

import random
import shutil
from uuid import UUID

from shelflist_actions.edits import edit_item
from shelflist_actions.refreshes import refresh_item
from tests.support.instance import lay_out

TITLES = ["Gale", "Harbour (1999)", "HARBOUR (1999)", "Reed (2004) [tmdbid-5]", "Drama/Tin (2010)"]
ACTORS = ["Ina Rook", "INA ROOK", "Teo Marsk"]


def random_nfo(dice, root):
    ids = ["", "<tmdbid>1</tmdbid>", "<tmdbid>2</tmdbid>"]
    names = dice.sample(ACTORS, 2)
    cast = "".join(f"<actor><name>{name}</name>{dice.choice(ids)}</actor>" for name in names)
    return f"<{root}><title>Title {dice.randrange(3)}</title>{cast}</{root}>"


def random_files(dice, kind, media):
    title = dice.choice(TITLES)
    if kind == "movies":
        stem, root, extension = f"{title}/film{dice.randrange(2)}", "movie", "mkv"
    elif kind == "shows":
        first = dice.randrange(1, 4)
        marker = f"E0{first}" + dice.choice(["", f"-E0{first + 1}"])
        stem, root, extension = f"{title}/Season 1/S01{marker}", "episodedetails", "mkv"
    else:
        stem, root, extension = (
            f"{dice.choice(ACTORS)}/{title}/0{dice.randrange(3)} - A",
            "album",
            "mp3",
        )
    files = {
        f"{stem}.{extension}": dice.choice(media[extension]),
        f"{stem}.nfo": random_nfo(dice, root),
    }
    return dict(dice.sample(sorted(files.items()), dice.randint(1, 2)))


def disturb(dice, kind, root, media):
    files = sorted(path for path in root.rglob("*") if path.is_file())
    action = dice.choice(["add", "add", "add", "delete", "rename", "drop"]) if files else "add"
    target = root / dice.choice(TITLES[:4])
    top = dice.choice(sorted(root.iterdir())) if files else None
    if action == "add":
        lay_out(root, random_files(dice, kind, media))
    elif action == "delete":
        dice.choice(files).unlink()
    elif action == "drop":
        shutil.rmtree(top)
    elif not target.exists():
        top.rename(target)


async def live_through(shelflist, folder, seed, media, rounds=6):
    dice = random.Random(seed)
    roots = {kind: lay_out(folder / kind, []) for kind in ("movies", "shows", "music")}
    await shelflist.start("analyzer")
    for _ in range(rounds):
        for kind, root in roots.items():
            for _ in range(4):
                disturb(dice, kind, root, media)
        await shelflist.scan("probed", accept_removals=True, **roots)
        items = [UUID(row["item_id"]) for row in await shelflist.export() if "item_id" in row]
        cast = [{"name": dice.choice(ACTORS), "part": "director"}]
        edit = dice.choice([{"plot": "Mine."}, {"year": None}, {"credits": cast}])
        await edit_item(shelflist.context, dice.choice(items), edit)
        await refresh_item(shelflist.context, dice.choice(items))
    await shelflist.scan("probed", accept_removals=True)
    await shelflist.stop("analyzer", "scanner")
