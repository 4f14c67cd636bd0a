"""bin/shelflist in a checkout of its own, with a uv that needs no network."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

REPOSITORY = Path(__file__).parents[2]
UV = r"""#!/bin/sh
case $1 in
venv)
    mkdir -p .venv/bin
    printf '#!/bin/sh\n' >.venv/bin/python
    chmod +x .venv/bin/python
    ;;
pip)
    [ ! -e offline ] || { echo 'no route to the index'; exit 1; }
    echo installed >>installs
    printf '#!/bin/sh\n# %s\npwd -P; printf "%%s\\n" "$@"\n' "$PWD/.venv/bin/python" \
        >.venv/bin/shelflist
    chmod +x .venv/bin/shelflist
    ;;
esac
"""


@pytest.fixture
def checkout(tmp_path, monkeypatch):
    folder = tmp_path / "a checkout"
    shutil.copytree(REPOSITORY / "bin", folder / "bin")
    for name in ("pyproject.toml", "constraints.txt"):
        shutil.copy(REPOSITORY / name, folder)
    # Whatever this machine lacks, the test installs nothing on it.
    (folder / "bin/apt-install.sh").write_text("exit 1\n")
    (tmp_path / "uv").write_text(UV)
    (tmp_path / "uv").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path), prepend=os.pathsep)
    return folder


def launch(program, *arguments, cwd="/"):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    return subprocess.Popen([program, *arguments], cwd=cwd, text=True, **pipes)


def installs(checkout):
    return len((checkout / "installs").read_text().split())


def test_sets_up_once_and_runs_from_anywhere_through_a_link(checkout, tmp_path):
    link = tmp_path / "link"
    link.symlink_to(checkout / "bin/shelflist")
    together = [launch(link, "scan", "two words") for _ in range(3)]
    outputs, errors = zip(*(process.communicate() for process in together), strict=True)
    assert set(outputs) == {"/\nscan\ntwo words\n"}
    assert "Installing Python packages" in "".join(errors)
    assert launch(link, "status").communicate() == ("/\nstatus\n", "")
    assert installs(checkout) == 1


def test_sets_up_again_when_the_pins_change_or_the_checkout_moves(checkout):
    launch(checkout / "bin/shelflist").communicate()
    (checkout / "constraints.txt").write_text("msgspec==1\n")
    launch(checkout / "bin/shelflist").communicate()
    moved = checkout.rename(checkout.with_name("moved"))
    launch(moved / "bin/shelflist").communicate()
    assert installs(moved) == 3


def test_a_failed_install_says_why_and_is_tried_again(checkout):
    (checkout / "offline").touch()
    failed = launch(checkout / "bin/shelflist")
    assert "no route to the index" in failed.communicate()[1]
    assert failed.returncode == 1
    (checkout / "offline").unlink()
    assert launch(checkout / "bin/shelflist", "up").communicate()[0] == "/\nup\n"
