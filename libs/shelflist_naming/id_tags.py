"""Provider ids in a name: "[tmdbid-603]", "{imdb-tt0133093}", or a bare "tt0133093"."""

import re

from shelflist_naming.patterns import WORD_END

PROVIDERS_BY_RANK = ("tmdb", "tvdb", "imdb", "tvmaze", "anidb", "anilist")
_PROVIDER = rf"(?P<provider>{'|'.join(PROVIDERS_BY_RANK)})(?:[-_]?id)?"
_ID_TAG = re.compile(
    rf"[\[{{(](?:{_PROVIDER}[-=: ] ?)?"
    r"(?P<id>(?(provider)(?:tt)?|tt)[0-9]{1,10})?[\]})]",
    re.IGNORECASE,
)
_BARE_ID = re.compile(
    rf"(?:[ ._,-]+|^|(?<=[\[{{(]))(?:{_PROVIDER}[-=])?"
    rf"(?P<id>(?(provider)(?:tt)?[0-9]{{1,10}}|tt[0-9]{{7,9}})){WORD_END}",
    re.IGNORECASE,
)
_ID_HINT = re.compile("db|tt[0-9]|tvmaze|anilist")


def without_id_tags(name: str) -> tuple[str, dict[str, str]]:
    tags = list(_ID_TAG.finditer(name))
    name = _ID_TAG.sub("", name)
    if _ID_HINT.search(name.lower()):
        tags = [*_BARE_ID.finditer(name), *tags]
        name = _BARE_ID.sub("", name).lstrip(" -")
    provider_ids = {}
    for tag in tags:
        provider, number = (tag["provider"] or "imdb").lower(), (tag["id"] or "").lower()
        if number.strip("t0") and number.startswith("tt") == (provider == "imdb"):
            provider_ids[provider] = number
    return name, provider_ids
