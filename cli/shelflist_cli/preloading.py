"""Importing what every service needs, once, so that forks share it."""

import gc
import sys
from importlib import import_module

_COMMON = ("shelflist_cli.hosting", "shelflist_events.registry")


def preload() -> None:
    # structlog and httpx load rich just because it is installed, at 6 MB. No service draws with it.
    sys.modules.setdefault("rich", None)  # type: ignore[arg-type]
    for module in _COMMON:
        import_module(module)
    gc.freeze()  # Or the collector would write to their pages, and so unshare them.
