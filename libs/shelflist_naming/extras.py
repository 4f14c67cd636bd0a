"""Trailers, samples and other videos that are not the movie or the episode itself."""

import re
from collections.abc import Callable

from shelflist_events.items import Role
from shelflist_naming import release
from shelflist_naming.art import ART_FOLDERS
from shelflist_naming.files import files_of
from shelflist_naming.layout import Layout
from shelflist_naming.model import Folder, Item, Placement
from shelflist_naming.patterns import WORD_END, WORD_START, YEAR, any_of
from shelflist_naming.sidecars import Neighbours, is_sidecar_folder
from shelflist_naming.words import after_name, squashed, word_set

# A library may also group its titles under one of these names.
_GROUPING_TOO = word_set("shorts other others clips scenes interviews specials")
_FOLDERS: dict[str, Role] = {
    **dict.fromkeys(_GROUPING_TOO, "extra"),
    **dict.fromkeys(
        word_set("""
            extras extra featurettes featurette behindthescenes deletedscenes bonus bonusdisc
            bonusfeatures bonusmaterial specialfeatures makingof bloopers outtakes backdrops
            dvdextras nc ncop nced menus suppléments contenutispeciali extramaterial dodatki бонусы
            дополнительныематериалы 特典 特典映像 映像特典 花絮
        """),
        "extra",
    ),
    **dict.fromkeys(word_set("trailers trailer teasers bandesannonces трейлеры 予告編"), "trailer"),
    **dict.fromkeys(("sample", "samples"), "sample"),
}
_SUFFIXES = any_of("trailer teaser sample featurette behindthescenes deleted(?:scenes?)? makingof")
# Capitalized, these end a title such as "Half-Short".
_LOWER_CASE_SUFFIXES = any_of("interview scene short clip other extra")
_WHOLE_NAME = re.compile(
    r"(trailer|teaser|sample|theme|deleted.?scenes?|making.?of|behind.?the.?scenes)"
    r"(?:[ ._-]?\d{1,2})?",
    re.IGNORECASE,
)
_SUFFIX = re.compile(
    rf"-((?i:{_SUFFIXES}|(?<=\)-){_LOWER_CASE_SUFFIXES})|{_LOWER_CASE_SUFFIXES})[ -]?\d?$"
)
# "Blood.Sample" may be a title, so these need a year or a release's details before them.
_LOOSE_SUFFIX = re.compile(
    r"[ ._(\[](?:(?:official|theatrical)[ ._])?(trailer|teaser|sample)(?:[ ._]?#?\d)?[)\]]?"
    r"(?:[ ._][(\[]?(?:\d{3,4}p|hd|4k)[)\]]?)?(?:-\w+)?$",
    re.IGNORECASE,
)
_AFTER_MARKER = re.compile(r"[0-9]e[0-9]+[._]$", re.IGNORECASE)
_SAMPLE_PREFIX = re.compile(r"!?(sample)[-_]\w", re.IGNORECASE)
_DATED = re.compile(rf"[ ._(\[]{YEAR}[ ._)\]]")
_ROLES: dict[str, Role] = {"trailer": "trailer", "teaser": "trailer", "sample": "sample"}
_HINT = re.compile(f"{_SUFFIXES}|{_LOWER_CASE_SUFFIXES}|theme|making")
_EXTRA_WORDS = any_of("""
    trailer teaser sample featurettes? behind.the.scenes deleted.scenes? making.of bonus extras
    bloopers outtakes interviews? gag.reel
""")
_ROLE_WORD = re.compile(rf"{WORD_START}({_EXTRA_WORDS}){WORD_END}")
_FILLER = re.compile(r"(?:[ ._,&()\[\]0-9-]|and|content|features|material|dis[ck]|dvd|season)*")


def role_of_folder(name: str) -> Role | None:
    return _FOLDERS.get(squashed(name))


def role_of_inner_folder(name: str, title: str) -> Role | None:
    """Return the role of "Film Extras" or "Bonus Content", inside the folder of a title."""
    rest = after_name(name, title)
    text = (name if rest is None else rest).lower()
    is_only_that = _FILLER.fullmatch(_ROLE_WORD.sub("", text))
    return role_of_folder(name) or (role_by_word(text) if is_only_that else None)


def role_of_seasons_folder(name: str, show: str) -> Role | None:
    """Return the role of "Season 7 Extras", but not of "Season 7 + Extras"."""
    if found := re.search(r"[0-9][ ._-]+(\D+)$", name):
        return None if may_group_titles(found[1]) else role_of_folder(found[1])
    return None if may_group_titles(name) else role_of_inner_folder(name, show)


def may_group_titles(name: str) -> bool:
    return squashed(name) in _GROUPING_TOO


def role_of_video(stem: str, *, is_episode: bool = False) -> Role | None:
    """Return the role that a video's own name gives it, if it is no main video."""
    if not _HINT.search(stem.lower()):
        return None
    found = _WHOLE_NAME.fullmatch(stem) or _SUFFIX.search(stem) or _SAMPLE_PREFIX.match(stem)
    if not found and (loose := _LOOSE_SUFFIX.search(stem)):
        before = stem[: loose.start() + 1]
        is_dated = not is_episode and _DATED.search(before)
        is_set_off = not is_episode and before.endswith((" - ", "(", "["))
        is_sure = is_dated or is_set_off or _AFTER_MARKER.search(before)
        found = loose if is_sure or release.details_start(before) else None
    return _ROLES.get(found[1].lower(), "extra") if found else None


def role_by_word(text: str) -> Role | None:
    """Return the role that any word gives, in text that is known not to be a title."""
    found = _ROLE_WORD.search(text.lower())
    return _ROLES.get(found[1], "extra") if found else None


def place_folder(
    layout: Layout, folder: Folder, prefix: str, role: Role, item_of: Callable[[str], Item | None]
) -> None:
    """Place an extras folder, to any depth. Its art and NFOs do not describe the item."""
    neighbours = Neighbours(layout, item_of(""))
    files = files_of(folder, prefix)
    for file in files:
        if file.kind == "video":
            own_role = role_of_video(file.stem) if role == "extra" else None
            neighbours.add_extra(file, "extras folder", own_role or role, item_of(file.stem))
    for file in files:
        if file.kind in ("image", "metadata"):
            item = item_of(file.stem) if file.kind == "image" else None
            layout.place(Placement(path=file.path, kind=file.kind, rule="extras folder", item=item))
        elif file.kind != "video":
            neighbours.place(file)
    for child in folder.folders:
        path = f"{prefix}{child.name}/"
        if is_sidecar_folder(child, "video", "metadata") and child.name.lower() not in ART_FOLDERS:
            neighbours.place_folder(child, path)
        else:
            place_folder(layout, child, path, role_of_folder(child.name) or role, item_of)
