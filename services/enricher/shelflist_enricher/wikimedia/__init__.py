"""Wikidata and Wikipedia: biographies, portraits and comic series."""
