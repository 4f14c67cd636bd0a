"""The command line as people use it, with its own private servers."""

import json
import os
import pty
import shutil
import subprocess
import sys

import pytest

from shelflist_cli.embedded.instance import use_instance
from tests.embedded.probes import query
from tests.support.instance import lay_out
from tests.support.videos import make_video

FILM = "Gale (2001)/Gale.mkv"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cli")
    make_video(folder / "Movies" / FILM)
    lay_out(folder / "Movies", ["Home \x1b[2J video/clip.mp4", "Reed (2002)/Reed.avi"])
    return folder


@pytest.fixture(scope="module")
def shelflist(folder):
    def run(*words, **options):
        command = [sys.executable, "-m", "shelflist_cli", *words, "--data", folder / "data dir"]
        options = {"stdout": subprocess.PIPE} | options
        return subprocess.run(command, stderr=subprocess.PIPE, text=True, cwd=folder, **options)

    run.first_scan = run("scan", "--movies", "Movies", "--until", "probed")
    return run


def test_a_scan_ends_with_its_counts(shelflist):
    scan = shelflist.first_scan

    assert scan.returncode == 0
    assert scan.stdout.splitlines()[-1].startswith(
        "scan complete: 3 titles from 4 folders, 1 unidentified, 0 removed, in "
    )
    assert "2 files could not be read" in scan.stderr


def test_status_has_the_documented_fields(shelflist):
    status = json.loads(shelflist("status", "--json").stdout)

    (library,) = status["libraries"]
    counts = {
        name: library[name]
        for name in ("name", "titles", "unidentified", "waiting", "removedLastSweep")
    }
    assert counts == {
        "name": "Movies",
        "titles": 3,
        "unidentified": 1,
        "waiting": 0,
        "removedLastSweep": 0,
    }
    assert {"id", "phase", "gaps"} < library.keys()
    assert (status["dead"], len(status["nodes"]), status["log"]["facts"] > 0) == (0, 1, True)


def test_an_edit_and_a_rebuild_need_no_media(shelflist, folder):
    assert (
        shelflist("edit", f"Movies/{FILM}", "genres=Drama, Sea").stdout
        == "edited movie Gale (2001)\n"
    )
    before = shelflist("export").stdout
    away = shutil.move(folder / "Movies", folder / "away")
    try:
        offline = shelflist("scan", "--until", "listed")
        assert shelflist("rebuild").returncode == 0
        assert shelflist("export").stdout == before
    finally:
        shutil.move(away, folder / "Movies")

    assert json.loads(before.splitlines()[0])["genres"] == ["Drama", "Sea"]
    assert (offline.returncode, "Nothing was removed" in offline.stderr) == (3, True)
    assert all(line.startswith("shelflist: ") for line in offline.stderr.splitlines())


def test_a_catalog_of_another_release_is_named_as_the_cause_of_the_wait(shelflist, folder):
    with use_instance(folder / "data dir", None, None, []) as servers:
        query(servers.database_url, "UPDATE catalog.progress SET schema_version = 'x' RETURNING 1")

    status = shelflist("status")

    assert (status.returncode, "from another release" in status.stderr) == (0, True)


def test_an_export_that_nobody_reads_ends_quietly(shelflist):
    reader, writer = os.pipe()
    os.close(reader)
    export = shelflist("export", stdout=writer, env=os.environ | {"PYTHONUNBUFFERED": "1"})
    os.close(writer)

    assert (export.returncode, export.stderr) == (0, "")


def test_an_export_to_a_full_disk_gives_one_line(shelflist):
    with open("/dev/full", "w") as full:
        export = shelflist("export", stdout=full)

    assert (export.returncode, export.stderr.count("\n")) == (1, 1)
    assert "No space left" in export.stderr


def test_a_terminal_gets_a_bar_instead_of_lines(shelflist):
    screen, terminal = pty.openpty()
    scan = shelflist(
        "scan", "--until", "listed", stdout=terminal, env=os.environ | {"TERM": "xterm"}
    )
    shown = os.read(screen, 1 << 16).decode()
    os.close(screen), os.close(terminal)

    assert (scan.returncode, "\x1b[" in shown, "scanning until" in shown) == (0, True, False)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["scan", "--shows", "No\x1bwhere"], "No\\x1bwhere: No such file or directory"),
        (["scan", "--library", "Films"], "no library 'Films'"),
        (["scan", "--folder", "/"], "outside the library"),
        (["scan", "--movies", "Movies/Reed (2002)"], "overlaps"),
        (["scan", "--until", "done"], "invalid choice"),
    ],
)
def test_wrong_usage_gives_one_line(shelflist, words, cause):
    refused = shelflist(*words)

    assert (refused.returncode, refused.stderr.count("\n")) == (2, 1)
    assert cause in refused.stderr
