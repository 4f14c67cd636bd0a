"""Folds the log into the catalog, and orders the work that the catalog still lacks."""
