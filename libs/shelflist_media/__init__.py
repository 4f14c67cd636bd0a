"""Opening media safely, and the cache of what is derived from it."""
