"""What a newcomer types first."""

import pytest

from shelflist_cli.parsing import parse


@pytest.mark.parametrize(
    ("words", "status", "said"),
    [
        ("", 0, "Begin with `shelflist up --demo`"),
        ("help", 0, "commands:"),
        ("help scan", 0, "--accept-removals"),
        ("--version", 0, "shelflist 0."),
        ("scna", 2, "the nearest is 'scan'"),
        ("--data here stauts", 2, "the nearest is 'status'"),
        ("--data here", 2, "COMMAND"),
        ("scan Movies", 2, "Movies. See `shelflist scan --help`"),
    ],
)
def test_it_points_the_way(capsys, words, status, said):
    with pytest.raises(SystemExit) as ending:
        parse(words.split())

    assert (ending.value.code, said in "".join(capsys.readouterr())) == (status, True)


@pytest.mark.parametrize(
    "words", ["--data /d token list", "--data=/d token list", "token --data /d list"]
)
def test_the_data_option_can_stand_anywhere(words):
    assert str(parse(words.split()).data) == "/d"
