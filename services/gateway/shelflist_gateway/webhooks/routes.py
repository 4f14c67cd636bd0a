"""One address for every sender: the body says which it is."""

from collections.abc import Mapping, Sequence
from contextlib import suppress

from litestar import route
from litestar.status_codes import HTTP_202_ACCEPTED
from litestar.types import ControllerRouterHandler

from shelflist_actions.scans import plan_scans
from shelflist_catalog.libraries import Library, read_libraries
from shelflist_events.walks import ScanStarted
from shelflist_gateway.access import ADMINS, AnyRequest
from shelflist_gateway.webhooks.bursts import Bursts
from shelflist_gateway.webhooks.paths import local_folder
from shelflist_gateway.webhooks.payloads import MAX_PAYLOAD_BYTES, folders_to_rescan
from shelflist_runtime.context import Context
from shelflist_runtime.errors import UsageError


def routes(context: Context) -> list[ControllerRouterHandler]:
    bursts = Bursts(context)

    @route(
        ["/webhooks", *(f"/webhooks/{sender}" for sender in ("sonarr", "radarr", "lidarr"))],
        http_method=["POST", "PUT"],
        status_code=HTTP_202_ACCEPTED,
        opt=ADMINS,
        request_max_body_size=MAX_PAYLOAD_BYTES,
    )
    async def rescan(request: AnyRequest) -> dict[str, list[str]]:
        if not (folders := folders_to_rescan(await request.body())):
            return {"folders": []}
        libraries = await read_libraries(context.catalog)
        scans = _scans(libraries, folders, context.settings.path_mappings)
        bursts.add(scans)
        return {"folders": [scan.folder for scan in scans]}

    return [rescan]


def _scans(
    libraries: Sequence[Library], folders: Sequence[str], mappings: Mapping[str, str]
) -> list[ScanStarted]:
    """A title may have come from a folder elsewhere, so only refuse if none is in a library."""
    scans: list[ScanStarted] = []
    for folder in folders:
        with suppress(UsageError):
            scans += plan_scans(libraries, folder=str(local_folder(folder, mappings)))
    if not scans:
        raise UsageError(
            f"The folder {str(local_folder(folders[0], mappings))[:200]!r} is outside every "
            "library. Nothing was scanned. If the sender sees a library under another path, "
            "add that to path_mappings."
        )
    return scans
