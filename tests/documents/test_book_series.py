from uuid import uuid4

import pytest

from shelflist_events.items import Credit, Description
from shelflist_projector.items.book_series import group_books
from shelflist_projector.items.shelves import Home, Member

AUTHOR = uuid4()


def book(title, series=None, home=None):
    description = Description(
        title=title, collection=series, credits=(Credit("Mina Roe", "author"),)
    )
    return Member(description, [AUTHOR], id=uuid4(), library_id=AUTHOR, type="book", home=home)


def series_of(*books):
    return {
        group.name.description.title: [group.numbers.get(it.id) for it in group.members]
        for group in group_books(AUTHOR, books)
    }


@pytest.mark.parametrize(
    ("titles", "expected"),
    [
        (["Fen: Reed", "fen: Peat", "Marsh"], {"Fen": [None, None]}),
        (["De Jager - De Brug", "De Jager - Het Land"], {"De Jager": [None, None]}),
        (["Fen 1", "Fen, Book 2: Peat", "Fen #3", "Fen - Vol. 4.5"], {"Fen": [1, 2, 3, 4.5]}),
        (["Fen: Book One", "Fen, Book Two: Peat", "Fen Volume III"], {"Fen": [1, 2, 3]}),
        (["Book One", "Book Two", "Book One: Reed", "Book One: Peat"], {}),
        (["Henry IV", "Henry V", "Plan One", "Plan Two"], {}),
        (["Fen", "Fen 2"], {"Fen": [2, None]}),
        (["Ida Pike and the Reed", "Ida Pike and the Peat"], {"Ida Pike": [None, None]}),
        (["The Last Day", "The Last Ship"], {}),
        (["The Heron and the Reed", "The Heron and the Peat"], {}),
        (["Fen: Reed"], {}),
        (["Fen: Reed", "Fen - Reed"], {}),
        (["Emma", "Emma: A Comedy"], {}),
        (["Emma: A Novel", "Emma: Anniversary Edition"], {}),
        (["Summer 1914", "Summer 1939"], {}),
        (["Book 1", "Book 2", "01 - Reed", "01 - Peat"], {}),
        (["Mina Roe: Reed", "Mina Roe: Peat"], {}),
    ],
)
def test_titles_form_a_series_only_when_they_leave_little_doubt(titles, expected):
    assert series_of(*map(book, titles)) == expected


def test_a_books_own_series_wins_over_its_title():
    found = series_of(book("Fen: Reed", series="Wetlands"), book("Fen: Peat"))
    assert found == {"Wetlands": [None]}


def test_a_title_joins_a_series_that_another_book_names():
    assert series_of(book("fen 2"), book("Reed", series="Fen")) == {"Fen": [2, None]}


def test_a_series_that_has_a_folder_is_not_made_again():
    folder = Home(uuid4(), Description(title="Fen"))
    books = [book("Reed", home=folder), book("Peat", series="FEN"), book("Fen: Rush")]
    assert [(it.id, it.name, it.members) for it in group_books(AUTHOR, books)] == [
        (folder.id, None, books)
    ]
