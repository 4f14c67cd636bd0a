"""Which directory entries a walk leaves out, and why."""

import re

# Eight levels down to a title, and three more for a disc's or a trickplay's own folders.
MAX_FOLDER_DEPTH = 11

_TRASH = "trash folder"
_SERVICE = "service folder of a NAS or an operating system"
_LITTER = "file manager's own file"
_FOLDERS = {
    **dict.fromkeys(
        ("#recycle", "@recycle", "$recycle.bin", "recycler", "network trash folder", "@trashbox"),
        _TRASH,
    ),
    **dict.fromkeys(
        ("#snapshot", "@recently-snapshot", "~snapshot", "@sharesnap"), "snapshot folder"
    ),
    **dict.fromkeys(
        (
            "@eadir", "@tmp", "@__thumb", "@transcode", "@synoresource", "lost+found",
            "system volume information", "temporary items", "__macosx", "plex versions",
        ),
        _SERVICE,
    ),
}  # fmt: skip
_FILES = dict.fromkeys(
    ("thumbs.db", "ehthumbs.db", "ehthumbs_vista.db", "desktop.ini", "icon\r"), _LITTER
)
# An ellipsis, or one of the few titles that begin with one dot: ".hack//Sign", ".38 Special".
_DOTTED_TITLE = re.compile(
    r"\.{3,} ?[^\W_]|\.{2} ?[^\W_]+ |\.hack(?![a-z])|\.\d{1,3}:? [^\W\d_(]|\.\d{1,3} \(\d{4}\)",
    re.IGNORECASE,
)
# What rsync and its kin call a file that they are still writing: ".NAME.mkv.Ab12Cd".
_PARTIAL_COPY = re.compile(r"\.\w{3,4}\.\w{6}$")


def skip_reason(name: str, is_folder: bool, depth: int) -> str | None:
    """Return why an entry is left out, or None. An entry of the library's root has depth 1."""
    if name[0] == "." and (
        not _DOTTED_TITLE.match(name) or (not is_folder and _PARTIAL_COPY.search(name))
    ):
        return "hidden name"
    if not is_folder:
        return _FILES.get(name.lower())
    if depth > MAX_FOLDER_DEPTH:
        return f"more than {MAX_FOLDER_DEPTH} folders deep"
    return _FOLDERS.get(name.lower())
