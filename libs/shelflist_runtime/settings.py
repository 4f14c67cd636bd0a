"""Every setting, with its default."""

from pathlib import Path
from typing import Annotated, Literal, get_args

import msgspec
from msgspec import Meta

from shelflist_events.items import LibraryType
from shelflist_events.libraries import LibraryOptions
from shelflist_runtime.provider_settings import ProviderSettings

NodeName = Annotated[str, Meta(pattern=r"^[A-Za-z0-9_-]{1,63}$")]
WebAddress = Annotated[str, Meta(pattern=r"^https?://[^\s/?#@]+(/[^\s?#]*)?$")]
LendableJob = Literal["segments", "subtitles", "crop"]
Seconds = Annotated[float, Meta(gt=0)]


class LibrarySettings(LibraryOptions, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """One `[[libraries]]` table."""

    type: LibraryType
    paths: tuple[str, ...]
    name: str | None = None  # By default, each root folder's name.


class Settings(ProviderSettings, frozen=True, kw_only=True, forbid_unknown_fields=True):
    data: Path = msgspec.field(default_factory=Path)
    node: NodeName = "main"
    listen: str = "127.0.0.1:8484"
    log_level: Literal["debug", "info", "warning", "error"] = "info"

    nats_url: str | None = None
    database_url: str | None = None
    stream_replicas: Annotated[int, Meta(ge=1, le=5)] = 1  # At least; it is never lowered.
    nats_ca_file: str | None = None  # These three are PEM files. Any of them makes TLS a must.
    nats_cert_file: str | None = None
    nats_key_file: str | None = None

    node_id: str | None = None  # By default, the one that is kept in the data directory.
    node_url: WebAddress | None = None  # How other nodes reach the gateway; by default `listen`.
    lent_to: tuple[str, ...] = ()  # Libraries to help with, and directories as `NODE:ROOT`.
    lent_jobs: tuple[LendableJob, ...] = get_args(LendableJob)

    movies: tuple[str, ...] = ()
    shows: tuple[str, ...] = ()
    music: tuple[str, ...] = ()
    books: tuple[str, ...] = ()
    comics: tuple[str, ...] = ()
    libraries: tuple[LibrarySettings, ...] = ()

    watch: bool = True  # Off, this node starts no scan of its own accord when files change.
    walk_timeout_s: Seconds = 60  # How long a volume may leave a walk without any answer.
    probe_timeout_s: Seconds = 20  # How long one file may take in the `probed` stage.

    subtitle_read_mb_s: Annotated[float, Meta(gt=0)] = 40  # The throttle on reading whole files.
    segment_chunk_episodes: Annotated[int, Meta(ge=1, le=50)] = 4
    path_mappings: dict[str, str] = {}  # A webhook sender's folder, and the same folder here.
    cors_origins: tuple[str, ...] = ()
    cache_sweep_deletes: bool = False  # Otherwise the daily sweep only reports.

    @property
    def root_paths(self) -> list[str]:
        by_type = [getattr(self, kind) for kind in get_args(LibraryType)]
        return [path for paths in by_type + [it.paths for it in self.libraries] for path in paths]

    @property
    def cache_folder(self) -> Path:
        return self.data / "cache"
