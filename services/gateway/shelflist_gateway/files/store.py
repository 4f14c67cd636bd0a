"""Opening what an address stands for, without ever blocking the event loop."""

import os
from http import HTTPStatus
from uuid import UUID

from shelflist_bus.faults import PassingFaultError
from shelflist_catalog.servables import Artifact, StoredFile
from shelflist_events.items import FileKind
from shelflist_events.text import decode_path
from shelflist_gateway.files.body import Body
from shelflist_gateway.files.links import open_media
from shelflist_gateway.files.media_types import type_of_name
from shelflist_gateway.files.refusals import RefusalError, not_found, unavailable
from shelflist_gateway.files.renditions import Commission, Recipe, open_rendition, rendition_name
from shelflist_gateway.files.volumes import Volume
from shelflist_media.sandbox import Sandbox
from shelflist_media.sandbox_protocol import Call, Reply
from shelflist_runtime.artifacts import fetch_artifact
from shelflist_runtime.context import Context

_RENDER = "shelflist_gateway.files.rendering:render"
_PARSERS_PER_VOLUME = 2


class Store:
    def __init__(self, context: Context) -> None:
        self._context = context
        self._volumes: dict[UUID | None, Volume] = {}

    async def original(self, file: StoredFile) -> tuple[Volume, Body]:
        volume = self._volume(file.directory_id)
        return volume, await volume.call(_open_original, decode_path(file.location), file.kind)

    async def rendition(self, source: StoredFile | Artifact, recipe: Recipe) -> tuple[Volume, Body]:
        """One that is cached does not touch the source, whose disk may be asleep."""
        revision = (
            f"{source.location}:{source.revision}"
            if isinstance(source, StoredFile)
            else source.name
        )
        name, cache = rendition_name(revision, recipe), self._volume(None)
        opening = (self._context.cache, name, recipe.keep_s)
        if not (body := await cache.call(open_rendition, *opening)):
            _check(await self._render(source, recipe, name))
            body = await cache.call(open_rendition, *opening)
        if not body:
            raise unavailable("The cache was cleared meanwhile. Try again.")
        return cache, body

    async def _render(self, source: StoredFile | Artifact, recipe: Recipe, name: str) -> Reply:
        if isinstance(source, StoredFile):
            volume = self._volume(source.directory_id)
            call = Call(decode_path(source.location), Commission(recipe, name, source.kind))
            await volume.call(os.stat, call.location)  # Do not queue for parsers on a hung mount.
        else:
            volume = self._volume(None)
            call = Call("", Commission(recipe, name, "other", await self._contents(source)))
        (reply,) = await volume.sandbox.run(_RENDER, [call], volume.patience_s)
        return reply

    async def _contents(self, artifact: Artifact) -> bytes:
        try:
            return await fetch_artifact(self._context, artifact.node, artifact.name)
        except PassingFaultError as fault:
            raise unavailable(f"Try again later: {fault}.") from None

    def _volume(self, directory_id: UUID | None) -> Volume:
        """None stands for the cache."""
        if directory_id not in self._volumes:
            settings = self._context.settings
            sandbox = Sandbox(settings.cache_folder, background=False, size=_PARSERS_PER_VOLUME)
            self._volumes[directory_id] = Volume(sandbox, settings.probe_timeout_s)
        return self._volumes[directory_id]


def _open_original(location: str, kind: FileKind) -> Body:
    file = open_media(location, kind)
    status = os.fstat(file.fileno())
    etag = f'"{status.st_size:x}-{status.st_mtime_ns:x}"'
    return Body(file, range(status.st_size), type_of_name(location), etag)


def _check(reply: Reply) -> None:
    match reply.verdict:
        case "missing":
            raise not_found()
        case "bad":
            raise RefusalError(HTTPStatus.UNPROCESSABLE_ENTITY, reply.reason)
        case "denied" | "fault":
            raise unavailable(reply.reason)
