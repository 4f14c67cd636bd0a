"""Asks metadata providers what the catalog's items are."""
