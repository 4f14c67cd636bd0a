"""The system programs that Shelflist uses: where they are, and how to install them."""

import os
import re
import shutil
import subprocess
import sys
from dataclasses import dataclass
from glob import glob
from pathlib import Path

from shelflist_cli.embedded.errors import MissingProgramError


@dataclass(frozen=True)
class Package:
    name: str
    apt: str
    brew: str

    @property
    def install_command(self) -> str:
        if sys.platform == "darwin":
            return f"brew install {self.brew}"
        return f"{'sudo ' if os.geteuid() else ''}apt-get install {self.apt}"


@dataclass(frozen=True)
class Program(Package):
    executable: str
    floor: tuple[int, ...] = ()
    folders: tuple[str, ...] = ()  # Patterns for where packages put it, off the PATH.

    def find(self) -> Path | None:
        """Return the program on the PATH, or else the newest that a package installed."""
        folders = [folder for pattern in self.folders for folder in glob(pattern)]
        folders.sort(key=lambda folder: [int(n) for n in re.findall(r"\d+", folder)], reverse=True)
        found = shutil.which(self.executable, path=os.pathsep.join(os.get_exec_path() + folders))
        return Path(found).resolve() if found else None

    def require(self) -> Path:
        path = self.find()
        if path is None:
            raise MissingProgramError(self.name, self.install_command)
        return path


def version_of(program: Path) -> tuple[int, ...]:
    """Return the version a program reports, or () when it reports none."""
    reply = subprocess.run([program, "--version"], capture_output=True, cwd="/", check=False)
    match = re.search(rb"\d+(\.\d+)*", reply.stdout) if reply.returncode == 0 else None
    return tuple(map(int, match[0].split(b"."))) if match else ()


NATS_SERVER = Program(
    name="nats-server",
    apt="nats-server",
    brew="nats-server",
    executable="nats-server",
    floor=(2, 9),
    folders=("/usr/sbin", "/usr/local/sbin", "/usr/local/bin", "/opt/homebrew/bin"),
)
POSTGRESQL = Program(
    name="PostgreSQL",
    apt="postgresql",
    brew="postgresql@17",
    executable="postgres",
    floor=(15,),
    folders=(
        "/usr/lib/postgresql/*/bin",
        "/usr/pgsql-*/bin",
        "/opt/homebrew/opt/postgresql@*/bin",
        "/usr/local/opt/postgresql@*/bin",
    ),
)
