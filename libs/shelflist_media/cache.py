"""A node's artifacts: derived files, named by their contents."""

import hashlib
import os
import re
import tempfile
from pathlib import Path

_ARTIFACT_NAME = re.compile(r"[0-9a-f]{32}\.[a-z0-9]{1,8}")


def rendition_stem(source: str) -> str:
    """Return what comes before the dash in the names of all that is made from one source."""
    return hashlib.sha256(source.encode()).hexdigest()[:32]


class Cache:
    def __init__(self, folder: Path) -> None:
        self.artifacts = folder / "artifacts"
        self.resized = folder / "resized"
        self.scratch = folder / "tmp"
        self.folder = folder
        self.stored: list[str] = []  # Through this object, so that a result can list its artifacts.

    def make_folders(self) -> None:
        for folder in (self.artifacts, self.resized, self.scratch):
            folder.mkdir(parents=True, exist_ok=True)

    def path(self, name: str) -> Path:
        if not _ARTIFACT_NAME.fullmatch(name):
            raise ValueError(f"{name!r} is not the name of an artifact")
        return self.artifacts / name[:2] / name

    def store(self, contents: bytes, extension: str) -> str:
        """Keep the contents, whole or not at all, and return the artifact's name."""
        name = f"{hashlib.sha256(contents).hexdigest()[:32]}.{extension}"
        target = self.path(name)
        target.parent.mkdir(parents=True, exist_ok=True)
        self.scratch.mkdir(exist_ok=True)
        descriptor, draft = tempfile.mkstemp(dir=self.scratch)
        try:
            with open(descriptor, "wb") as file:
                file.write(contents)
            os.replace(draft, target)
        except OSError:
            os.unlink(draft)  # On a full disk, it would take what little is left.
            raise
        self.stored.append(name)
        return name
