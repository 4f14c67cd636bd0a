"""A folder's files, each with the kind that its extension gives it."""

from collections.abc import Iterator

import msgspec

from shelflist_events.items import FileKind
from shelflist_naming.model import Folder
from shelflist_naming.words import composed

_EXTENSIONS: dict[FileKind, str] = {
    "video": """3g2 3gp asf avi divx dvr-ms evo f4v flv img iso m2t m2ts m2v m4v mk3d mkv mov mp4
        mpeg mpg mts mxf ogm ogv qt rm rmvb tp trp ts vob webm wmv wtv xvid""",
    "audio": """aa aac aax aaxc ac3 aif aifc aiff alac ape au caf dff dsf dts eac3 flac m4a m4b m4p
        mka mp2 mp3 mpc ofr ofs oga ogg opus shn spx tak thd tta w64 wav wma wv""",
    "subtitle": "ass dfxp idx lrc mks sami sbv smi srt ssa sub sup ttml usf vtt",
    "image": "avif bmp gif heic jpeg jpg jxl png tbn tif tiff webp",
    "metadata": "nfo opf",
    "trickplay": "bif",
    "document": "azw azw3 azw4 cb7 cba cbr cbt cbz djvu epub fb2 kepub kfx lit mobi pdb pdf prc",
}
_KINDS = {
    extension: kind for kind, extensions in _EXTENSIONS.items() for extension in extensions.split()
}
_WRAPPERS = {"zip": ".fb2", "epub": ".kepub"}


class File(msgspec.Struct, frozen=True, gc=False):
    path: str  # Relative to the root, as on disk.
    stem: str  # Composed, and without the extension.
    extension: str  # In lower case.
    kind: FileKind


def files_of(folder: Folder, prefix: str) -> list[File]:
    """Return a folder's own files. `prefix` is its path with a closing slash, or empty."""
    return [_file(name, prefix) for name in folder.files]


def _file(name: str, prefix: str) -> File:
    stem, _, extension = name.rpartition(".")
    extension = extension.lower() if stem else ""
    if extension in _WRAPPERS and stem.lower().endswith(_WRAPPERS[extension]):
        stem, _, extension = stem.rpartition(".")
        extension = extension.lower()
    return File(prefix + name, composed(stem or name), extension, _KINDS.get(extension, "other"))


def files_below(folder: Folder, prefix: str) -> Iterator[File]:
    """Yield the files of a folder and of every folder in it."""
    yield from files_of(folder, prefix)
    for child in folder.folders:
        yield from files_below(child, f"{prefix}{child.name}/")


def holds(folder: Folder, kind: FileKind) -> bool:
    """Tell whether there is a file of some kind in a folder, at any depth."""
    return holds_itself(folder, kind) or any(holds(child, kind) for child in folder.folders)


def holds_itself(folder: Folder, kind: FileKind) -> bool:
    return any(_file(name, "").kind == kind for name in folder.files)


def has_file(folder: Folder, lower_case_name: str) -> bool:
    return lower_case_name in map(str.lower, folder.files)
