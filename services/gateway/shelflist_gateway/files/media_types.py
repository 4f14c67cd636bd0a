"""The only types that a file is ever served as. None of them is a script."""

import re

UNKNOWN = "application/octet-stream"

_EXTENSIONS = {
    "video/mp4": "mp4 m4v f4v",
    "video/x-matroska": "mkv mk3d",
    "video/webm": "webm",
    "video/quicktime": "mov qt",
    "video/x-msvideo": "avi divx xvid",
    "video/mp2t": "ts m2ts mts m2t tp trp",
    "video/mpeg": "mpg mpeg vob m2v",
    "video/ogg": "ogv ogm",
    "video/x-ms-wmv": "wmv",
    "video/x-flv": "flv",
    "audio/mpeg": "mp3 mp2",
    "audio/mp4": "m4a m4b",
    "audio/aac": "aac",
    "audio/flac": "flac",
    "audio/ogg": "ogg oga opus spx",
    "audio/wav": "wav",
    "audio/aiff": "aif aiff aifc",
    "audio/x-matroska": "mka",
    "audio/x-ms-wma": "wma",
    "image/jpeg": "jpg jpeg jpe jfif tbn",
    "image/png": "png",
    "image/gif": "gif",
    "image/webp": "webp",
    "image/avif": "avif",
    "image/svg+xml": "svg",
    "application/epub+zip": "epub kepub",
    "application/pdf": "pdf",
    "application/vnd.comicbook+zip": "cbz",
    "application/vnd.comicbook-rar": "cbr",
    "application/xhtml+xml": "xhtml xht",
    "application/oebps-package+xml": "opf",
    "application/x-dtbncx+xml": "ncx",
    "application/smil+xml": "smil",
    "application/xml": "xml",
    "text/html": "html htm",
    "text/css": "css",
    "font/otf": "otf",
    "font/ttf": "ttf",
    "font/woff": "woff",
    "font/woff2": "woff2",
}
_TYPES = {it: media_type for media_type, names in _EXTENSIONS.items() for it in names.split()}
_BROWSER_IMAGES = {
    "image/jpeg": rb"\xff\xd8\xff",
    "image/png": rb"\x89PNG",
    "image/gif": rb"GIF8",
    "image/webp": rb"RIFF....WEBP",
    "image/avif": rb"....ftypavi[fs]",
}


def type_of_name(path: str, claimed: str = "") -> str:
    """Believe a claimed type if it is a known one, and else go by the extension."""
    if claimed in _EXTENSIONS:
        return claimed
    return _TYPES.get(path.rpartition(".")[2].lower(), UNKNOWN)


def type_of_image(contents: bytes) -> str | None:
    """Return the type of an image that browsers show as it is."""
    matching = (it for it, mark in _BROWSER_IMAGES.items() if re.match(mark, contents, re.DOTALL))
    return next(matching, None)
