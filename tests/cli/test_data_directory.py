"""The data directory is written, so it is kept apart from the media."""

import os
import subprocess
import sys

import pytest

from shelflist_actions.libraries import add_library
from shelflist_actions.registration import Root
from shelflist_runtime.data_folder import check_apart
from shelflist_runtime.errors import UsageError
from tests.support.instance import lay_out

FILM = "Gale (2001)/Gale.mkv"


@pytest.mark.parametrize(
    ("words", "variables"),
    [
        ("scan --movies Movies --data Movies", {}),
        ("up --movies link --listen 127.0.0.1:0 --data Movies/", {}),
        ("library add movies Movies --data link", {}),
        ("status --data Movies", {"SHELFLIST_MOVIES": "Movies"}),
        ("run scanner --data Movies", {"SHELFLIST_MOVIES": "Movies"}),
    ],
)
def test_a_root_is_refused_as_data_directory_before_it_is_written(tmp_path, words, variables):
    root = lay_out(tmp_path / "Movies", [FILM])
    (tmp_path / "link").symlink_to(root)

    ended = subprocess.run(
        [sys.executable, "-m", "shelflist_cli", *words.split()],
        env=os.environ | variables,
        cwd=tmp_path,
        capture_output=True,
        text=True,
    )

    assert (ended.returncode, "is also the data directory" in ended.stderr) == (2, True)
    assert os.listdir(root) == ["Gale (2001)"]


@pytest.mark.parametrize("root", ["cache", "cache/artifacts/Movies", "nats", "postgres/x", "run"])
def test_a_root_in_a_folder_that_shelflist_changes_is_refused(tmp_path, root):
    with pytest.raises(UsageError, match="writes and deletes"):
        check_apart(tmp_path, str(tmp_path / root))


@pytest.mark.parametrize("root", ["data/demo/Movies", "data/caches", "data2", "."])
def test_a_root_beside_or_around_those_folders_is_accepted(tmp_path, root):
    assert check_apart(tmp_path / "data", str(tmp_path / root)) is None


async def test_a_directory_in_use_is_refused_as_a_root(shelflist):
    await shelflist.start()
    with pytest.raises(UsageError, match="is also the data directory"):
        await add_library(shelflist.context, Root("movies", str(shelflist.settings.data)))


async def test_a_data_directory_inside_a_root_is_left_out(shelflist, tmp_path):
    root = lay_out(tmp_path, [FILM, "Shelflist/Reed (2002)/Reed.mkv"])
    shelflist.configure(data=root / "Shelflist")

    await shelflist.scan(movies=root)

    assert list(await shelflist.rows()) == [FILM]
