"""An image's BlurHash: the few bytes from which a player paints a placeholder."""

from pathlib import Path

import blurhash

from shelflist_events.artwork import ImageHash
from shelflist_events.work import FileSpec
from shelflist_media.cache import Cache
from shelflist_media.images import flatten, open_picture

# Encoding costs by the pixel. Below this, the hash drifts visibly from the full picture's.
_SAMPLED_SIDE = 64
# Transparent logos are as often white as black, and either shows against grey.
_BACKGROUND = "gray"


def handle_file(location: str, _spec: FileSpec, _cache: Cache) -> ImageHash:
    return hash_image(Path(location))


def handle_artifact(name: str, _spec: FileSpec, cache: Cache) -> ImageHash:
    return hash_image(cache.path(name))


def hash_image(path: Path) -> ImageHash:
    picture = open_picture(path, _SAMPLED_SIDE)
    components = (3, 4) if picture.height > picture.width else (4, 3)
    code = blurhash.encode(flatten(picture.image, _BACKGROUND), *components)
    return ImageHash(code, picture.width, picture.height)
