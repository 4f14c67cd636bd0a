"""The naming rules' entry point: from a tree of names to what each file is."""

from collections.abc import Sequence

from shelflist_events.items import LibraryType
from shelflist_naming import books, comics, extras, movies, music, parts, shows
from shelflist_naming.layout import Layout
from shelflist_naming.model import Folder, Placement
from shelflist_naming.sidecars import is_sidecar_folder_name

# Raise this with any change to a rule, so that folders that are unchanged get read again.
VERSION = 5

_PLACE = {
    "movies": movies.place,
    "shows": shows.place,
    "music": music.place,
    "books": books.place,
    "comics": comics.place,
}


def place_files(library_type: LibraryType, root: Folder) -> list[Placement]:
    """Return one placement for each file in a library's tree, or in any of its top folders."""
    layout = Layout()
    _PLACE[library_type](layout, root)
    return layout.finish()


def serves_loose_files(
    library_type: LibraryType, folder_name: str, root_file_names: Sequence[str]
) -> bool:
    """Tell whether a top-level folder must be placed together with the root's own files."""
    if not root_file_names:
        return False
    holds_extras = extras.role_of_folder(folder_name) and not extras.may_group_titles(folder_name)
    return is_sidecar_folder_name(folder_name) or bool(library_type == "movies" and holds_extras)


def needs_its_neighbours(folder_name: str) -> bool:
    """Tell whether a folder holds only a part of a title, or what accompanies one."""
    is_part = parts.is_disc_structure(folder_name) or parts.disc_of_folder(folder_name) is not None
    return (
        is_part or is_sidecar_folder_name(folder_name) or bool(extras.role_of_folder(folder_name))
    )
