import pytest

from shelflist_naming.skipping import MAX_FOLDER_DEPTH, skip_reason


@pytest.mark.parametrize(
    "name",
    [
        ".git",
        ".Trash-1000",
        "..data",
        "..2024_01_01",
        "#recycle",
        "@EADIR",
        "$RECYCLE.BIN",
        "lost+found",
    ],
)
def test_hidden_and_service_folders_are_skipped(name):
    assert skip_reason(name, True, 1)


@pytest.mark.parametrize(
    "name", [".DS_Store", "._Film.mkv", "THUMBS.DB", "desktop.ini", ".hack 01.mkv.Ab12Cd"]
)
def test_litter_and_unfinished_copies_are_skipped(name):
    assert skip_reason(name, False, 1)


@pytest.mark.parametrize("is_folder", [True, False])
@pytest.mark.parametrize(
    "name",
    [
        "...And More",
        "... Baby One More Time",
        ".hack Sign",
        ".38 Special",
        ".45 (2006)",
        "#Alive",
        "$5 Ferry",
    ],
)
def test_titles_that_look_hidden_are_kept(name, is_folder):
    assert skip_reason(name, is_folder, 1) is None


def test_the_depth_limit_stops_folders_but_not_the_files_of_the_last_one():
    assert skip_reason("a", True, MAX_FOLDER_DEPTH) is None
    assert skip_reason("a.mkv", False, MAX_FOLDER_DEPTH + 1) is None
    assert skip_reason("a", True, MAX_FOLDER_DEPTH + 1) == "more than 11 folders deep"
