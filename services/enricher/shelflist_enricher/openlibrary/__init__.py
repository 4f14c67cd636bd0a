"""Open Library: books and authors."""
