"""Bytes to text, for the sidecars and subtitles that people save in any encoding."""

import re
from contextlib import suppress

_UNICODE = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
_WESTERN = ("cp1252",)
_LANGUAGES_BY_ENCODING = {
    "cp1252": "af ca da de en es et eu fi fr ga gl id is it ms nb nl nn no pt sq sv",
    "cp1250": "bs cs hr hu pl ro sk sl sq sr",
    "iso8859-2": "bs cs hr hu pl ro sk sl",
    "cp1251": "be bg mk ru sr uk",
    "koi8-r": "ru",
    "cp1253": "el",
    "iso8859-7": "el",
    "cp1254": "tr",
    "cp1255": "he",
    "cp1256": "ar fa ur",
    "cp1257": "et lt lv",
    "cp874": "th",
    "cp932": "ja",
    "euc-jp": "ja",
    "gb18030": "zh yue",
    "big5": "zh yue",
    "cp949": "ko",
}
# Statistics need something to go on: a word in another script, or many accented letters.
_TELLING = re.compile(rb"[\x80-\xff]{4}|\A(?:[\x00-\x7f]*+[\x80-\xff]){24}")
_DECLARED = re.compile(rb"""\s*<\?xml[^>]*encoding=["'](?!utf)""", re.IGNORECASE)


def decode_text(contents: bytes, language: str | None = None) -> str:
    """Return the text without its byte order mark. `language` is a tag such as "pt-BR"."""
    with suppress(UnicodeDecodeError):
        if b"\0" not in contents:
            return contents.decode("utf-8-sig")
    from chardet import detect  # Its models cost 0.1 s and 35 MB, which UTF-8 is spared.

    found = detect(
        contents, include_encodings=_candidates(contents, language), prefer_superset=True
    )
    return contents.decode(found["encoding"] or "utf-8", "replace")


def _candidates(contents: bytes, language: str | None) -> tuple[str, ...] | None:
    """Return the encodings worth considering, or None for all."""
    if _DECLARED.match(contents):
        return None
    code = (language or "").partition("-")[0].lower()
    usual = tuple(name for name, codes in _LANGUAGES_BY_ENCODING.items() if code in codes.split())
    return _UNICODE + (
        usual or (tuple(_LANGUAGES_BY_ENCODING) if _TELLING.search(contents) else _WESTERN)
    )
