"""Bytes to text, for the sidecars and subtitles that people save in any encoding."""

from charset_normalizer import from_bytes


def decode_text(contents: bytes, language: str | None = None) -> str:
    return str(
        from_bytes(contents, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=99).best() or ""
    )
